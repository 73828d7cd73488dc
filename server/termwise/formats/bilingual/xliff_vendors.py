"""How plain XLIFF 1 and each CAT tool lock a segment, mark its origin and keep a comment."""

import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from lxml import etree

from termwise.formats.bilingual.trados_locks import Locks
from termwise.formats.content import MAKER, Made, Note
from termwise.formats.xml_file import add_after, child, inherited, sibling_tag
from termwise.formats.xmlstream import Element, writable

_SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_MQ = "{MQXliff}"
_WORDFAST = "{http://www.gs4tr.org/schema/xliff-ext}"
_FIRST_MEMOQ_WITH_MT_STATUS = 7
_QUALIFIERS = {
    Made.BY_MACHINE: "mt-suggestion",
    Made.ADAPTED_MATCH: "fuzzy-match",
    Made.EXACT_MATCH: "exact-match",
}
_PERCENTS = {Made.ADAPTED_MATCH: "99", Made.EXACT_MATCH: "100"}


class Mark(NamedTuple):
    made: Made
    is_done: bool
    """Confirmed, or an exact match without findings. All else waits for review."""


class Vendor:
    """A segment is a unit and, if that is segmented, the `mid` of a mark in it."""

    def __init__(self, root: Element) -> None:
        self._root = root

    def label(self, unit: Element, mid: str) -> str:
        return "/".join(filter(None, (unit.get("id", ""), mid)))

    def is_locked(self, unit: Element, mid: str) -> bool:  # noqa: ARG002
        return False

    def is_untouched(self, unit: Element, mid: str) -> bool:  # noqa: ARG002
        return False

    def mark(self, unit: Element, target: Element, mid: str, own: Mark, weakest: Mark) -> None:  # noqa: ARG002
        """Where a unit has one mark for all its segments, it gets the weakest of theirs."""
        if unit.get("approved") == "yes":
            unit.set("approved", "no")
        if self._root.get("version") == "1.0":
            target.set("state", "translated" if weakest.is_done else "needs-review")
        else:
            target.set("state", "translated" if weakest.is_done else "needs-review-translation")
            target.attrib.pop("state-qualifier", "")
            if qualifier := _QUALIFIERS.get(weakest.made):
                target.set("state-qualifier", qualifier)

    def complete(self, unit: Element, target: Element) -> None:
        """Whatever else a target needs once it is written."""

    def annotate(self, target: Element, holder: Element, notes: Sequence[Note]) -> None:
        if holder is target:
            for old in list(target.itersiblings(sibling_tag(target, "note"))):
                if old.get("from") == MAKER and (unit := old.getparent()) is not None:
                    unit.remove(old)
        for note in reversed(notes):
            element = add_after(target, "note")
            element.set("from", MAKER)
            element.text = writable(str(note))


class _MemoQ(Vendor):
    def __init__(self, root: Element) -> None:
        super().__init__(root)
        tool = next(root.iter("{*}tool"), root)
        major = tool.get("tool-version", "").partition(".")[0]
        is_old = not major.isdecimal() or int(major) < _FIRST_MEMOQ_WITH_MT_STATUS
        self._status = "PreTranslated" if is_old else "MachineTranslated"

    def is_locked(self, unit: Element, _: str) -> bool:
        return unit.get(f"{_MQ}locked") in ("locked", "true")

    def is_untouched(self, unit: Element, _: str) -> bool:
        return unit.get(f"{_MQ}status") == "NotStarted"

    def mark(self, unit: Element, target: Element, mid: str, own: Mark, weakest: Mark) -> None:  # noqa: ARG002
        if percent := _PERCENTS.get(weakest.made):
            unit.attrib.update({f"{_MQ}status": "PreTranslated", f"{_MQ}percent": percent})
        else:
            is_confirmed = weakest.made is Made.CONFIRMED
            unit.set(f"{_MQ}status", "ManuallyConfirmed" if is_confirmed else self._status)
            unit.attrib.pop(f"{_MQ}percent", "")


