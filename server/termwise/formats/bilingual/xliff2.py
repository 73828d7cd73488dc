"""XLIFF 2.0 to 2.2."""

from collections.abc import Iterator, Sequence
from functools import partial

from lxml import etree

from termwise.formats.bilingual.xliff_inline import Inline, existing
from termwise.formats.bilingual.xliff_states import is_draft_2
from termwise.formats.content import MAKER, Limit, Made, Note, Slot
from termwise.formats.xml_file import XML_SPACE, add_after, child, inherited, sibling_tag
from termwise.formats.xmlstream import XML_LANG, Element, writable
from termwise.text.languages import Pair, primary
from termwise.text.segment import Segment

_SIZE = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}"
_SUB_STATES = {
    Made.BY_MACHINE: "termwise:machine-translation",
    Made.ADAPTED_MATCH: "termwise:adapted-match",
    Made.EXACT_MATCH: "termwise:exact-match",
    Made.CONFIRMED: "termwise:confirmed",
}


def slots(root: Element, languages: Pair) -> Iterator[Slot]:
    for part in root.iterchildren("{*}file"):
        profiles = part.find(f"{_SIZE}profiles")
        for unit in part.iter(sibling_tag(root, "unit")):
            is_barred, limit = inherited(unit, "translate") == "no", _limit(unit, profiles)
            for segment in unit.iterchildren(sibling_tag(root, "segment")):
                if (source := child(segment, "source")) is None:
                    continue
                inline, target = Inline(source), existing(child(segment, "target"))
                is_copy = target and target.text == inline.segment.text
                if is_copy and segment.get("state") == "initial":
                    target = None
                if inline.segment.text.strip():
                    label = "/".join(filter(None, (unit.get("id"), segment.get("id"))))
                    fill = partial(_fill, root, languages.target, unit, segment, source, inline)
                    keys = tuple(filter(None, (unit.get("name"), unit.get("id"))))
                    mark = partial(_mark, segment)
                    slot = Slot(
                        inline.segment, fill, label, target, is_barred, limit, keys=keys, mark=mark
                    )
                    slot.is_draft = is_draft_2(segment, bool(is_copy))
                    yield slot


def _limit(unit: Element, profiles: Element | None) -> Limit | None:
    """Only the standard's own profiles say what is counted."""
    for attribute, kind, profile, size_unit in (
        ("sizeRestriction", "generalProfile", "xliff:codepoints", "characters"),
        ("storageRestriction", "storageProfile", "xliff:utf8", "bytes"),
    ):
        if profiles is not None and profiles.get(kind) == profile:
            most = unit.get(f"{_SIZE}{attribute}", "").rpartition(",")[2].strip()
            if most.isdecimal():
                return Limit(int(most), size_unit)
    return None


def _fill(
    root: Element,
    language: str,
    unit: Element,
    segment: Element,
    source: Element,
    inline: Inline,
    new: Segment,
    notes: Sequence[Note],
) -> None:
    if new.parts:
        if (target := child(segment, "target")) is None:
            target = add_after(source, "target")
            if space := source.get(XML_SPACE):
                target.set(XML_SPACE, space)
        inline.write(new, target)
        if primary(root.get("trgLang", "").lower()) != primary(language):
            root.set("trgLang", language)
        target.attrib.pop(XML_LANG, "")
    for note in notes:
        element = etree.SubElement(_notes(unit), sibling_tag(unit, "note"))
        element.attrib.update({"category": MAKER, "appliesTo": "target"})
        element.text = writable(str(note))


def _mark(segment: Element, made: Made, _: bool) -> None:
    segment.attrib.update({"state": "translated", "subState": _SUB_STATES[made]})


def _notes(unit: Element) -> Element:
    """They stand after other namespaces' elements, and before the rest."""
    if (notes := child(unit, "notes")) is None:
        notes = unit.makeelement(sibling_tag(unit, "notes"))
        next(unit.iterchildren(sibling_tag(unit, "*"))).addprevious(notes)
    return notes
