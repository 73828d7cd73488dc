"""Units as TMX 1.4b."""

from collections.abc import Iterable, Iterator
from importlib import metadata

from lxml import etree

from termwise.formats.xmlstream import XML_LANG, Element, writable
from termwise.store.units import Unit
from termwise.text import tagged
from termwise.text.languages import Pair
from termwise.text.segment import Kind, Segment


def write(units: Iterable[Unit], languages: Pair) -> Iterator[bytes]:
    return write_each(((unit, languages) for unit in units), languages.source)


def write_each(units: Iterable[tuple[Unit, Pair]], source_language: str) -> Iterator[bytes]:
    """Each unit in its own languages."""
    header = etree.Element(
        "header",
        {"o-tmf": "Termwise", "segtype": "sentence", "adminlang": "en", "datatype": "plaintext"},
        creationtool="Termwise",
        creationtoolversion=metadata.version("termwise"),
        srclang=source_language,
    )
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
    yield etree.tostring(header) + b"\n<body>\n"
    for unit, languages in units:
        element = _described(unit)
        if languages.source != source_language:
            element.set("srclang", languages.source)
        source = tagged.parse(unit.source)
        sides = (source, tagged.parse_translation(unit.target, source))
        for language, segment in zip(languages, sides, strict=True):
            _fill(
                etree.SubElement(etree.SubElement(element, "tuv", {XML_LANG: language}), "seg"),
                segment,
            )
        yield etree.tostring(element, encoding="utf-8") + b"\n"
    yield b"</body>\n</tmx>\n"


def _described(unit: Unit) -> Element:
    """With the properties that Trados and memoQ write."""
    element = etree.Element("tu")
    if author := writable(unit.author) or "MT!" * unit.is_machine:
        element.attrib.update({"creationid": author, "changeid": author})
    if unit.date:
        date = unit.date[:19].replace("-", "").replace(":", "") + "Z"
        element.attrib.update({"creationdate": date, "changedate": date})
    properties = {
        "x-ConfirmationLevel": ["Draft" if unit.is_machine else "Translated"]
        if unit.author
        else [],
        "x-context": unit.context.keys,
        "x-context-pre": unit.context.before,
        "x-context-post": unit.context.after,
    }
    for name, values in properties.items():
        for value in values:
            etree.SubElement(element, "prop", type=name).text = writable(value)
    return element


def _fill(seg: Element, segment: Segment) -> None:
    for part in segment.parts:
        if isinstance(part, str):
            if len(seg):
                seg[-1].tail = writable(part)
            else:
                seg.text = writable(part)
            continue
        number = str(part.id if part.id > 0 else 1000 - part.id)  # a code that the source lacks
        if part.id in segment.pair_ids:
            opening = part.kind is Kind.OPEN
            name, attributes = (
                ("bpt", {"i": number, "x": number}) if opening else ("ept", {"i": number})
            )
        elif part.kind is Kind.STANDALONE:
            name, attributes = "ph", {"x": number}
        else:
            name, attributes = (
                "it",
                {"pos": "begin" if part.kind is Kind.OPEN else "end", "x": number},
            )
        etree.SubElement(seg, name, attributes).text = writable(part.markup)
