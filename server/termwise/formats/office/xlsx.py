"""Excel: text cells, comments, shapes, and page headers. Formulas are never changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import regex

from termwise.formats.content import ChooseLanguages, Content, Note, Slot
from termwise.formats.markup.splice import Hole, Token, text_token
from termwise.formats.office import drawing
from termwise.formats.office.package import Package
from termwise.formats.office.runs import (
    Item,
    Paragraph,
    Run,
    content_of,
    look,
    run_with_spaces,
    simple_slot,
)
from termwise.formats.source import SourceFile
from termwise.formats.xml_file import child
from termwise.formats.xmlstream import Element, local_name, writable
from termwise.text.segment import Kind, Segment

_FORMULAS = ("f", "formula", "formula1", "definedName", "calculatedColumnFormula")
_PAGE_LINES = [f"{{*}}{n}{line}" for n in ("odd", "even", "first") for line in ("Header", "Footer")]
_PAGE_CODE = regex.compile(r'&&(*SKIP)(*F)|(&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|[^&]))')
_MESSAGES = ("prompt", "promptTitle", "error", "errorTitle")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    package = Package(file)
    if not (book := package.parts(r"xl/workbook\.xml")):
        raise package.damaged()
    languages = choose("", "")
    sheets = package.parts(r"xl/worksheets/[^/]+\.xml")
    tables = package.parts(r"xl/tables/[^/]+\.xml")
    holders = [*package.parts(r"xl/(sharedStrings|comments\d*|comments/[^/]+)\.xml"), *sheets]
    needed, columns = _needed_by_formulas([*book, *sheets, *tables]), _Columns(tables)
    slots = []
    for cell in (c for root in holders for c in root.iter("{*}si", "{*}is", "{*}text")):
        paragraph = Paragraph(cell, list(_items(cell)), run_with_spaces)
        slot = Slot(paragraph.source, partial(_fill, cell, paragraph, columns))
        slots.append(replace(slot, is_locked=paragraph.source.text.casefold() in needed))
    for sheet in sheets:
        slots += map(_page_line, sheet.iter(*_PAGE_LINES))
        for rule in sheet.iter("{*}dataValidation"):
            slots += (simple_slot(rule, name) for name in _MESSAGES if rule.get(name))
    for root in package.parts(f"xl/{drawing.SHARED_PARTS}"):
        slots += drawing.slots(root, languages)
    return Content(languages, slots, package.data)


def _needed_by_formulas(roots: Sequence[Element]) -> set[str]:
    """Texts that formulas compare with, or name columns by. Translated, they would change sums."""
    tags = [f"{{*}}{name}" for name in _FORMULAS]
    formulas = {formula.text or "" for root in roots for formula in root.iter(*tags)}
    found = (regex.findall(r'(?|"([^"]*)"|\[@?([^\[\]]*)\])', formula) for formula in formulas)
    return {
        part.casefold() for texts in found for text in texts for part in (text, *text.split(","))
    }


class _Columns:
    """Excel calls a file damaged unless a table's column names are unique and match its cells."""

    def __init__(self, tables: Sequence[Element]) -> None:
        self._named: dict[str, list[tuple[Element, str]]] = {}
        for column in (column for table in tables for column in table.iter("{*}tableColumn")):
            for attribute in ("name", "totalsRowLabel"):
                if name := column.get(attribute):
                    self._named.setdefault(name.replace("_x000a_", "\n"), []).append(
                        (column, attribute)
                    )

    def rename(self, old: str, new: str) -> bool:
        """False if the cell has to keep its text."""
        for column, _ in self._named.get(old, ()):
            others = (*column.itersiblings(), *column.itersiblings(preceding=True))
            if new.casefold() in (other.get("name", "").casefold() for other in others):
                return False
        for column, attribute in self._named.get(old, ()):
            column.set(attribute, writable(new).replace("\n", "_x000a_"))
        return True


def _items(cell: Element) -> Iterator[Item]:
    """Without the phonetic guides, which spell the source."""
    for part in content_of(cell):
        if local_name(part) == "t":
            yield Run(part.text or "", None, ())
        elif local_name(part) == "r":
            properties = child(part, "rPr")
            yield Run(part.findtext("{*}t") or "", properties, look(properties))


def _fill(
    cell: Element, paragraph: Paragraph, columns: _Columns, target: Segment, notes: Sequence[Note]
) -> None:
    if columns.rename(paragraph.source.text, target.text):
        paragraph.fill(target, notes)
        if len(runs := content_of(cell)) == 1 and len(runs[0]) == 1:
            cell.replace(runs[0], runs[0][0])


def _page_line(element: Element) -> Slot:
    hole = Hole(
        [
            Token((part,), Kind.STANDALONE) if n % 2 else text_token(part, part.replace("&&", "&"))
            for n, part in enumerate(_PAGE_CODE.split(element.text or ""))
        ],
        lambda text: text.replace("&", "&&"),
    )

    def fill(target: Segment, notes: Sequence[Note]) -> None:
        hole.fill(target, notes)
        element.text = writable(str(hole))

    return Slot(hole.source, fill)
