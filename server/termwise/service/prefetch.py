"""Segments that are translated into the cache before anyone asks for them."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from termwise.service.limits import MOST_PREFETCHED
from termwise.translation.item import Item


class Prefetcher:
    """Past the limit the oldest give way: their translator has moved on."""

    def __init__(self) -> None:
        self._tasks: dict[asyncio.Task[Any], None] = {}

    def add(
        self, translate: Callable[[Item], Coroutine[Any, Any, object]], items: Iterable[Item]
    ) -> None:
        for _, item in zip(range(MOST_PREFETCHED), items, strict=False):
            task = asyncio.create_task(translate(item))
            task.add_done_callback(self._finished)
            self._tasks[task] = None
        for stale in list(self._tasks)[:-MOST_PREFETCHED]:
            stale.cancel()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        del self._tasks[task]
        if not task.cancelled():
            task.exception()  # the real request will meet the same fault, and report it

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
