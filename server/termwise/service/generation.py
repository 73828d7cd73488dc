"""The model as one segment's translation sees it: behind the cache and the queue."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from termwise.engines.base import Chunk, Engine, Request
from termwise.engines.selection import Selection
from termwise.service.admission import Admission
from termwise.store.answers import Answers


@dataclass
class CachedGenerator:
    """Answers are cached by their prompt, which holds all that shapes them.

    So an edit to a termbase takes effect at once, and redoes only the segments that it touches.
    """

    selection: Selection
    admission: Admission
    answers: Answers | None
    profile: str
    used_engine: bool = False

    @property
    def can_continue(self) -> bool:
        return self.selection.can_continue

    async def complete(self, request: Request) -> Chunk:
        async def ask(engine: Engine) -> list[Any]:
            return list(await engine.complete(request))

        return Chunk(*await self._answer(request, None, ask))

    async def score(self, request: Request, continuation: str) -> list[float] | None:
        async def ask(engine: Engine) -> list[Any]:
            return await engine.score(request, continuation) or []

        return await self._answer(request, continuation, ask) or None

    async def _answer(
        self, request: Request, scored: str | None, ask: Callable[[Engine], Awaitable[list[Any]]]
    ) -> list[Any]:
        shaping = (self.selection.fingerprint, request.prompt, request.max_tokens, scored)
        key = hashlib.sha256(repr(shaping).encode()).digest()
        if self.answers and (known := self.answers.get(self.profile, key)) is not None:
            return known
        is_repair = bool(scored or request.prompt.answer_start)
        async with self.admission.turn(request.priority, is_repair) as engine:
            answer = await ask(engine)
        self.used_engine = True
        if self.answers:
            self.answers.put(self.profile, key, answer)
        return answer
