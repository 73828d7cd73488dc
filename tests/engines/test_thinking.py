import pytest
from hypothesis import given
from hypothesis import strategies as st

from termwise.engines import chat, selection, thinking
from termwise.engines.base import Chunk, Engine, Prompt, Request
from termwise.engines.openvino.tokenizer import Tokenizer
from tiny_models import write_model

# As SmolLM3's, it has a date, a switch, and tags that only training knows.
TEMPLATE = (
    "{{ strftime_now('%Y') }}{% for message in messages %}{% generation %}{{ message.content }}"
    "{% endgeneration %}{% endfor %}{% if enable_thinking is not false %}Think!{% endif %}<think>"
)


class Writer(Engine):
    """A character is a token."""

    def __init__(self, text):
        self.text, self.calls = text, 0

    async def stream(self, request):
        self.calls += 1
        for number, character in enumerate(self.text[: request.max_tokens], start=1):
            yield Chunk(character, number == len(self.text))

    async def close(self):
        pass


def asking(max_tokens=100):
    return Request(Prompt("?", is_chat=True), max_tokens, runs_away=lambda text: len(text) > 30)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("<think>\nHm, a valve.\n</think>\n\nDas Ventil", ("Das Ventil", True)),
        (f"<think>{'Hm. ' * 20}</think>Das Ventil", ("Das Ventil", True)),
        ("Das <think>Hm</think> Ventil", ("Das Ventil", True)),
        ("<think>Hm, a valve.", ("", False)),
        (f"<think>{'Hm. ' * 1000}</think>Das Ventil", ("", False)),
        ("<g1>Ventil</g1> <", ("<g1>Ventil</g1> <", True)),
    ],
)
async def test_thoughts_reach_neither_the_answer_nor_a_preview(written, expected):
    previews = []
    assert await Writer(written).complete(asking(), previews.append) == expected
    assert all(expected[0].startswith(preview) for preview in previews)


async def test_a_model_that_thinks_is_given_the_tokens_for_it():
    engine = Writer(f"<think>{'Hm. ' * 50}</think>Das Ventil")
    assert [await engine.complete(asking(20)) for _ in range(2)] == [("Das Ventil", True)] * 2
    assert engine.calls == 3


@given(st.text("ab <>/\n"), st.text("cd <>/\n"), st.sampled_from(["<think>", ""]))
def test_only_the_answer_is_left(thought, answer, opening):
    assert thinking.removed(f"{opening}{thought}</think>{answer}") == answer.lstrip()


def test_chats_with_the_same_examples_start_alike_on_every_day():
    prompt = Prompt("C", (("A", "B"),), 1, is_chat=True)
    assert chat.renderer(TEMPLATE, {})(prompt.messages()) == "2025ABC<think>\n</think>\n\n"


async def test_the_embedded_engines_switch_thinking_off(own_models, tmp_path):
    folder, prompt = str(write_model(tmp_path / "tiny", TEMPLATE)), Prompt("Q", is_chat=True)
    engine = await (await selection.select(folder, "llamacpp")).start()
    try:
        theirs = await engine._text(prompt)
    finally:
        await engine.close()
    ours = Tokenizer(selection.pull(folder, "openvino")[1]).chat(prompt.messages())
    assert theirs[4:] == ours[4:] == "Q<think>\n</think>\n\n"
