"""Drafts for a stored job's segments, each handed over as soon as it is there."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from termwise.documents import consistency
from termwise.documents.job_document import JobDocument, exported
from termwise.documents.run import DocumentRun, fitted
from termwise.documents.segments import DRAFT, KEPT, LOCKED, JobSegment
from termwise.store.units import NOWHERE
from termwise.translation.item import Passage
from termwise.translation.result import Result, Translation

Keep = Callable[[Mapping[int, Translation]], Awaitable[None]]


@dataclass
class Drafting:
    run: DocumentRun
    document: JobDocument
    keep: Keep

    def _by_passage(self, segments: Iterable[JobSegment]) -> dict[Passage, list[JobSegment]]:
        found = defaultdict(list)
        for segment in segments:
            passage = self.document.places[segment.number].passage
            is_placed = self.run.depends_on_context(passage.source)
            found[passage if is_placed else passage._replace(place=NOWHERE)].append(segment)
        return found

    def _fitted(self, segments: Iterable[JobSegment], result: Result) -> dict[int, Translation]:
        drafts = {}
        for segment in segments:
            place = self.document.places[segment.number]
            own = fitted(place.sentence, place.slot, result)[1]
            drafts[segment.number] = replace(own, source=place.source).as_text()
        return drafts

    async def draft(self, segments: Sequence[JobSegment]) -> None:
        left = await asyncio.to_thread(self._by_passage, segments)
        passages, ready, writing = list(left), dict[int, Translation](), asyncio.Lock()

        async def translate(passage: Passage) -> Result:
            result = await self.run.translate(passage)
            ready.update(self._fitted(left.pop(passage), result))
            async with writing:  # those that end during one write share the next
                if batch := dict(ready):
                    await self.keep(batch)
                    for number in batch:
                        del ready[number]
            return result

        if self.run.prepare:
            await self.run.prepare(passages)
        results = await replace(self.run, translate=translate).translated(passages)
        for passage, result in zip(passages, results, strict=True):
            ready.update(self._fitted(left.get(passage, ()), result))  # it failed
        await self.keep(ready)

    async def make_consistent(self, segments: Sequence[JobSegment]) -> None:
        """A term with several allowed translations keeps one of them."""
        places, left_alone = self.document.places, (KEPT, LOCKED)
        kept = [places[segment.number].slot for segment in segments if segment.state in left_alone]
        with_terms = [s for s in segments if s.translation.terms and s.state not in left_alone]
        groups = await asyncio.to_thread(self._by_passage, with_terms)
        results = {passage: self._result(own[0]) for passage, own in groups.items()}
        strays = await asyncio.to_thread(consistency.deviations, results, kept, self.run.check)
        redo = [(passage, again) for passage, again in strays if groups[passage][0].state == DRAFT]
        redone = await self.run.translated([again for _, again in redo], done=len(segments))
        drafts: dict[int, Translation] = {}
        for (passage, again), result in zip(redo, redone, strict=True):
            drafts |= self._fitted(
                groups[passage], consistency.better(results[passage], result, again)
            )
        await self.keep(drafts)

    def _result(self, segment: JobSegment) -> Result:
        place, own = self.document.places[segment.number], exported(segment).translation
        target = place.parsed(own.target)
        return Result(place.source, target, own.findings, own.terms, own.origin, own.risk)
