"""DrawingML: the text of slides, and of shapes, charts and diagrams in any Office file."""

from collections.abc import Iterator
from functools import partial

from termwise.formats.content import Slot
from termwise.formats.office.runs import (
    Item,
    Opaque,
    Paragraph,
    Run,
    content_of,
    look,
    paragraph_slots,
    plain_run,
    simple_slot,
)
from termwise.formats.xml_file import child, properties_of
from termwise.formats.xmlstream import Element, local_name
from termwise.text import languages

SHARED_PARTS = r"(charts/chart|diagrams/data|diagrams/drawing|drawings/drawing)[^/]*\.xml"


def slots(root: Element, pair: languages.Pair) -> list[Slot]:
    make_run = partial(_run, languages.with_region(pair.target))
    paragraphs = (
        Paragraph(element, list(_items(element)), make_run)
        for element in root.iter("{*}p")
        if "drawingml" in element.tag
    )
    found = paragraph_slots(paragraphs, pair, _turn)
    for element in root.iter("{*}docPr", "{*}cNvPr"):  # an image's description
        found += (simple_slot(element, name) for name in ("descr", "title") if element.get(name))
    found += (
        simple_slot(mark, "string") for mark in root.iter("{*}textpath") if mark.get("string")
    )
    for cache in root.iter("{*}strCache", "{*}multiLvlStrCache"):  # a chart's labels
        found += map(simple_slot, cache.iter("{*}v"))
    return found


def _items(paragraph: Element) -> Iterator[Item]:
    for part in content_of(paragraph):
        if local_name(part) == "r" and (text := child(part, "t")) is not None:
            properties = child(part, "rPr")
            yield Run(text.text or "", properties, look(properties))
        else:
            yield Opaque(part)


def _turn(paragraph: Element, is_right_to_left: bool) -> None:
    properties_of(paragraph, "pPr").set("rtl", str(int(is_right_to_left)))


def _run(language: str, paragraph: Element, text: str, properties: Element | None) -> Element:
    run = plain_run(paragraph, text, properties)
    if properties is not None:
        run[0].set("lang", language)
        run[0].attrib.pop("err", "")
    return run
