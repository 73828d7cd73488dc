"""Stock llama.cpp, as translators run it: one chat request a segment, with its glossary lines."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from termwise import Item
from termwise.text.languages import Pair, english_name

Chat = Callable[[list[dict[str, str]]], str]


def messages(item: Item, pair: Pair) -> list[dict[str, str]]:
    source, target = map(english_name, pair)
    role = f"You translate from {source} to {target}. Reply with the translation only."
    lines = "".join(f"{term.source} = {term.target}\n" for term in item.terms)
    glossary = f"Use this glossary:\n{lines}\n" if lines else ""
    question = f"{glossary}Translate to {target}: {item.text}"
    return [{"role": "system", "content": role}, {"role": "user", "content": question}]


@contextmanager
def native(model_file: Path, threads: int) -> Iterator[Chat]:
    """llama-cpp-python, which pip compiles for this processor."""
    from llama_cpp import Llama  # noqa: PLC0415

    model = Llama(
        str(model_file), n_ctx=2048, n_threads=threads, n_threads_batch=threads, verbose=False
    )

    def chat(turns: list[dict[str, str]]) -> str:
        reply = model.create_chat_completion(turns, temperature=0, max_tokens=_limit(turns))
        return reply["choices"][0]["message"]["content"]

    yield chat
    model.close()


@contextmanager
def portable(model_file: Path, threads: int) -> Iterator[Chat]:
    """The build that Termwise's llama.cpp engine embeds, with its default settings."""
    import xllamacpp  # noqa: PLC0415

    settings = xllamacpp.CommonParams()
    settings.model.path, settings.n_ctx, settings.verbosity = str(model_file), 2048, 0
    settings.hostnames, settings.offline = ["127.0.0.1"], True
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = threads
    server = xllamacpp.Server(settings)

    def chat(turns: list[dict[str, str]]) -> str:
        asked = {"messages": turns, "temperature": 0, "max_tokens": _limit(turns)}
        return server.handle_chat_completions(asked)["choices"][0]["message"]["content"]

    yield chat


def _limit(turns: list[dict[str, str]]) -> int:
    """A runaway answer must not count against the peer for long."""
    return len(turns[-1]["content"]) // 2
