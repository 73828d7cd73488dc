"""The XLIFF 1.2 that takes a document to a CAT tool, and what comes back in it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lxml import etree

from termwise.formats.content import MAKER, Limit, Slot
from termwise.formats.source import SourceFile
from termwise.formats.xml_file import XML_SPACE, XmlFile, child, inherited
from termwise.formats.xmlstream import Element, local_name, text_of, writable
from termwise.text.languages import Pair
from termwise.text.segment import Code, Kind, Part, Segment

_NS = "urn:oasis:names:tc:xliff:document:1.2"
_TOOL = "termwise-extract"
_DIGEST = "sha256:"
_KEY, _CONTEXT, _COUNT = (f"x-termwise-{name}" for name in ("key", "context", "count"))
_KINDS = {"bpt": Kind.OPEN, "bx": Kind.OPEN, "ept": Kind.CLOSE, "ex": Kind.CLOSE}
_CONTROL = re.compile(r"([\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff])")
_CONTROL_ID = re.compile(r"u([0-9a-f]{4})n\d+")
UNTOUCHED = "needs-translation"


class Sent(NamedTuple):
    source: Segment
    """Well nested. A code's id is its id in the XLIFF."""
    slot: Slot
    limit: Limit | None


class Returned(NamedTuple):
    source: Segment
    target: Segment | None
    """None if it is not translated, or only in part. A code that we did not send has the id 0."""


class Extract(NamedTuple):
    original: str
    sha256: str
    """Empty if a tool has dropped it."""
    languages: Pair
    units: dict[str, Returned]


def write(units: Iterable[Sent], languages: Pair, original: str, sha256: str) -> bytes:
    """Units are numbered from 1. Each target is a copy of its source, which OmegaT 3 needs."""
    root = etree.Element(f"{{{_NS}}}xliff", version="1.2", nsmap={None: _NS})  # type: ignore[dict-item]
    part = _add(root, "file", original=original, datatype="x-termwise", tool_id=_TOOL)
    part.set("source-language", languages.source)
    part.set("target-language", languages.target)
    part.set("build-num", _DIGEST + sha256)
    _add(_add(part, "header"), "tool", tool_id=_TOOL, tool_name=MAKER)
    body = _add(part, "body")
    for number, (source, slot, limit) in enumerate(units, start=1):
        unit = _add(body, "trans-unit", id=str(number))
        unit.set(XML_SPACE, "preserve")
        if limit:
            unit.set("maxwidth", str(limit.most))
            unit.set("size-unit", "byte" if limit.unit == "bytes" else "char")
        _write_inline(source, _add(unit, "source"))
        _write_inline(source, _add(unit, "target", state=UNTOUCHED))
        _describe(unit, slot)
        unit.tail = body.text = "\n"
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _add(parent: Element, name: str, text: str = "", **attributes: str) -> Element:
    named = {key.replace("_", "-"): writable(value) for key, value in attributes.items()}
    element = etree.SubElement(parent, f"{{{_NS}}}{name}", named)
    element.text = writable(text) or None
    return element


def _describe(unit: Element, slot: Slot) -> None:
    """Notes for the translator, and the same as data for `described`."""
    counts = slot.counts
    if slot.keys:
        unit.set("resname", writable(slot.keys[0]))
    facts = [(_KEY, key) for key in slot.keys[1:]] + [(_CONTEXT, slot.context)] * bool(slot.context)
    facts += [(_COUNT, f"{number} {placeholder}") for placeholder, number in counts]
    if facts:
        group = _add(unit, "context-group")
        for kind, text in facts:
            _add(group, "context", text, context_type=kind)
    forms = (f"Use the plural form for {placeholder} = {number}." for placeholder, number in counts)
    for note in filter(None, (slot.context, *forms)):
        _add(unit, "note", note)


