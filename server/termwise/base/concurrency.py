"""Running work as streams: many results in order, or one with news on the way."""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine, Iterable, Sequence
from contextlib import aclosing
from typing import Any

# Results that may be finished but held back behind a slow one, for each running task.
_READ_AHEAD = 8


async def with_updates[T, R](
    work: Callable[[Callable[[T], None]], Coroutine[Any, Any, R]],
) -> AsyncGenerator[T | R]:
    """What `work` tells while it runs, then its result. A slow reader misses some in between."""
    updates: deque[T] = deque()
    changed = asyncio.Event()

    def tell(update: T) -> None:
        if len(updates) > 1:
            updates.pop()
        updates.append(update)
        changed.set()

    task = asyncio.create_task(work(tell))
    task.add_done_callback(lambda _: changed.set())
    try:
        while updates or not task.done():
            if updates:
                yield updates.popleft()
            else:
                changed.clear()
                await changed.wait()
        yield task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def in_order[T, R](
    work: Callable[[T], Coroutine[Any, Any, R]], items: AsyncIterable[T] | Iterable[T], width: int
) -> AsyncGenerator[R]:
    """Run `work` on up to `width` items at once. Closing the stream cancels what still runs."""
    started: asyncio.Queue[asyncio.Task[R] | None] = asyncio.Queue(width * _READ_AHEAD)
    free = asyncio.Semaphore(width)
    tasks: set[asyncio.Task[Any]] = set()

    async def begin(item: T) -> None:
        await free.acquire()
        task = asyncio.create_task(work(item))
        task.add_done_callback(lambda _: free.release())
        tasks.add(task)
        await started.put(task)

    async def feed() -> None:
        try:
            if isinstance(items, AsyncIterable):
                async for item in items:
                    await begin(item)
            else:
                for item in items:
                    await begin(item)
        except Exception:
            await started.put(None)
            raise
        await started.put(None)

    feeder = asyncio.create_task(feed())
    try:
        while task := await started.get():
            yield await task
            tasks.remove(task)
        await feeder
    finally:
        for unfinished in (feeder, *tasks):
            unfinished.cancel()
        await asyncio.gather(feeder, *tasks, return_exceptions=True)


async def gathered[T, R](
    work: Callable[[T], Coroutine[Any, Any, R]],
    items: Sequence[T],
    width: int,
    show: Callable[[int, int], None] = lambda *_: None,
) -> list[R]:
    """`show` is told how many are done, and of how many."""
    done = itertools.count(1)

    async def counted(item: T) -> R:
        result = await work(item)
        show(next(done), len(items))
        return result

    async with aclosing(in_order(counted, items, width)) as results:
        return [result async for result in results]