class _Wordfast(Vendor):
    def is_locked(self, unit: Element, _: str) -> bool:
        target = child(unit, "target")
        return inherited(unit if target is None else target, f"{_WORDFAST}locked") == "true"

    def mark(self, unit: Element, target: Element, mid: str, own: Mark, weakest: Mark) -> None:
        super().mark(unit, target, mid, own, weakest)
        for stale in ("score", "engine", "seginfo"):
            target.attrib.pop(f"{_WORDFAST}{stale}", "")
        unit.attrib.pop(f"{_WORDFAST}editStatus", "")
        if percent := _PERCENTS.get(weakest.made):
            target.set(f"{_WORDFAST}score", percent)


class _Trados(Vendor):
    def __init__(self, root: Element) -> None:
        super().__init__(root)
        self._locks = Locks(root)

    def complete(self, unit: Element, target: Element) -> None:
        self._locks.separate(unit, target)

    def _definition(self, unit: Element, mid: str) -> Element | None:
        """Split segments have a space in their id, which the mark spells out."""
        wanted = mid.replace("_x0020_", " ")
        return next((seg for seg in unit.iter(f"{_SDL}seg") if seg.get("id") == wanted), None)

    def label(self, unit: Element, mid: str) -> str:
        return mid or super().label(unit, mid)

    def is_locked(self, unit: Element, mid: str) -> bool:
        definition = self._definition(unit, mid)
        return definition is not None and definition.get("locked") == "true"

    def is_untouched(self, unit: Element, mid: str) -> bool:
        definition = self._definition(unit, mid)
        return definition is not None and not definition.get("conf")

    def mark(self, unit: Element, target: Element, mid: str, own: Mark, weakest: Mark) -> None:
        if (definition := self._definition(unit, mid)) is None:
            super().mark(unit, target, mid, own, weakest)
            return
        for stale in ("percent", "text-match", "struct-match"):
            definition.attrib.pop(stale, "")
        level = "Translated" if own.is_done else "Draft"
        origin = "interactive" if own.made is Made.CONFIRMED else "mt"
        definition.attrib.update({"conf": level, "origin": origin, "origin-system": MAKER})
        if percent := _PERCENTS.get(own.made):
            definition.attrib.update({"origin": "tm", "percent": percent})

    def annotate(self, target: Element, holder: Element, notes: Sequence[Note]) -> None:
        if holder is target:
            super().annotate(target, holder, notes)
        elif notes and (holder.text or len(holder)):
            around = holder.makeelement(holder.tag, mtype="x-sdl-comment")
            around.text, holder.text = holder.text, None
            around.extend(list(holder))
            holder.append(around)
            around.set(f"{_SDL}cid", self._define_comment(notes))

    def _define_comment(self, notes: Sequence[Note]) -> str:
        if (info := self._root.find(f"{_SDL}doc-info")) is None:
            self._root.insert(0, info := self._root.makeelement(f"{_SDL}doc-info"))
        if (definitions := info.find(f"{_SDL}cmt-defs")) is None:
            definitions = etree.SubElement(info, f"{_SDL}cmt-defs")
        id_, now = str(uuid.uuid4()), datetime.now(UTC).isoformat()
        definition = etree.SubElement(definitions, f"{_SDL}cmt-def", id=id_)
        comments = etree.SubElement(definition, f"{_SDL}Comments")
        for note in notes:
            attributes = {"severity": "Medium", "user": MAKER, "date": now, "version": "1.0"}
            etree.SubElement(comments, f"{_SDL}Comment", attributes).text = writable(str(note))
        return id_


def of(root: Element) -> Vendor:
    namespaces = {f"{{{uri}}}" for uri in root.nsmap.values()}
    vendors = {_SDL: _Trados, _MQ: _MemoQ, _WORDFAST: _Wordfast}
    return next((own for space, own in vendors.items() if space in namespaces), Vendor)(root)
