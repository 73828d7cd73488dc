"""Documents that are stored, and translated in the background."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.documents import output, report
from termwise.documents.job_document import JobDocument, exported
from termwise.documents.result import as_tmx
from termwise.documents.review import put
from termwise.documents.segments import CONFIRMED, KEPT, LOCKED, WAITING, JobSegment
from termwise.formats.source import SourceFile
from termwise.service.calls.job_drafts import JobDrafts
from termwise.service.job_work import Order
from termwise.service.requests import Job, Options
from termwise.store.job_file import JobFile
from termwise.text.segment import Segment


class JobCalls(JobDrafts):
    async def start_job(self, options: Options, file: SourceFile, retranslate: bool = False) -> Job:
        """A file that cannot be read is refused. Otherwise the job is stored when this returns."""
        jobs, asked = self._runtime.store.jobs, self._allowed(options)
        if not asked.profile:  # the next server may have other defaults
            asked = self._runtime.setups.with_defaults(asked)
        jobs.check_room(asked.profile)
        original = await asyncio.to_thread(file.data)
        file = SourceFile.of(original, PureWindowsPath(file.name).name)
        content = await self._content(options, file, retranslate)
        run = await self._run(await self._with_own_files(options, content), content)
        wholes = set[str]()

        def is_translated(paragraph: Segment) -> bool:
            if run.is_translated(paragraph):
                wholes.add(paragraph.text)
            return paragraph.text in wholes

        def store(document: JobDocument) -> str:
            order = Order.of(file.name, content.languages, asked)
            with jobs.new(asked.profile, asked.files, original) as (id_, stored):
                stored.set_settings(replace(order, wholes=frozenset(wholes)))
                for segment in document.first_segments(retranslate):
                    put(stored, segment)
            return id_

        document = await asyncio.to_thread(JobDocument, content, is_translated)
        job_id = await asyncio.to_thread(store, document)
        await self._opened(job_id, document)
        return await self.get_job(job_id)

    async def get_job(self, job_id: str) -> Job:
        """Work that a restart has interrupted goes on."""
        work, profile = self._runtime.job_work, self._profile_of(job_id)
        order, counts = await self._with_file(job_id, _summary)
        if job_id in work.unstored_errors:
            order = replace(order, state="failed", error=work.unstored_errors[job_id])
        stale, flawed = counts.pop("stale", 0), counts.pop("flawed", 0)
        if order.state == "running":
            self._go_on(job_id)
        if stale or order.rechecks:
            self._improve_soon(job_id)
        kept, waiting = counts[KEPT] + counts[LOCKED], counts[WAITING]
        since, at_first = work.began.get(job_id, (0, 0))
        is_timed = order.state == "running" and at_first > waiting
        pace = (time.monotonic() - since) / (at_first - waiting) if is_timed else 0.0
        return Job(
            job_id,
            order.name,
            profile,
            order.state,
            done=counts.total() - kept - waiting,
            total=counts.total() - kept,
            seconds_left=pace * waiting,
            error=order.error,
            output=output.default_path(Path(order.name), order.languages.target).name,
            segments=counts.total() - kept,
            flawed=flawed,
            kept=kept,
            confirmed=counts[CONFIRMED],
            source_language=order.languages.source,
            target_language=order.languages.target,
            is_improving=bool(stale or order.rechecks),
        )

    async def list_jobs(self) -> list[Job]:
        """The newest first."""
        found = []
        for job_id, profile in self._runtime.store.jobs.profiles().items():
            if self._caller.sees(profile):
                with suppress(NotFoundError):  # removed meanwhile
                    found.append(await self._even_if_damaged(job_id, profile))
        return found

    async def _even_if_damaged(self, job_id: str, profile: str) -> Job:
        """So that it hides no other job, and can be removed."""
        try:
            return await self.get_job(job_id)
        except EngineError as error:
            return Job(job_id, job_id, profile, "failed", error=str(error))

    async def stop_job(self, job_id: str) -> None:
        await self._change_order(
            job_id, lambda order: {"state": "cancelled"} if order.state == "running" else {}
        )
        await self._runtime.job_work.stop([job_id])

    async def resume_job(self, job_id: str) -> Job:
        """Also tries the segments again that got no translation."""

        def reopen(file: JobFile) -> None:
            for segment in file.all(JobSegment):
                if segment.is_machine_draft and not segment.target:
                    put(file, replace(segment, state=WAITING))
            file.set_settings(replace(file.settings(Order), state="running", error=""))

        await self._with_file(job_id, reopen)
        self._runtime.job_work.unstored_errors.pop(job_id, None)
        return await self.get_job(job_id)

    async def remove_job(self, job_id: str) -> None:
        """What was confirmed stays in the profile's memory."""
        self._profile_of(job_id)
        await self._runtime.remove(jobs=[job_id])

    async def get_job_file(self, job_id: str, part: str) -> bytes:
        """At any time, with all that has been drafted and corrected so far."""
        order, segments = await self._order(job_id), await self._segments(job_id)
        if part in ("", "file"):
            return await asyncio.to_thread(lambda: self._read_again(job_id, order).render(segments))
        left_out = (WAITING, LOCKED) if part == "report" else (WAITING, LOCKED, KEPT)
        rows = [exported(segment) for segment in segments if segment.state not in left_out]
        if part == "report":
            section = report.Section(order.name, order.languages, rows)
            return await asyncio.to_thread(report.render, [section])
        if part == "tmx":
            return await asyncio.to_thread(as_tmx, rows, order.languages)
        raise InputError(f"unknown part {part!r}: use file, report or tmx")


def _summary(file: JobFile) -> tuple[Order, Counter[str]]:
    return file.settings(Order), file.counts()
