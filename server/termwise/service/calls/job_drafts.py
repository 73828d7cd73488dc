"""The work on stored jobs that goes on in the background."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from termwise.base.errors import NotFoundError, TermwiseError, told
from termwise.documents.drafting import Drafting
from termwise.documents.job_document import JobDocument
from termwise.documents.review import Review, put
from termwise.documents.segments import KEPT, WAITING, JobSegment
from termwise.engines.base import Priority
from termwise.formats import registry
from termwise.formats.source import SourceFile
from termwise.memory.memory import closest
from termwise.service.calls.documents import DocumentCalls
from termwise.service.job_work import OpenJob, Order
from termwise.store.job_file import JobFile
from termwise.translation.result import Translation
from termwise.translation.setup import Setup

_CHECKED_AT_ONCE = 100
_LEAST_MATCH = 50


class JobDrafts(DocumentCalls):
    def _profile_of(self, job_id: str) -> str:
        """Every call on a job passes here. Another profile's job does not exist."""
        profile = self._runtime.store.jobs.profiles().get(job_id)
        if profile is None or not self._caller.sees(profile):
            raise NotFoundError("the server no longer has this job")
        return profile

    async def _with_file[T](self, job_id: str, use: Callable[[JobFile], T]) -> T:
        def run() -> T:
            with self._runtime.store.jobs.open(job_id) as file:
                return use(file)

        self._profile_of(job_id)
        return await asyncio.to_thread(run)

    async def _order(self, job_id: str) -> Order:
        return await self._with_file(job_id, lambda file: file.settings(Order))

    async def _change_order(self, job_id: str, change: Callable[[Order], dict[str, Any]]) -> None:
        def write(file: JobFile) -> None:
            order = file.settings(Order)
            file.set_settings(replace(order, **change(order)))

        await self._with_file(job_id, write)

    async def _segments(self, job_id: str, only_stale: bool = False) -> list[JobSegment]:
        return await self._with_file(job_id, lambda file: file.all(JobSegment, only_stale))

    def _read_again(self, job_id: str, order: Order) -> JobDocument:
        file = SourceFile.of(self._runtime.store.jobs.original(job_id), order.name)
        content = registry.read(file, lambda *_: order.languages)
        return JobDocument(content, lambda paragraph: paragraph.text in order.wholes)

    async def _opened(self, job_id: str, known: JobDocument | None = None) -> OpenJob:
        profile = self._profile_of(job_id)

        async def read() -> OpenJob:
            order = await self._order(job_id)
            document = known or await asyncio.to_thread(self._read_again, job_id, order)
            document.check_is_read_as_before(await self._segments(job_id))
            options = await self._with_own_files(order.options(job_id, profile), document.content)
            return OpenJob(document, self._with_register(options, document.content))

        return await self._runtime.job_work.opened(job_id, read)

    async def _review[T](
        self, job: OpenJob, change: Callable[[Review], T], learns: bool = False
    ) -> T:
        runtime, options = self._runtime, job.options
        setup = await runtime.setups.current(options)
        self._profile_of(options.job)  # or its memory's folder would be made again
        has_memory = learns and options.profile
        memory = (
            runtime.memories.confirmed(options.profile, setup.languages) if has_memory else None
        )
        return await self._with_file(
            options.job, lambda file: change(Review(file, job.document, setup, memory))
        )

    async def _drafting(self, job: OpenJob, priority: Priority) -> Drafting:
        async def keep(drafts: Mapping[int, Translation]) -> None:
            setup, rated = await self._runtime.setups.current(job.options), {}
            for number, draft in drafts.items():
                rated[number] = draft, _match_rate(setup, draft)
                await asyncio.sleep(0)
            await self._review(job, lambda review: review.keep_drafts(rated))

        run = await self._run(replace(job.options, priority=priority), job.document.content)
        return Drafting(run, job.document, keep)

    def _go_on(self, job_id: str) -> None:
        self._runtime.job_work.wake(
            job_id, "drafting", partial(JobDrafts._draft, self._as_owner(), job_id)
        )

    def _improve_soon(self, job_id: str) -> None:
        self._runtime.job_work.wake(
            job_id, "improving", partial(JobDrafts._improve, self._as_owner(), job_id)
        )

    async def _draft(self, job_id: str) -> None:
        work, end = self._runtime.job_work, {"state": "done"}
        if (await self._order(job_id)).state != "running":
            return
        try:
            async with work.turns[self._profile_of(job_id)]:
                job, segments = await self._opened(job_id), await self._segments(job_id)
                await self._check_again(job, [s.number for s in segments if s.state == KEPT])
                drafting = await self._drafting(job, Priority.DOCUMENT)
                waiting = [segment for segment in segments if segment.state == WAITING]
                work.began[job_id] = time.monotonic(), len(waiting)
                await drafting.draft(waiting)
                await drafting.make_consistent(await self._segments(job_id))
        except Exception as error:
            end = {"state": "failed", "error": told(error, names_flags=False)}
        try:
            await self._change_order(job_id, lambda _: end)
        except TermwiseError as error:
            work.unstored_errors[job_id] = told(error)

    async def _improve(self, job_id: str) -> None:
        job, asked = await self._opened(job_id), (await self._order(job_id)).rechecks
        if asked:
            await self._check_again(job, list(job.document.places))
            await self._change_order(job_id, lambda order: {"rechecks": order.rechecks - asked})
        if not (stale := await self._segments(job_id, only_stale=True)):
            return

        def leave(file: JobFile) -> None:
            for segment in file.all(JobSegment, only_stale=True):
                put(file, replace(segment, is_stale=False))

        try:
            await (await self._drafting(job, Priority.PREFETCH)).draft(stale)
        except TermwiseError:  # the drafts that are there stay
            await self._with_file(job_id, leave)

    async def _check_again(self, job: OpenJob, numbers: list[int]) -> None:
        """A few at a time, so that the user's edits need not wait."""
        for start in range(0, len(numbers), _CHECKED_AT_ONCE):
            some = numbers[start : start + _CHECKED_AT_ONCE]
            await self._review(job, partial(Review.check_again, numbers=some))


def _match_rate(setup: Setup, draft: Translation) -> int:
    if draft.origin.kind == "memory":
        return 100
    by_people = (m.score for m in closest(setup.memories, draft.source) if not m.unit.is_machine)
    score = min(int(next(by_people, 0)), 99)
    return score if score >= _LEAST_MATCH else 0
