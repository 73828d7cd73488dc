"""Stored jobs and their review, for `Translator` and `Client`."""

import os
from collections.abc import Sequence
from typing import Unpack

from termwise.api.python.settings import Settings, TakesSettings
from termwise.checks.finding import Finding
from termwise.documents.segments import JobSegment, SegmentEdit, Step
from termwise.formats.source import SourceFile
from termwise.service.requests import Job
from termwise.service.service import Service


class JobMethods(TakesSettings):
    def start_job(
        self,
        file: str | os.PathLike[str],
        source: str = "",
        target: str = "",
        *,
        retranslate: bool = False,
        **settings: Unpack[Settings],
    ) -> Job:
        """Store a document, and translate it in the background."""
        options = self.options(source, target, settings, keep=True)
        return self._ask(Service.start_job, options, SourceFile.at(os.fspath(file)), retranslate)

    def job(self, job_id: str) -> Job:
        return self._ask(Service.get_job, job_id)

    def jobs(self) -> list[Job]:
        return self._ask(Service.list_jobs)

    def job_file(self, job_id: str, part: str = "file") -> bytes:
        return self._ask(Service.get_job_file, job_id, part)

    def stop_job(self, job_id: str) -> None:
        self._ask(Service.stop_job, job_id)

    def resume_job(self, job_id: str) -> Job:
        return self._ask(Service.resume_job, job_id)

    def remove_job(self, job_id: str) -> None:
        self._ask(Service.remove_job, job_id)

    def segments(self, job_id: str, since: int = 0) -> list[JobSegment]:
        """In the document's order. With `since`, only those that changed after that version."""
        found: dict[int, JobSegment] = {}
        while page := self._ask(Service.list_segments, job_id, since):
            found |= {segment.number: segment for segment in page}
            since = page[-1].version
        return [found[number] for number in sorted(found)]

    def edit_segment(
        self, job_id: str, segment: JobSegment, target: str, *, confirm: bool = False
    ) -> Step:
        """Raises `ConflictError` if someone has edited the segment since it was read."""
        edit = SegmentEdit(segment.number, target, segment.version, confirm)
        return self._ask(Service.edit_segments, job_id, [edit])

    def replace_text(
        self,
        job_id: str,
        find: str,
        replacement: str,
        *,
        match_case: bool = False,
        numbers: Sequence[int] = (),
    ) -> Step:
        return self._ask(Service.replace_text, job_id, find, replacement, match_case, numbers)

    def dismiss_finding(self, job_id: str, segment: JobSegment, finding: Finding) -> Step:
        return self._ask(Service.dismiss_finding, job_id, segment.number, finding)

    def undo_step(self, job_id: str, step: Step) -> Step:
        return self._ask(Service.undo_step, job_id, step.id)

    def recheck_job(self, job_id: str) -> None:
        self._ask(Service.recheck_job, job_id)
