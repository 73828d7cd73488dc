"""One document through translation: each distinct segment once, and every fault reported."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from termwise.alignment.codes import place_codes
from termwise.base.concurrency import gathered
from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.checks import literals
from termwise.checks.finding import NO_TRANSLATION, TOO_LONG, Finding
from termwise.documents import consistency
from termwise.documents.plan import Plan, Sentence, fill_slot, plan_sentences
from termwise.documents.result import Progress, Row, TranslatedDocument
from termwise.formats.content import Content, Limit, Made, Note, Slot
from termwise.formats.plurals import with_placeholder
from termwise.text.segment import Segment
from termwise.translation.item import Passage
from termwise.translation.pipeline import SEGMENTS_AT_ONCE
from termwise.translation.result import Origin, Result

Translate = Callable[[Passage], Awaitable[Result]]
OnProgress = Callable[[Progress], None]

# So many in a row are the engine's fault, not the segments'.
_MOST_FAILURES = 20
MADE = {"memory": Made.EXACT_MATCH, "adapted": Made.ADAPTED_MATCH}
_BAD_CODES = NO_TRANSLATION.finding("the translation's tags would have damaged the file")


@dataclass
class DocumentRun:
    content: Content
    translate: Translate
    check: consistency.Check
    retranslates: bool = False
    survives_failures: bool = True
    on_progress: OnProgress = lambda _: None
    ignored: frozenset[str] = frozenset()
    depends_on_context: Callable[[Segment], bool] = lambda _: False
    """Only such a segment is told its place, so that all others are translated once."""
    is_translated: Callable[[Segment], bool] = lambda _: False
    """A paragraph that a person has translated as a whole is not split."""
    prepare: Callable[[Sequence[Passage]], Awaitable[None]] | None = None
    """Is told all that will be translated. Its failure is the document's."""

    async def run(self) -> TranslatedDocument:
        plan = await asyncio.to_thread(self._plan)
        items = list(dict.fromkeys(s.item for _, own in plan for s in own if s.item))
        if self.prepare:
            await self.prepare(items)
        results = dict(zip(items, await self.translated(items), strict=True))
        kept = [slot for slot in self.content.slots if not self._is_open(slot)]
        redo = await asyncio.to_thread(consistency.deviations, results, kept, self.check)
        redone = await self.translated([again for _, again in redo], done=len(items))
        for (item, again), result in zip(redo, redone, strict=True):
            results[item] = consistency.better(results[item], result, again)
        rows = await asyncio.to_thread(lambda: list(self._fill(plan, results)))
        data = await asyncio.to_thread(self.content.render)
        return TranslatedDocument(self.content.languages, data, rows, len(kept))

    def _is_open(self, slot: Slot) -> bool:
        return not slot.is_locked and (slot.target is None or self.retranslates)

    def _plan(self) -> Plan:
        return plan_sentences(
            self.content, self._is_open, self.depends_on_context, self.is_translated
        )

    async def translated(self, items: Sequence[Passage], done: int = 0) -> list[Result]:
        total, failures = done + len(items), 0

        async def attempt(item: Passage) -> Result:
            nonlocal failures
            try:
                result = await self.translate(item)
                failures *= result.origin.kind != "model"
            except (EngineError, InputError) as error:
                failures += isinstance(error, EngineError)
                is_fatal = isinstance(error, NotFoundError) or not self.survives_failures
                if is_fatal or failures >= min(_MOST_FAILURES, total):
                    raise
                fault = NO_TRANSLATION.finding(str(error))
                result = Result(item.source, Segment(), (fault,), (), Origin("source"))
            return result

        def show(count: int, _: int = 0) -> None:
            self.on_progress(Progress(done + count, total, self.content.languages))

        show(0)
        return await gathered(attempt, items, SEGMENTS_AT_ONCE, show)

    def _fill(self, plan: Plan, results: dict[Passage, Result]) -> Iterator[Row]:
        used: Counter[Limit] = Counter()
        for slot in self.content.slots:
            if slot.limit and slot.target and not self._is_open(slot):
                used[slot.limit] += slot.limit.measure(slot.target.text)
        for slot, own in plan:
            targets: list[Segment | None] = []
            notes: list[Note] = []
            made = Made.BY_MACHINE
            for sentence in own:
                if sentence.item is None:
                    targets.append(sentence.source)
                    continue
                target, result = fitted(sentence, slot, results[sentence.item])
                if target is not None and slot.limit:
                    used[slot.limit] += slot.limit.measure(target.text)
                    findings = too_long(slot.limit, used[slot.limit])
                    result = replace(result, findings=result.findings + findings)
                if slot.faults and slot.target is None and not notes:
                    result = replace(result, findings=result.findings + broken(slot))
                if off := self.ignored | slot.ignored:
                    wanted = tuple(f for f in result.findings if f.id not in off)
                    result = replace(result, findings=wanted)
                notes += [Note(str(finding.id), finding.message) for finding in result.findings]
                made = MADE.get(result.origin.kind, Made.BY_MACHINE)
                targets.append(target)
                yield Row(slot.label, result.as_text())
            fill_slot(self.content, slot, own, targets, notes, made)


def fitted(sentence: Sentence, slot: Slot, result: Result) -> tuple[Segment | None, Result]:
    if not result.target.parts:
        return None, result
    for placeholder, number in slot.counts:
        if placeholder not in sentence.source.text:
            continue
        target = with_placeholder(result.target, placeholder, number)
        lost = (literals.placeholders.finding(f"{placeholder} is missing"),) * (
            target == result.target
        )
        result = replace(result, source=sentence.coded.segment, target=target, terms=())
        result = replace(result, findings=result.findings + lost, origin=_adapted(result))
    if result.origin.is_match and sentence.coded.restore(result.target) is None:
        # The person's words stand, with the finding on their tags, but the file needs every tag.
        target = place_codes(sentence.coded.segment, " ".join(result.target.flat.split()))
        result = replace(result, target=target, terms=(), origin=_adapted(result))
    if (restored := sentence.coded.restore(result.target)) is None:
        return None, replace(result, target=Segment(), findings=(_BAD_CODES,), terms=())
    return restored, result


def _adapted(result: Result) -> Origin:
    return replace(result.origin, kind="adapted") if result.origin.is_match else result.origin


def broken(slot: Slot) -> tuple[Finding, ...]:
    return tuple(map(literals.placeholders.finding, slot.faults))


def too_long(limit: Limit, length: int) -> tuple[Finding, ...]:
    message = f"the target has {length} {limit.unit}; the limit is {limit.most}"
    return (TOO_LONG.finding(message),) if length > limit.most else ()
