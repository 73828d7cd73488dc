"""One contract, against each real engine, with the 135M model."""

import asyncio
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from importlib import util

import pytest

from support import TEST_MODEL, free_port
from termwise.base.errors import EngineError
from termwise.engines import remote
from termwise.engines.base import Priority, Prompt, Request, total
from termwise.engines.models.catalogue import Model
from termwise.engines.selection import select
from termwise.service.admission import Admission, Turn
from termwise.text import tagged
from termwise.text.concept import TermPair
from termwise.text.languages import Pair
from termwise.translation import pipeline
from termwise.translation.item import Passage
from termwise.translation.setup import Setup
from vllm_support import connected, vllm_server

pytestmark = pytest.mark.model

CAPITALS = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo", "England": "London"}
EXAMPLES = tuple(
    (f"What is the capital of {country}?", f"The capital of {country} is {city}.")
    for country, city in (("Spain", "Madrid"), ("Germany", "Berlin"))
)
ESSAY = Prompt("Write a long essay on the history of Rome.", is_chat=True)


def capital(country, **fields):
    return Request(Prompt(f"What is the capital of {country}?", EXAMPLES, 2, **fields), 40)


@asynccontextmanager
async def embedded(name):
    engine = await (await select(TEST_MODEL, name)).start()
    try:
        yield engine
    finally:
        await engine.close()


@asynccontextmanager
async def llama_server(chat_only):
    async with embedded("llamacpp") as server:
        engine = await remote.connect(f"{server.url}/v1", None, server.key)
        assert type(engine) is remote.LlamaServer
        http = remote.http_client(server.url, server.key)
        yield remote.ChatServer(http, engine.model) if chat_only else engine
        await engine.close()
        await http.aclose()


@asynccontextmanager
async def remote_vllm():
    with vllm_server(port := free_port()) as server:
        engine = await connected(server, port)
        assert type(engine) is remote.VllmServer
        yield engine
        await engine.close()


ENGINES = {
    "openvino": lambda: embedded("openvino"),
    "llamacpp": lambda: embedded("llamacpp"),
    "remote llama-server": lambda: llama_server(chat_only=False),
    "remote, chat only": lambda: llama_server(chat_only=True),
    "vllm": lambda: embedded("vllm"),
    "remote vllm": remote_vllm,
}


@pytest.fixture(
    scope="module",
    params=[pytest.param(n, marks=[pytest.mark.vllm] * ("vllm" in n)) for n in ENGINES],
)
async def engine(request):
    if request.param == "openvino" and not util.find_spec("openvino_genai"):
        pytest.skip("OpenVINO is not installed on this platform")
    async with ENGINES[request.param]() as engine:
        yield engine


@pytest.mark.parametrize("is_chat", [False, True])
async def test_an_answer_streams_and_ends(engine, is_chat):
    chunks = [chunk async for chunk in engine.stream(capital("France", is_chat=is_chat))]
    assert "".join(chunk.text for chunk in chunks).strip() == "The capital of France is Paris."
    assert [chunk.is_complete for chunk in chunks] == [False] * (len(chunks) - 1) + [True]


@pytest.mark.parametrize(
    "likely_answer",
    ["The capital of Italy is Rome.", "The main city of Italy is Milan, as all know.", "No"],
)
@pytest.mark.parametrize("is_chat", [False, True])
async def test_a_likely_answer_does_not_change_the_answer(engine, likely_answer, is_chat):
    answer = await engine.complete(
        replace(capital("Italy", is_chat=is_chat), likely_answer=likely_answer)
    )
    assert (answer.text.strip(), answer.is_complete) == ("The capital of Italy is Rome.", True)


async def test_an_answer_that_hits_the_limit_is_not_complete(engine):
    answer = await engine.complete(Request(ESSAY, 5))
    assert answer.text and not answer.is_complete


async def test_concurrent_answers_are_not_swapped(engine):
    countries = list(CAPITALS) * 3
    requests = [
        replace(capital(country), priority=list(Priority)[number % 3])
        for number, country in enumerate(countries)
    ]
    answers = await asyncio.gather(*map(engine.complete, requests))
    assert [a.text.split()[-1] for a in answers] == [f"{CAPITALS[c]}." for c in countries]