def _write_inline(segment: Segment, into: Element) -> None:
    """A character that XML cannot hold becomes a tag."""
    parents, controls = [into], 0
    for part in segment.parts:
        parent = parents[-1]
        if isinstance(part, str):
            text, *rest = _CONTROL.split(part)
            if len(parent):
                parent[-1].tail = writable(text)
            else:
                parent.text = writable(text)
            for sign, after in zip(rest[::2], rest[1::2], strict=True):
                controls += 1
                _add(parent, "x", id=f"u{ord(sign):04x}n{controls}").tail = writable(after)
        elif part.kind is Kind.CLOSE:
            parents.pop()
        elif part.kind is Kind.OPEN:
            parents.append(_add(parent, "g", id=str(part.id)))
        else:
            _add(parent, "x", id=str(part.id))


def is_extracted(part: Element) -> bool:
    return part.get("tool-id") == _TOOL or part.get("datatype") == "x-termwise"


def described(slot: Slot, unit: Element) -> Slot:
    """A slot of an extract, with what its document knew of the place."""
    facts = [(c.get("context-type"), c.text or "") for c in unit.iter("{*}context")]
    for kind, text in facts:
        if kind == _CONTEXT:
            slot = replace(slot, context=text)
        elif kind == _COUNT:
            number, _, placeholder = text.partition(" ")
            slot = replace(slot, counts=(*slot.counts, (placeholder, number)))
    return slot


def read(file: SourceFile) -> Extract:
    is_xliff = file.suffix in (".xlf", ".xliff", ".xml")
    parts = list(XmlFile(file, file.data()).root.iterchildren("{*}file")) if is_xliff else []
    if len(parts) != 1 or not is_extracted(part := parts[0]):
        raise file.error("it is not an XLIFF file that `termwise extract` wrote")
    units: dict[str, Returned] = {}
    for unit in part.iter("{*}trans-unit"):
        if (id_ := unit.get("id", "")) in units:
            raise file.error(f"two units have the id {id_!r}", unit.sourceline)  # type: ignore[arg-type]
        source = _segment(child(unit, "source"))
        units[id_] = Returned(source, _target(unit, source))
    languages = Pair(part.get("source-language", ""), part.get("target-language", ""))
    digest = part.get("build-num", "").partition(_DIGEST)[2]
    return Extract(part.get("original", ""), digest, languages, units)


def _target(unit: Element, source: Segment) -> Segment | None:
    if (element := child(unit, "target")) is None:
        return None
    target = _segment(element)
    is_copy = inherited(element, "state") in ("new", UNTOUCHED) and is_same(source, target)
    # A tool may split a unit into segments, of which the translator has left one out.
    is_partial = bool(_segments(element)) and _segments(child(unit, "seg-source")) - _segments(
        element
    )
    return None if is_copy or is_partial or not target.text.strip() else target


def _segments(element: Element | None) -> set[str | None]:
    marks = () if element is None else element.iter("{*}mrk")
    return {m.get("mid") for m in marks if m.get("mtype") == "seg" and text_of(m).strip()}


def is_same(one: Segment, other: Segment) -> bool:
    """But for spaces, which tools change."""

    def words(segment: Segment) -> Sequence[object]:
        parts = (p.split() if isinstance(p, str) else [(p.kind, p.id)] for p in segment.parts)
        return [word for own in parts for word in own]

    return words(one) == words(other)


def _segment(element: Element | None) -> Segment:
    return Segment() if element is None else Segment.of(*_parts(element))


def _parts(element: Element) -> Iterator[Part]:
    yield element.text or ""
    for inner in element:
        name = local_name(inner) if isinstance(inner.tag, str) else ""
        link = inner.get("rid") or inner.get("id") or ""
        id_ = int(link) if link.isdecimal() and len(link) < 10 else 0
        if name == "g":
            yield from (Code(Kind.OPEN, id_), *_parts(inner), Code(Kind.CLOSE, id_))
        elif name == "mrk":
            yield from () if inner.get("mtype") == "x-sdl-deleted" else _parts(inner)
        elif (control := _CONTROL_ID.fullmatch(link)) and _CONTROL.match(
            sign := chr(int(control[1], 16))
        ):
            yield sign
        elif name:
            yield Code(_KINDS.get(name, Kind.STANDALONE), id_)
        yield inner.tail or ""
