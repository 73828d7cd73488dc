"""OpenDocument texts, spreadsheets, presentations and drawings."""

from collections.abc import Iterator

import regex
from lxml import etree

from termwise.formats.content import ChooseLanguages, Content, Slot
from termwise.formats.layout import odf_styles, odf_text
from termwise.formats.layout.flow import Flow
from termwise.formats.layout.odf_text import OFFICE, TEXT
from termwise.formats.office.package import Package
from termwise.formats.office.runs import simple_slot
from termwise.formats.source import SourceFile
from termwise.formats.xmlstream import Element, local_name, text_of

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
_SLIDES = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}"
_FORM = "{urn:oasis:names:tc:opendocument:xmlns:form:1.0}"
_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
_FORMULA, _TYPE, _STRING = f"{_TABLE}formula", f"{OFFICE}value-type", f"{OFFICE}string-value"
_PLAIN_TEXTS = (
    *(f"{_SVG}title", f"{_SVG}desc", f"{_SLIDES}header-decl", f"{_SLIDES}footer-decl"),
    *(f"{TEXT}index-title-template", f"{TEXT}text-input", f"{TEXT}placeholder"),
)
_REFERENCES = (f"{TEXT}bookmark-ref", f"{TEXT}reference-ref", f"{TEXT}sequence-ref")
_QUOTING_REFERENCE = ("text", "caption", "category-and-value")
_INDEX_MARK = [f"{TEXT}{name}" for name in ("string-value", "key1", "key2")]
_ATTRIBUTES = {
    **{f"{_TABLE}{kind}-message": [f"{_TABLE}title"] for kind in ("help", "error")},
    **{f"{_FORM}{n}": [f"{_FORM}label"] for n in ("button", "checkbox", "radio", "fixed-text")},
    **{f"{TEXT}alphabetical-index-mark{end}": _INDEX_MARK for end in ("", "-start")},
}
_PROMPTS = ("title", "subtitle", "outline", "notes")
_SPACES = {
    "table": _TABLE[1:-1],
    "style": "urn:oasis:names:tc:opendocument:xmlns:style:1.0",
    "calc": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}
_COMPARED = etree.XPath(
    "//@table:formula | //@table:condition | //@table:expression | //@style:condition"
    " | //calc:condition/@calc:value",
    namespaces=_SPACES,
    smart_strings=False,
)
_NAMED = etree.XPath(
    "//@table:value | //@table:source-field-name", namespaces=_SPACES, smart_strings=False
)


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    package = Package(file)
    manifests = map(package.read, package.names(r"META-INF/manifest\.xml"))
    if any(b"encryption-data" in manifest for manifest in manifests):
        raise file.error("encrypted; save a copy without a password")
    if not package.names(r"content\.xml"):
        raise package.damaged()
    roots = package.parts(r"(content|styles)\.xml")
    roots += package.parts(r".+/(content|styles)\.xml")  # charts and other embedded documents
    if not roots[0].tag.startswith(OFFICE):
        raise file.error(f"not OpenDocument: it starts with <{local_name(roots[0])}>")
    pair = choose("", "")
    flows: list[Flow] = []
    slots = [slot for root in roots for slot in _slots(root, flows)]

    def render() -> bytes:
        if any(flow.is_changed for flow in flows):
            odf_styles.adapt(roots, pair)
            for root in roots:
                _forget_results(root)
        for flow in flows:
            if flow.is_changed and (cell := flow.holder.getparent()) is not None:
                cell.attrib.pop(_STRING, "")  # it would be shown in place of the text
            flow.write(odf_text.spelled)
        return package.data()

    return Content(pair, slots, render)


def _slots(root: Element, flows: list[Flow]) -> Iterator[Slot]:
    looks, needed, barred = odf_styles.looks(root), _needed_by_formulas(root), _barred(root)
    for element in root.iter(*_PARAGRAPHS, *_PLAIN_TEXTS, *_REFERENCES, *_ATTRIBUTES):
        if element in barred:
            continue
        if element.tag in _PARAGRAPHS:
            cell = element.getparent()
            cell = cell if cell is not None and cell.tag in _CELLS else None
            if cell is not None and (cell.get(_FORMULA) or cell.get(_TYPE, "string") != "string"):
                continue
            flow = Flow(element)
            for slot in flow.paragraph(list(odf_text.Reader(looks).leaves(element))):
                slot.is_locked = cell is not None and slot.source.text.casefold() in needed
                flows.append(flow)
                yield slot
        elif element.tag in _ATTRIBUTES:
            yield from (simple_slot(element, n) for n in _ATTRIBUTES[element.tag] if element.get(n))
        elif element.text and _is_prose(element):
            yield simple_slot(element)


def _is_prose(element: Element) -> bool:
    """A reference may also show a number, or "above", which the program works out."""
    shown = element.get(f"{TEXT}reference-format", "text")
    return not len(element) and shown in _QUOTING_REFERENCE


def _barred(root: Element) -> set[Element]:
    """Deleted text, the prompts of master slides, and the addresses of a chart's data."""
    frames = root.iterfind(f"{OFFICE}master-styles//{{*}}frame")
    holders = [
        *root.iter(f"{TEXT}tracked-changes", f"{_TABLE}tracked-changes"),
        *(frame for frame in frames if frame.get(f"{_SLIDES}class") in _PROMPTS),
        *(desc for chart in root.iter(f"{OFFICE}chart") for desc in chart.iter(f"{_SVG}desc")),
    ]
    return {element for holder in holders for element in holder.iter()}


def _needed_by_formulas(root: Element) -> set[str]:
    """Texts that formulas, lists of choices, filters and pivot tables look for."""
    if root.find(f"{OFFICE}body/{OFFICE}spreadsheet") is None:
        return set()
    quoted = (
        text.replace('""', '"')
        for formula in set(_values(_COMPARED(root)))
        for text in regex.findall(r'"((?:[^"]|"")*+)"', formula)
    )
    texts = (part for text in quoted for part in (text, text.lstrip("<>=")))
    return {text.casefold() for text in (*texts, *_values(_NAMED(root)))}


def _values(found: object) -> list[str]:
    return list(map(str, found)) if isinstance(found, list) else []


def _forget_results(root: Element) -> None:
    """A formula's stored text may quote a cell's source. Without one, it is worked out anew."""
    for sheets in root.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet"):
        for cell in sheets.iterfind(f".//{_CELLS[0]}[@{_FORMULA}]"):
            if cell.get(_TYPE) == "string" and "[" in cell.get(_FORMULA, "") and text_of(cell):
                for name in [str(n) for n in cell.attrib if str(n).endswith("}value-type")]:
                    del cell.attrib[name]
                cell.attrib.pop(_STRING, "")
                for paragraph in cell.findall(f"{TEXT}p"):
                    cell.remove(paragraph)
