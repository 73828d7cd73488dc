"""Documents that are translated in the background. They never touch the disk."""

import asyncio
import secrets
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from termwise.base.errors import InputError, NotFoundError, OverloadError, told
from termwise.documents import output, report
from termwise.documents.result import Progress, TranslatedDocument, as_tmx
from termwise.engines.base import Priority
from termwise.formats.source import SourceFile
from termwise.service.calls.documents import DocumentCalls
from termwise.service.requests import Job, Options

_MOST_JOBS = 100


class JobCalls(DocumentCalls):
    async def start_job(self, options: Options, file: SourceFile, retranslate: bool = False) -> Job:
        jobs, id_, started = self._runtime.jobs, secrets.token_hex(8), time.monotonic()
        job = Job(id_, file.name, self.resolved(options).profile)
        if len(jobs) >= _MOST_JOBS:
            raise OverloadError(
                f"the server holds {_MOST_JOBS} documents; remove some that are done"
            )

        def update(**fields: Any) -> None:
            if id_ in jobs:
                jobs[id_] = replace(jobs[id_][0], **fields), task

        def on_progress(progress: Progress) -> None:
            done, total, _ = progress
            left = (time.monotonic() - started) / done * (total - done) if done else 0
            update(done=done, total=total, seconds_left=left)

        def on_end(_: object) -> None:
            if task.cancelled():
                update(state="cancelled")
            elif error := task.exception():
                update(state="failed", error=told(error))
            else:
                result = task.result()
                name = output.default_path(Path(file.name), result.languages.target).name
                update(
                    state="done",
                    output=name,
                    segments=len(result.rows),
                    flawed=result.flawed,
                    kept=result.kept,
                )

        options = replace(options, priority=Priority.DOCUMENT)
        task = asyncio.create_task(self.translate_document(options, file, retranslate, on_progress))
        task.add_done_callback(on_end)
        jobs[id_] = job, task
        return job

    async def list_jobs(self) -> list[Job]:
        """The newest first."""
        self._runtime.forget_orphaned_jobs()
        return [
            job
            for job, _ in reversed(self._runtime.jobs.values())
            if self._caller.sees(job.profile)
        ]

    async def _job(self, id_: str) -> tuple[Job, asyncio.Task[TranslatedDocument]]:
        if not any(job.id == id_ for job in await self.list_jobs()):
            raise NotFoundError("the server no longer has this job")
        return self._runtime.jobs[id_]

    async def remove_job(self, job_id: str) -> None:
        """A running job is only cancelled."""
        _, task = await self._job(job_id)
        if task.cancel():
            await asyncio.wait([task])
        else:
            del self._runtime.jobs[job_id]

    async def get_job_file(self, job_id: str, part: str) -> bytes:
        job, task = await self._job(job_id)
        if job.state != "done":
            raise NotFoundError("this job has no result")
        result = task.result()
        if part == "report":
            return await asyncio.to_thread(
                report.render, [report.Section(job.name, result.languages, result.rows)]
            )
        if part == "tmx":
            return await asyncio.to_thread(as_tmx, result.rows, result.languages)
        if part not in ("", "file"):
            raise InputError(f"unknown part {part!r}: use file, report or tmx")
        return result.data
