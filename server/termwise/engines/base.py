"""What every engine does, and what some can do besides."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple, Protocol

from termwise.engines import thinking


class Priority(IntEnum):
    INTERACTIVE = 0
    PREFETCH = 1
    DOCUMENT = 2


@dataclass(frozen=True)
class Prompt:
    """A question after worked examples. The answer is one line."""

    question: str
    examples: tuple[tuple[str, str], ...] = ()
    shared_examples: int = 0
    """How many of the examples other prompts start with too."""
    is_chat: bool = False
    """Wrap it in the model's chat template, instead of running it as plain text."""
    answer_start: str = ""

    def messages(self) -> list[dict[str, str]]:
        turns = [*(turn for example in self.examples for turn in example), self.question]
        return [
            {"role": "assistant" if number % 2 else "user", "content": turn}
            for number, turn in enumerate(turns)
        ]

    def plain_text(self) -> str:
        examples = "".join(f"{question} {answer}\n\n" for question, answer in self.examples)
        return examples + self.question + (f" {self.answer_start}" if self.answer_start else "")

    def stops(self) -> list[str]:
        return [] if self.is_chat else ["\n"]


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    max_tokens: int
    priority: Priority = Priority.DOCUMENT
    runs_away: Callable[[str], bool] | None = None
    """Whether the answer so far is not worth finishing, for callers of `complete`."""
    likely_answer: str = ""
    """An engine may speculate from it; the answer is the same."""


class Chunk(NamedTuple):
    text: str
    is_complete: bool = False
    """The model ended the answer here. An answer that lacks this was cut off."""


class Scored(NamedTuple):
    """A token. The first of a continuation may begin before it."""

    text: str
    log_probability: float


def total(scores: Iterable[Scored]) -> float:
    return sum(score.log_probability for score in scores)


class Generator(Protocol):
    """What translation needs of an engine, or of the queue and the cache in front of one."""

    @property
    def can_continue(self) -> bool: ...

    async def complete(self, request: Request) -> Chunk: ...

    async def score(self, request: Request, continuation: str) -> list[Scored] | None: ...


class Engine(ABC):
    """Decodes greedily. Concurrent calls are batched by the library behind the engine."""

    name: str
    slots: int
    """How many requests are worth running at once."""
    can_continue = True
    """It honours `Prompt.answer_start`."""
    on_tokens: Callable[[int, int], None] | None = None
    """Told each request's prompt and answer tokens."""
    _thinks = False
    """The model was seen to spend its tokens on thinking."""

    @property
    def is_alive(self) -> bool:
        return True

    @abstractmethod
    def stream(self, request: Request) -> AsyncGenerator[Chunk]:
        """What the model writes after the given start. Closing the stream stops the work."""

    def reprioritise(self, request: Request, priority: Priority) -> None:  # noqa: B027
        """Change the priority of a running request, where the engine can."""

    def _count(self, prompt_tokens: int, answer_tokens: int) -> None:
        if self.on_tokens:
            self.on_tokens(prompt_tokens, answer_tokens)

    async def complete(
        self, request: Request, on_text: Callable[[str], None] | None = None
    ) -> Chunk:
        """The whole answer as one chunk, without any thoughts. `on_text` gets it as it grows."""
        if has_allowance := self._thinks:
            request = replace(request, max_tokens=request.max_tokens + thinking.ALLOWANCE)
        text, is_complete = "", False
        async with aclosing(self.stream(request)) as chunks:
            async for chunk in chunks:
                text, is_complete = text + chunk.text, chunk.is_complete
                so_far = thinking.preview(whole := _whole_characters(text))
                if on_text:
                    on_text(so_far)
                if request.runs_away and request.runs_away(so_far):
                    return Chunk(thinking.removed(whole), is_complete)
        if _whole_characters(text, "replace") != (text := _whole_characters(text)):
            return Chunk(thinking.removed(text))  # a character is lost, so it is not complete
        answer = thinking.removed(text)
        if answer != text and not is_complete and not has_allowance:
            self._thinks = True
            return await self.complete(request, on_text)
        return Chunk(answer, is_complete and not thinking.is_unfinished(text))

    async def score(self, request: Request, continuation: str) -> list[Scored] | None:  # noqa: ARG002
        """Each token of `continuation`, where the engine can tell."""
        return None

    @abstractmethod
    async def close(self) -> None: ...


def _whole_characters(text: str, errors: str = "ignore") -> str:
    """JSON can spell half a character, and a stream can part its halves."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", errors)


def common_length(first: list[int], second: list[int]) -> int:
    """How many tokens two prompts start with alike."""
    differing = (
        n for n, (one, other) in enumerate(zip(first, second, strict=False)) if one != other
    )
    return next(differing, min(len(first), len(second)))


def token_texts(decode: Callable[[list[int]], str], tokens: list[int], given: int) -> list[str]:
    """What each token after the given ones adds. That is nothing for a part of a character."""
    # Some tokenizers drop the space at the start of whatever they decode.
    ends = range(given, len(tokens) + 1)
    texts = (decode(tokens[max(given - 4, 0) : end]).rstrip("\ufffd") for end in ends)
    return [after[len(before) :] for before, after in pairwise(texts)]
