"""The one queue in front of the engine: interactive requests, then prefetch, then documents."""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from termwise.base.errors import told
from termwise.engines.base import Engine, Priority

# Background work leaves this share of the slots free, so that an interactive request need not wait.
_INTERACTIVE_SHARE = 1 / 12
_REPAIR_SECONDS = 0.05


@dataclass
class Turn:
    priority: Priority
    is_repair: bool = False
    """Repairs go before drafts of their priority, while the engine still has their prompt."""
    admitted: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Admission:
    """Starts the engine when it is first needed, and again if it has died."""

    def __init__(self, start: Callable[[], Awaitable[Engine]]) -> None:
        self._start = start
        self._starting: asyncio.Future[Engine] | None = None
        self._engine: Engine | None = None
        self._waiting: list[tuple[Priority, bool, int, Turn]] = []
        self._tickets = itertools.count()
        self._running = self._slots = 0
        self.failure = ""
        """Why the last start failed."""

    @property
    def live_engine(self) -> Engine | None:
        return self._engine if self._engine and self._engine.is_alive else None

    async def engine(self) -> Engine:
        if engine := self.live_engine:
            return engine
        if self._starting is None or self._starting.done():
            self._starting = asyncio.ensure_future(self._restart())
        return await asyncio.shield(self._starting)

    async def _restart(self) -> Engine:
        dead, self._engine = self._engine, None
        if dead:
            await dead.close()
        try:
            self._engine = await self._start()
        except Exception as error:
            self.failure = told(error)
            raise
        self._slots, self.failure = self._engine.slots, ""
        return self._engine

    @asynccontextmanager
    async def enter(self, turn: Turn) -> AsyncIterator[Engine]:
        await self.engine()
        self._enqueue(turn)
        try:
            await turn.admitted
            yield await self.engine()
        finally:
            self._running -= not turn.admitted.cancelled()
            if self._slots > 2:
                self._admit()
            else:  # the next draft would push this prompt out before its repair comes
                asyncio.get_running_loop().call_later(_REPAIR_SECONDS, self._admit)

    def reprioritise(self, turn: Turn, priority: Priority) -> None:
        turn.priority = priority
        if any(waiting is turn for *_, waiting in self._waiting):
            self._enqueue(turn)

    def _enqueue(self, turn: Turn) -> None:
        place = (turn.priority, not turn.is_repair, next(self._tickets), turn)
        heapq.heappush(self._waiting, place)
        self._admit()

    def _admit(self) -> None:
        reserved = max(round(self._slots * _INTERACTIVE_SHARE), self._slots > 1)
        while self._waiting:
            priority, _, _, turn = self._waiting[0]
            if not turn.admitted.done() and priority is turn.priority:
                if self._running >= self._slots - reserved * (priority is not Priority.INTERACTIVE):
                    return
                self._running += 1
                turn.admitted.set_result(None)
            heapq.heappop(self._waiting)

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._engine:
            await self._engine.close()
