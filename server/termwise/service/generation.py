"""The model as one segment's translation sees it: behind the cache and the queue."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from termwise.engines.base import Chunk, Engine, Request, Scored
from termwise.engines.selection import Selection
from termwise.service.shared_work import Ask, SharedWork
from termwise.store.answers import Answers
from termwise.translation.masking import blank_tags


@dataclass
class CachedGenerator:
    """Answers are cached by their prompt, which holds all that shapes them.

    So an edit to a termbase takes effect at once, and redoes only the segments that it touches.
    """

    selection: Selection
    work: SharedWork
    answers: Answers | None
    profile: str
    on_preview: Callable[[str], None] | None = None
    """Gets the first answers as they grow, but no repair."""
    used_engine: bool = False
    _previews: list[str] = field(default_factory=list)

    @property
    def can_continue(self) -> bool:
        return self.selection.can_continue

    async def complete(self, request: Request) -> Chunk:
        on_text = self._next_preview()

        async def ask(engine: Engine, admitted: Request) -> list[Any]:
            return list(await engine.complete(admitted, on_text))

        answer = Chunk(*await self._answer(request, None, ask))
        self.on_preview = None
        return answer

    def _next_preview(self) -> Callable[[str], None] | None:
        """A segment's pieces are drafted side by side."""
        if not (on_preview := self.on_preview):
            return None
        place = len(self._previews)
        self._previews.append("")

        def on_text(text: str) -> None:
            self._previews[place] = text
            on_preview(" ".join(blank_tags(" ".join(self._previews)).split()))

        return on_text

    async def score(self, request: Request, continuation: str) -> list[Scored] | None:
        async def ask(engine: Engine, admitted: Request) -> list[Any]:
            return await engine.score(admitted, continuation) or []

        return [Scored(*token) for token in await self._answer(request, continuation, ask)] or None

    async def _answer(self, request: Request, scored: str | None, ask: Ask) -> list[Any]:
        shaping = (
            self.selection.fingerprint,
            request.prompt,
            request.max_tokens,
            scored and [scored],
        )
        key = hashlib.sha256(repr(shaping).encode()).digest()
        if self.answers and (known := self.answers.get(self.profile, key)) is not None:
            return known

        async def ask_and_keep(engine: Engine, admitted: Request) -> list[Any]:
            answer = await ask(engine, admitted)
            if self.answers:
                self.answers.put(self.profile, key, answer)
            return answer

        self.used_engine = True
        is_repair = bool(scored or request.prompt.answer_start)
        identity = (self.profile, key, bool(self.answers))
        return await self.work.answer(identity, request, is_repair, ask_and_keep)
