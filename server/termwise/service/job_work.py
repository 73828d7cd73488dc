"""What a process holds of the stored jobs: their open documents, and the work that runs."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Awaitable, Callable, Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from filelock import Timeout

from termwise.base.errors import TermwiseError
from termwise.documents.job_document import JobDocument
from termwise.service.requests import Options
from termwise.store.jobs import Jobs
from termwise.store.profile import Files
from termwise.text.languages import Pair

_MOST_OPEN = 4
_RUNNING_IN_A_PROFILE = 3


@dataclass(frozen=True)
class Order:
    """What is stored of a job, beside its file and its segments."""

    name: str
    languages: Pair
    files: Files = field(default_factory=Files)
    formality: str = ""
    style: str = ""
    no_cache: bool = False
    no_repair: bool = False
    ignore: tuple[str, ...] = ()
    meaning: bool = False
    wholes: frozenset[str] = frozenset()
    """The paragraphs that were not split. The memory that decided this keeps changing."""
    state: str = "running"
    error: str = ""
    rechecks: int = 0
    """How often a new check of all segments was asked for since the last one ended."""

    @staticmethod
    def of(name: str, languages: Pair, options: Options) -> Order:
        return Order(name, languages, **{key: getattr(options, key) for key in _SETTINGS})

    def options(self, job_id: str, profile: str) -> Options:
        settings = {key: getattr(self, key) for key in _SETTINGS}
        return Options(*self.languages, profile, job=job_id, **settings)


_SETTINGS = ("files", "formality", "style", "no_cache", "no_repair", "ignore", "meaning")


class OpenJob(NamedTuple):
    document: JobDocument
    options: Options


class JobWork:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._open: OrderedDict[str, asyncio.Future[OpenJob]] = OrderedDict()
        self._tasks: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._wanted: set[tuple[str, str]] = set()
        self.turns = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(_RUNNING_IN_A_PROFILE)
        )
        """By profile, so that one customer's many documents do not hold up another's."""
        self.began: dict[str, tuple[float, int]] = {}
        """When each job's drafting began, and how many segments were waiting then."""
        self.unstored_errors: dict[str, str] = {}
        """Of the jobs whose failure could not be written either."""

    async def opened(self, id_: str, read: Callable[[], Awaitable[OpenJob]]) -> OpenJob:
        opening = self._open.pop(id_, None)
        if opening is None or (opening.done() and (opening.cancelled() or opening.exception())):
            opening = asyncio.ensure_future(read())
        self._open[id_] = opening
        if len(self._open) > _MOST_OPEN:
            self._open.popitem(last=False)
        return await asyncio.shield(opening)

    def wake(self, id_: str, kind: str, work: Callable[[], Awaitable[None]]) -> None:
        """Work that is running is done once more, since it may have missed what is new."""
        key = id_, kind

        async def run() -> None:
            try:
                with suppress(Timeout, TermwiseError, OSError), self._jobs.lock(id_, kind):
                    while key in self._wanted:
                        self._wanted.remove(key)
                        await work()
            finally:
                self._wanted.discard(key)

        self._wanted.add(key)
        if key not in self._tasks or self._tasks[key].done():
            self._tasks[key] = asyncio.create_task(run())

    async def stop(self, ids: Iterable[str]) -> None:
        """And forget them."""
        ids = set(ids)
        tasks = [self._tasks.pop(key) for key in list(self._tasks) if key[0] in ids]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for id_ in ids:
            for held in (self._open, self.began, self.unstored_errors):
                held.pop(id_, None)

    async def keep_only(self, stored: Container[str]) -> None:
        known = {*self._open, *self.began, *(id_ for id_, _ in self._tasks)}
        await self.stop(id_ for id_ in known if id_ not in stored)

    async def close(self) -> None:
        await self.stop(id_ for id_, _ in self._tasks)
