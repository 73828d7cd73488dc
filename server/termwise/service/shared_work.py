"""A request runs in the engine once, however many wait for it, as urgently as any needs it."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any

from termwise.base.errors import TransientError
from termwise.engines.base import Engine, Priority, Request
from termwise.service.admission import Admission, Turn

Ask = Callable[[Engine, Request], Awaitable[list[Any]]]

# Running work outlives its last caller by this much, so that a prefetch can take it over.
_GRACE_SECONDS = 0.3
_RETRY_PAUSES = (0.1, 0.5, 2.0)


@dataclass
class _Work:
    request: Request
    turn: Turn
    task: asyncio.Task[list[Any]] = field(init=False)
    waiting: list[Priority] = field(default_factory=list)


class SharedWork:
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._running: dict[Hashable, _Work] = {}

    async def answer(self, key: Hashable, request: Request, is_repair: bool, ask: Ask) -> list[Any]:
        work = self._running.get(key)
        if work is None or work.task.done() or work.task.cancelling():
            work = self._running[key] = _Work(request, Turn(request.priority, is_repair))
            work.task = asyncio.create_task(self._run(work, ask))
            work.task.add_done_callback(lambda task: self._forget(key, task))
        work.waiting.append(request.priority)
        self._follow_callers(work)
        try:
            return await asyncio.shield(work.task)
        finally:
            work.waiting.remove(request.priority)
            self._follow_callers(work)

    def _forget(self, key: Hashable, task: asyncio.Task[list[Any]]) -> None:
        if key in self._running and self._running[key].task is task:
            del self._running[key]
        if not task.cancelled():
            task.exception()  # or asyncio would log one that nobody waited for

    def _follow_callers(self, work: _Work) -> None:
        def stop_if_unwanted() -> None:
            if not work.waiting:
                work.task.cancel()

        if work.task.done():
            return
        if not work.waiting and not work.turn.admitted.done():
            work.task.cancel()
        elif not work.waiting:
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, stop_if_unwanted)
        elif (priority := min(work.waiting)) is not work.turn.priority:
            self._admission.reprioritise(work.turn, priority)
            if engine := self._admission.live_engine:
                engine.reprioritise(work.request, priority)

    async def _run(self, work: _Work, ask: Ask) -> list[Any]:
        for pause in _RETRY_PAUSES:
            try:
                return await self._attempt(work, ask)
            except TransientError:
                await asyncio.sleep(pause)
                work.turn = Turn(work.turn.priority, is_repair=True)
        return await self._attempt(work, ask)

    async def _attempt(self, work: _Work, ask: Ask) -> list[Any]:
        async with self._admission.enter(work.turn) as engine:
            work.request = replace(work.request, priority=work.turn.priority)
            return await ask(engine, work.request)

    async def close(self) -> None:
        tasks = [work.task for work in self._running.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
