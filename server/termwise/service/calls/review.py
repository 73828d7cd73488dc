"""Reviewing a stored job. Each change is on the disk when its call returns."""

from collections.abc import Callable, Sequence

from termwise.base.errors import InputError
from termwise.checks.finding import Finding
from termwise.documents.review import Review
from termwise.documents.segments import JobSegment, SegmentEdit, Step
from termwise.service import limits
from termwise.service.calls.job_drafts import JobDrafts

_PAGE_BYTES = 2 << 20


class ReviewCalls(JobDrafts):
    async def list_segments(self, job_id: str, since: int) -> list[JobSegment]:
        """A page of those whose version is above `since`, the lowest version first."""
        return await self._with_file(job_id, lambda f: f.changed(JobSegment, since, _PAGE_BYTES))

    async def _changed(self, job_id: str, change: Callable[[Review], Step]) -> Step:
        step = await self._review(await self._opened(job_id), change, learns=True)
        self._improve_soon(job_id)
        return step

    async def edit_segments(self, job_id: str, edits: Sequence[SegmentEdit]) -> Step:
        for edit in edits:
            limits.check_segment(edit.target)
        return await self._changed(job_id, lambda review: review.edit(edits))

    async def replace_text(
        self, job_id: str, find: str, replacement: str, match_case: bool, numbers: Sequence[int]
    ) -> Step:
        for text in (find, replacement):
            limits.check_length("the text", text, limits.LONGEST_TERM)
        if not find:
            raise InputError("there is no text to find")
        return await self._changed(
            job_id, lambda review: review.replace_text(find, replacement, match_case, numbers)
        )

    async def dismiss_finding(self, job_id: str, number: int, finding: Finding) -> Step:
        return await self._changed(job_id, lambda review: review.dismiss(number, finding))

    async def undo_step(self, job_id: str, step: int) -> Step:
        return await self._changed(job_id, lambda review: review.undo(step))

    async def recheck_job(self, job_id: str) -> None:
        """After the terms have changed. It is done in the background."""
        await self._change_order(job_id, lambda order: {"rechecks": order.rechecks + 1})
        self._improve_soon(job_id)
