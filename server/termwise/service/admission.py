"""The one queue in front of the engine: interactive requests, then prefetch, then documents."""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from termwise.engines.base import Engine, Priority

# Background work leaves this share of the slots free, so that an interactive request need not wait.
_INTERACTIVE_SHARE = 1 / 12


class Admission:
    """Starts the engine when it is first needed, and again if it has died."""

    def __init__(self, start: Callable[[], Awaitable[Engine]]) -> None:
        self._start = start
        self._starting: asyncio.Future[Engine] | None = None
        self._engine: Engine | None = None
        self._waiting: list[tuple[Priority, bool, int, asyncio.Future[None]]] = []
        self._tickets = itertools.count()
        self._running = 0

    async def engine(self) -> Engine:
        if self._engine and self._engine.is_alive:
            return self._engine
        if self._starting is None or self._starting.done():
            self._starting = asyncio.ensure_future(self._restart())
        return await asyncio.shield(self._starting)

    async def _restart(self) -> Engine:
        dead, self._engine = self._engine, None
        if dead:
            await dead.close()
        self._engine = await self._start()
        return self._engine

    @asynccontextmanager
    async def turn(self, priority: Priority, is_repair: bool = False) -> AsyncIterator[Engine]:
        """Repairs go before drafts of their priority, while the engine still has their prompt."""
        slots = (await self.engine()).slots
        admitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, not is_repair, next(self._tickets), admitted))
        self._admit(slots)
        try:
            await admitted
            yield await self.engine()
        finally:
            self._running -= not admitted.cancelled()
            self._admit(slots)

    def _admit(self, slots: int) -> None:
        reserved = max(round(slots * _INTERACTIVE_SHARE), slots > 1)
        while self._waiting:
            priority, _, _, admitted = self._waiting[0]
            if not admitted.cancelled():
                if self._running >= slots - reserved * (priority is not Priority.INTERACTIVE):
                    return
                self._running += 1
                admitted.set_result(None)
            heapq.heappop(self._waiting)

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._engine:
            await self._engine.close()