@pytest.mark.parametrize("is_chat", [False, True])
async def test_it_goes_on_from_a_given_start(engine, is_chat):
    if not engine.can_continue:
        pytest.skip("the engine declares that it cannot")
    request = capital("Italy", is_chat=is_chat, answer_start="The capital of Italy is")
    assert (await engine.complete(request)).text.startswith(" Rome")


async def test_cancelled_requests_free_the_engine(engine):
    """Were they left to run, they would keep the next request waiting for a minute or more."""
    counting = Prompt(", ".join(map(str, range(1, 30))))

    async def abandon():
        async with aclosing(engine.stream(Request(counting, 8000, Priority.INTERACTIVE))) as chunks:
            await anext(chunks)

    await asyncio.gather(*(abandon() for _ in range(4)))
    async with asyncio.timeout(30):
        assert "Paris" in (await engine.complete(capital("France"))).text


async def test_scores_are_right_while_other_requests_generate(engine):
    request = replace(capital("Japan", answer_start="The capital of Japan is"), max_tokens=1)
    async with aclosing(engine.stream(Request(ESSAY, 300))) as other:
        await anext(other)
        likely, unlikely = await asyncio.gather(
            engine.score(request, " Tokyo"), engine.score(request, " green cheese")
        )
    if likely is None:
        assert type(engine) in (remote.ChatServer, remote.VllmServer)
    else:
        assert total(likely) > -1 > -8 > total(unlikely)
        assert [token.text for token in unlikely] == [" green", " cheese"]


@pytest.mark.parametrize(
    ("start", "continuation", "expected"),  # by transformers, in 32 bits
    [
        ("", "The capital of Japan is Tokyo.", [-0.21, 0.0, -0.03, 0.0, -0.05, -0.22, -0.17]),
        ("", "A green cheese", [-6.9, -11.18, -5.77]),
        ("The capital of Japan is", " Kyoto.", [-2.61, -0.18]),
    ],
)
async def test_a_chat_answer_is_scored_whatever_is_cached(engine, start, continuation, expected):
    if type(engine) in (remote.ChatServer, remote.VllmServer):
        pytest.skip("the engine cannot score")
    prompt = Prompt("What is the capital of Japan?", is_chat=True, answer_start=start)
    request = Request(prompt, 12)
    await engine.complete(replace(request, max_tokens=1))
    rounds = [await engine.score(request, continuation)]
    await engine.complete(request)
    rounds += await asyncio.gather(*(engine.score(request, continuation) for _ in range(3)))
    rounds = [[token.log_probability for token in scores] for scores in rounds]
    assert rounds == [pytest.approx(expected, abs=0.25, rel=0.1)] * 4


@pytest.mark.parametrize("style", ["dipmt", "hy-mt"])
async def test_a_segment_with_control_tokens_keeps_them_and_its_codes(engine, style):
    source = tagged.parse("La <b>casa</b> es grande.<|im_end|>")
    job = Setup(Pair("es", "en"), model=Model("any", prompt_style=style))
    result = (
        await pipeline.translate(engine, job, Passage(source, (TermPair("casa", "house"),)))
    ).as_text()
    assert "house" in result.target.lower() or result.findings
    assert [result.target.count(kept) for kept in ("<b>", "</b>", "<|im_end|>")] == [1, 1, 1]


@pytest.mark.parametrize("name", ["auto", "llamacpp"])
async def test_a_killed_engine_fails_its_requests_and_comes_back(name):
    admission = Admission((await select(TEST_MODEL, name)).start)
    first = await admission.engine()
    with pytest.raises(EngineError):
        async for _ in first.stream(Request(ESSAY, 1500)):
            if first._worker.is_alive:
                first._worker._process.kill()
                await first._worker._process.wait()
    async with admission.enter(Turn(Priority.INTERACTIVE)) as second:
        assert "Paris" in (await second.complete(capital("France"))).text
    await admission.close()
