"""One document through translation: each distinct segment once, and every fault reported."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

import regex

from termwise.base.concurrency import in_order
from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.checks.finding import Finding, FindingId
from termwise.documents import consistency
from termwise.documents.coding import Coded, sentences
from termwise.documents.result import Progress, Row, TranslatedDocument
from termwise.formats.content import Content, Limit, Note, Slot
from termwise.text.segment import Segment
from termwise.translation.item import Item
from termwise.translation.pieces import join
from termwise.translation.pipeline import SEGMENTS_AT_ONCE
from termwise.translation.result import Origin, Translation

Translate = Callable[[Item], Awaitable[Translation]]
OnProgress = Callable[[Progress], None]

_LETTER = regex.compile(r"\p{L}")
# So many in a row are the engine's fault, not the segments'.
_MOST_FAILURES = 20
_BAD_CODES = Finding(FindingId.NO_TRANSLATION, "the translation's tags would have damaged the file")


@dataclass(slots=True)
class _Sentence:
    source: Segment
    coded: Coded
    item: Item | None
    """None if there is nothing to translate."""


@dataclass
class DocumentRun:
    content: Content
    translate: Translate
    check: consistency.Check
    retranslates: bool = False
    survives_failures: bool = True
    on_progress: OnProgress = lambda _: None

    async def run(self) -> TranslatedDocument:
        plan = await asyncio.to_thread(self._plan)
        items = list(dict.fromkeys(s.item for _, own in plan for s in own if s.item))
        results = dict(zip(items, await self._translated(items), strict=True))
        kept = [slot for slot in self.content.slots if not self._is_open(slot)]
        redo = await asyncio.to_thread(consistency.deviations, results, kept, self.check)
        redone = await self._translated([again for _, again in redo], done=len(items))
        for (item, again), result in zip(redo, redone, strict=True):
            results[item] = consistency.better(results[item], result, again)
        rows = await asyncio.to_thread(lambda: list(self._fill(plan, results)))
        data = await asyncio.to_thread(self.content.render)
        return TranslatedDocument(self.content.languages, data, rows, len(kept))

    def _is_open(self, slot: Slot) -> bool:
        return not slot.is_locked and (slot.target is None or self.retranslates)

    def _plan(self) -> list[tuple[Slot, list[_Sentence]]]:
        language, is_bilingual = self.content.languages.source, self.content.is_bilingual

        def sentence(source: Segment, slot: Slot) -> _Sentence:
            coded = Coded(source)
            text = coded.text.replace(*slot.count) if slot.count else coded.text
            is_wanted = is_bilingual or _LETTER.search(source.text)
            item = Item(text, tuple(slot.terms), slot.context) if is_wanted else None
            return _Sentence(source, coded, item)

        def split(slot: Slot) -> list[_Sentence]:
            sources = [slot.source] if is_bilingual else sentences(slot.source, language)
            return [sentence(source, slot) for source in sources]

        return [(slot, split(slot)) for slot in self.content.slots if self._is_open(slot)]

    async def _translated(self, items: Sequence[Item], done: int = 0) -> list[Translation]:
        total, failures = done + len(items), 0

        async def attempt(item: Item) -> Translation:
            nonlocal done, failures
            try:
                result = await self.translate(item)
                failures *= result.origin.kind != "model"
            except (EngineError, InputError) as error:
                failures += isinstance(error, EngineError)
                is_fatal = isinstance(error, NotFoundError) or not self.survives_failures
                if is_fatal or failures >= min(_MOST_FAILURES, total):
                    raise
                fault = Finding(FindingId.NO_TRANSLATION, str(error))
                result = Translation(item.text, "", (fault,), (), Origin("source"))
            done += 1
            self.on_progress(Progress(done, total, self.content.languages))
            return result

        self.on_progress(Progress(done, total, self.content.languages))
        async with aclosing(in_order(attempt, items, SEGMENTS_AT_ONCE)) as results:
            return [result async for result in results]

    def _fill(
        self, plan: list[tuple[Slot, list[_Sentence]]], results: dict[Item, Translation]
    ) -> Iterator[Row]:
        used: Counter[Limit] = Counter()
        for slot in self.content.slots:
            if slot.limit and slot.target and not self._is_open(slot):
                used[slot.limit] += slot.limit.measure(slot.target.text)
        for slot, own in plan:
            targets, notes = [], []
            for sentence in own:
                if sentence.item is None:
                    targets.append(sentence.source)
                    continue
                target, result = _restored(sentence, slot, results[sentence.item])
                if target is not None and slot.limit:
                    used[slot.limit] += slot.limit.measure(target.text)
                    findings = too_long(slot.limit, used[slot.limit])
                    result = replace(result, findings=result.findings + findings)
                notes += [Note(str(finding.id), finding.message) for finding in result.findings]
                fallback = Segment() if self.content.is_bilingual else sentence.source
                targets.append(fallback if target is None else target)
                yield Row(slot.label, result)
            if self.content.is_bilingual:
                slot.fill(targets[0], notes)
            elif any(target != s.source for target, s in zip(targets, own, strict=True)):
                whole = (
                    targets[0] if len(own) == 1 else join(targets, self.content.languages.target)
                )
                slot.fill(whole, notes)


def _restored(
    sentence: _Sentence, slot: Slot, result: Translation
) -> tuple[Segment | None, Translation]:
    if not result.target:
        return None, result
    if slot.count:
        placeholder, number = slot.count
        target, found = regex.subn(rf"(?<!\d){number}(?!\d)", lambda _: placeholder, result.target)
        lost = (Finding(FindingId.PLACEHOLDERS, f"{placeholder} is missing"),) * (not found)
        result = Translation(sentence.coded.text, target, result.findings + lost, (), result.origin)
    if (restored := sentence.coded.restore(result.target)) is None:
        return None, replace(result, target="", findings=(_BAD_CODES,), terms=())
    return restored, result


def too_long(limit: Limit, length: int) -> tuple[Finding, ...]:
    message = f"the target has {length} {limit.unit}; the limit is {limit.most}"
    return (Finding(FindingId.TOO_LONG, message),) if length > limit.most else ()
