"""XLIFF 1.0 to 1.2."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial

from termwise.formats.bilingual.extracted import described, is_extracted
from termwise.formats.bilingual.xliff_inline import LOCK_UNIT, Inline, existing
from termwise.formats.bilingual.xliff_states import is_draft_1
from termwise.formats.bilingual.xliff_vendors import Mark, Vendor
from termwise.formats.content import Limit, Made, Note, Slot
from termwise.formats.xml_file import XML_SPACE, add_after, child, empty, inherited
from termwise.formats.xmlstream import XML_LANG, Element
from termwise.text.languages import Pair, primary
from termwise.text.segment import Segment


def slots(part: Element, languages: Pair, vendor: Vendor) -> Iterator[Slot]:
    for element in part.iter("{*}trans-unit"):
        is_segment = not element.get("id", "").startswith(LOCK_UNIT)
        if is_segment and (source := child(element, "source")) is not None:
            yield from _Unit(element, source, part, languages.target, vendor).slots()


def _marks(element: Element | None) -> list[Element]:
    found = () if element is None or not len(element) else element.iter("{*}mrk")
    return [mark for mark in found if mark.get("mtype") == "seg"]


def _limit(unit: Element) -> Limit | None:
    """A width without a unit is in pixels, of which a character takes one at least."""
    if (most := unit.get("{MQXliff}maxlengthchars", "")).isdecimal() and int(most):
        return Limit(int(most))
    if (most := inherited(unit, "maxbytes") or "").isdecimal():
        return Limit(int(most), "bytes")
    if (most := inherited(unit, "maxwidth") or "").isdecimal():
        size_unit = inherited(unit, "size-unit") or "pixel"
        if size_unit in ("char", "glyph", "pixel", "col", "byte"):
            return Limit(int(most), "bytes" if size_unit == "byte" else "characters")
    return None


def _keys(unit: Element) -> tuple[str, ...]:
    contexts = (context.text for context in unit.iterfind("{*}context-group/{*}context"))
    return tuple(filter(None, (unit.get("resname"), unit.get("id"), *contexts)))


class _Unit:
    def __init__(
        self, element: Element, source: Element, part: Element, language: str, vendor: Vendor
    ) -> None:
        self._element, self._source, self._part = element, source, part
        self._language, self._vendor = language, vendor
        self._segmented = child(element, "seg-source")
        self._target = child(element, "target")
        self._marks: dict[str, Mark] = {}

    def slots(self) -> Iterator[Slot]:
        marks, own_marks = _marks(self._segmented), _marks(self._target)
        if not own_marks and self._translation(self._target, Inline(self._source).segment, ""):
            marks = []  # translated as a whole
        targets = {mark.get("mid", ""): mark for mark in own_marks}
        is_barred, limit = inherited(self._element, "translate") == "no", _limit(self._element)
        for holder in marks or [self._source]:
            inline, mid = Inline(holder), holder.get("mid", "") if marks else None
            if not inline.segment.text.strip() and not marks:
                continue
            written = self._target if mid is None else targets.get(mid)
            target = self._translation(written, inline.segment, mid or "")
            is_locked = is_barred or self._vendor.is_locked(self._element, mid or "")
            label = self._vendor.label(self._element, mid or "")
            for sub in [] if target or is_locked else inline.sub_flows():
                flow = Inline(sub)
                yield Slot(flow.segment, partial(_fill_sub_flow, flow, sub), label)
            fill = partial(self._fill, inline, mid)
            keys, mark = _keys(self._element), partial(self._mark, mid or "")
            slot = Slot(inline.segment, fill, label, target, is_locked, limit, keys=keys, mark=mark)
            if target and self._target is not None:
                is_copy = target.text == inline.segment.text
                slot.is_draft = is_draft_1(self._part, self._element, self._target, mid, is_copy)
            yield described(slot, self._element) if is_extracted(self._part) else slot

    def _translation(self, written: Element | None, source: Segment, mid: str) -> Segment | None:
        """Some tools fill the targets with copies of the source, and say so."""
        target = existing(written)
        if target and self._target is not None and target.text == source.text:
            is_copy = self._target.get("state") in ("new", "needs-translation")
            return None if is_copy or self._vendor.is_untouched(self._element, mid) else target
        return target

    def _fill(self, inline: Inline, mid: str | None, new: Segment, notes: Sequence[Note]) -> None:
        if self._target is None:
            self._target = add_after(
                self._source if self._segmented is None else self._segmented, "target"
            )
            if space := self._source.get(XML_SPACE):
                self._target.set(XML_SPACE, space)
        holder = self._target if mid is None else self._target_mark(self._target, mid)
        if new.parts:
            inline.write(new, holder)
            for element, name in ((self._part, "target-language"), (self._target, XML_LANG)):
                stated = element.get(name, "" if element is self._part else self._language)
                if primary(stated.lower()) != primary(self._language):
                    element.set(name, self._language)
        self._vendor.complete(self._element, self._target)
        self._vendor.annotate(self._target, holder, notes)

    def _mark(self, mid: str, made: Made, has_findings: bool) -> None:
        self._marks[mid] = Mark(made, not has_findings and made >= Made.EXACT_MATCH)
        if self._target is not None:
            weakest = min(self._marks.values())
            self._vendor.mark(self._element, self._target, mid, self._marks[mid], weakest)

    def _target_mark(self, target: Element, mid: str) -> Element:
        """A target gets the segmented source's frame, with nothing in its segments."""
        if not _marks(target) and self._segmented is not None:
            empty(target)
            target.text = self._segmented.text
            target.extend(list(map(deepcopy, self._segmented)))
            for mark in _marks(target):
                empty(mark)
        for mark in _marks(target):
            if mark.get("mid", "") == mid:
                return mark
        target.append(mark := target.makeelement(_marks(target)[0].tag, mtype="seg", mid=mid))
        return mark


def _fill_sub_flow(flow: Inline, sub: Element, new: Segment, _: Sequence[Note]) -> None:
    if new.parts:
        flow.write(new, sub)
