"""One document through translation: each distinct segment once, and every fault reported."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import regex

from termwise.alignment.codes import place_codes
from termwise.base.concurrency import gathered
from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.checks import literals
from termwise.checks.finding import NO_TRANSLATION, TOO_LONG, Finding
from termwise.documents import consistency
from termwise.documents.coding import Coded, sentences
from termwise.documents.result import Progress, Row, TranslatedDocument
from termwise.formats.content import Content, Limit, Made, Note, Slot
from termwise.store.units import Context
from termwise.text import tagged
from termwise.text.segment import Segment
from termwise.translation.item import Passage
from termwise.translation.pieces import join
from termwise.translation.pipeline import SEGMENTS_AT_ONCE
from termwise.translation.result import Origin, Result

Translate = Callable[[Passage], Awaitable[Result]]
OnProgress = Callable[[Progress], None]

_LETTER = regex.compile(r"\p{L}")
# So many in a row are the engine's fault, not the segments'.
_MOST_FAILURES = 20
_MADE = {"memory": Made.EXACT_MATCH, "adapted": Made.ADAPTED_MATCH}
_BAD_CODES = NO_TRANSLATION.finding("the translation's tags would have damaged the file")


@dataclass(slots=True)
class _Sentence:
    source: Segment
    coded: Coded
    item: Passage | None
    """None if there is nothing to translate."""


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

        depends_on_context = cache(self.depends_on_context)

        def sentence(source: Segment, slot: Slot, before: str, after: str) -> _Sentence:
            coded = Coded(source)
            if not is_bilingual and not _LETTER.search(source.text):
                return _Sentence(source, coded, None)
            shown = coded.segment
            if count := slot.count:
                shown = shown.with_texts(lambda text: text.replace(*count))
            context = slot.context and tagged.parse(slot.context).text
            item = Passage(shown, tuple(slot.terms), context, ignored=slot.ignored)
            if depends_on_context(shown):
                item = item._replace(place=Context.of((slot.context, *slot.keys), before, after))
            return _Sentence(source, coded, item)

        def segments(source: Segment) -> list[Segment]:
            parts = [source] if is_bilingual else sentences(source, language)
            return [source] if len(parts) > 1 and self.is_translated(source) else parts

        slots = self.content.slots
        split = [segments(slot.source) for slot in slots]
        texts = ["", *(source.text for sources in split for source in sources), ""]
        neighbours = zip(texts, texts[2:], strict=False)
        plan = []
        for slot, sources in zip(slots, split, strict=True):
            placed = [(source, next(neighbours)) for source in sources]
            if self._is_open(slot):
                plan.append((slot, [sentence(source, slot, *around) for source, around in placed]))
        return plan

    async def _translated(self, items: Sequence[Passage], done: int = 0) -> list[Result]:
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

    def _fill(
        self, plan: list[tuple[Slot, list[_Sentence]]], results: dict[Passage, Result]
    ) -> Iterator[Row]:
        used: Counter[Limit] = Counter()
        for slot in self.content.slots:
            if slot.limit and slot.target and not self._is_open(slot):
                used[slot.limit] += slot.limit.measure(slot.target.text)
        for slot, own in plan:
            targets, notes, made = [], [], Made.BY_MACHINE
            for sentence in own:
                if sentence.item is None:
                    targets.append(sentence.source)
                    continue
                target, result = _restored(sentence, slot, results[sentence.item])
                if target is not None and slot.limit:
                    used[slot.limit] += slot.limit.measure(target.text)
                    findings = too_long(slot.limit, used[slot.limit])
                    result = replace(result, findings=result.findings + findings)
                off = self.ignored | slot.ignored
                result = replace(
                    result, findings=tuple(f for f in result.findings if f.id not in off)
                )
                notes += [Note(str(finding.id), finding.message) for finding in result.findings]
                made = _MADE.get(result.origin.kind, Made.BY_MACHINE)
                fallback = Segment() if self.content.is_bilingual else sentence.source
                targets.append(fallback if target is None else target)
                yield Row(slot.label, result.as_text())
            if self.content.is_bilingual:
                slot.fill(targets[0], notes)
                if targets[0].parts:
                    slot.mark(made, bool(notes))
            elif any(target != s.source for target, s in zip(targets, own, strict=True)):
                whole = (
                    targets[0] if len(own) == 1 else join(targets, self.content.languages.target)
                )
                slot.fill(whole, notes)


def _restored(sentence: _Sentence, slot: Slot, result: Result) -> tuple[Segment | None, Result]:
    if not result.target.parts:
        return None, result
    if slot.count:
        placeholder, number = slot.count
        shown = regex.compile(rf"(?<!\d){number}(?!\d)")
        target = result.target.with_texts(lambda text: shown.sub(lambda _: placeholder, text))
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


def too_long(limit: Limit, length: int) -> tuple[Finding, ...]:
    message = f"the target has {length} {limit.unit}; the limit is {limit.most}"
    return (TOO_LONG.finding(message),) if length > limit.most else ()
