"""Replies in the shapes that Ollama's source and LM Studio's documentation give."""

import json

import httpx
import pytest

from termwise.base.errors import NotFoundError, TransientError
from termwise.engines import remote, selection
from termwise.engines.base import Prompt, Request

URL = "http://127.0.0.1:1/v1"
OLLAMA = [{"id": "qwen3:latest", "object": "model", "created": 1760000000, "owned_by": "library"}]
LM_STUDIO = [
    {"id": name, "object": "model", "owned_by": "organization_owner"}
    for name in ("qwen/qwen3-4b", "text-embedding-nomic-embed-text-v1.5")
]
ASKED = Request(Prompt("The valve", is_chat=True), 5)


def streamed(deltas, max_tokens, reason="stop"):
    """A delta is a token."""
    choices = [{"delta": delta, "finish_reason": None} for delta in deltas[:max_tokens]]
    end = "length" if len(deltas) > max_tokens else reason
    choices.append({"delta": {"role": "assistant", "content": ""}, "finish_reason": end})
    events = [{"choices": [choice]} for choice in choices]
    events.append({"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 2}})
    lines = [*map(json.dumps, events), "[DONE]"]
    return httpx.Response(200, text="".join(f"data: {line}\n\n" for line in lines))


def content(*texts):
    return [{"content": text} for text in texts]


@pytest.fixture
def replay(monkeypatch):
    def replay(models, answer=None):
        def handle(request):
            if request.url.path == "/v1/models":
                return httpx.Response(200, json={"object": "list", "data": models})
            assert request.url.path == "/v1/chat/completions"
            return answer(json.loads(request.content))

        transport = httpx.MockTransport(handle)
        monkeypatch.setattr(
            remote,
            "http_client",
            lambda *_: httpx.AsyncClient(base_url="http://127.0.0.1:1", transport=transport),
        )

    return replay


@pytest.mark.parametrize(
    ("models", "named", "expected"),
    [
        (OLLAMA, "qwen3", "qwen3"),
        ([*OLLAMA, {"id": "gpt-oss:120b-cloud"}], None, "qwen3:latest"),
        (LM_STUDIO, None, "qwen/qwen3-4b"),
    ],
)
async def test_the_model_is_found_in_the_list(replay, models, named, expected):
    replay(models)
    chosen = await selection.select(named, URL)
    assert (chosen.model.name, chosen.can_continue, chosen.folder) == (expected, False, None)


async def test_ollama_without_models_is_told_from_a_broken_server(replay):
    replay(None)
    with pytest.raises(NotFoundError, match="it has none"):
        await selection.select(None, URL)


async def test_a_model_that_ollama_pulled_anew_has_a_new_fingerprint(replay):
    replay(OLLAMA)
    before = await selection.select(None, URL)
    replay([OLLAMA[0] | {"created": 1770000000}])
    assert (await selection.select(None, URL)).fingerprint != before.fingerprint


async def test_thinking_is_switched_off_where_the_server_can(replay):
    def answer(body):
        assert body["reasoning_effort"] == "none" and body["stream_options"]["include_usage"]
        assert body["chat_template_kwargs"]["enable_thinking"] is False
        return streamed(content("Das", " Ventil"), body["max_tokens"])

    replay(OLLAMA, answer)
    assert await (await remote.connect(URL, None)).complete(ASKED) == ("Das Ventil", True)


@pytest.mark.parametrize(
    "thoughts",
    [
        [{"content": "", "reasoning": "Hm"}] * 40,
        [{"reasoning_content": "Hm"}] * 40,
        content("<", "think>", *["Hm"] * 40, "</think>", "\n\n"),
        content(*["Hm"] * 40, "</think>", "\n\n"),
    ],
    ids=["Ollama's field", "LM Studio's field", "tags", "the opening tag in the template"],
)
async def test_a_server_that_refuses_the_switch_still_gives_no_thoughts(replay, thoughts):
    def answer(body):
        if "reasoning_effort" in body:
            return httpx.Response(400, json={"error": {"message": "invalid think value"}})
        return streamed(thoughts + content("Das", " Ventil"), body["max_tokens"])

    replay(LM_STUDIO, answer)
    engine, previews = await remote.connect(URL, None), []
    assert await engine.complete(ASKED, previews.append) == ("Das Ventil", True)
    assert set(previews) == {"", "Das", "Das Ventil"}


async def test_an_answer_that_is_cut_or_broken_off_is_not_taken_as_whole(replay):
    replay(OLLAMA, lambda body: streamed(content(*"abcdefg"), body["max_tokens"]))
    assert await (await remote.connect(URL, None)).complete(ASKED) == ("abcde", False)
    replay(OLLAMA, lambda body: streamed(content("a"), body["max_tokens"], reason=None))
    with pytest.raises(TransientError, match="broke off"):
        await (await remote.connect(URL, None)).complete(ASKED)
