"""Glossaries in Excel workbooks."""

import datetime
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import openpyxl
import regex
from openpyxl.utils import column_index_from_string

from termwise.formats.office.package import Package
from termwise.formats.source import SourceFile
from termwise.formats.terms import columns, headerless, table
from termwise.formats.terms.layout import Row, StruckOut, Unusable
from termwise.formats.terms.reading import Reading
from termwise.text.concept import Concept

# openpyxl has no error class of its own for a damaged workbook.
_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, OSError)
_ROWS, _COLUMNS = 1 << 20, 256
_MERGED = regex.compile(rb"""mergeCell ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")


def read(reading: Reading) -> Iterator[Concept]:
    """Every visible sheet. If some have a header, those without are notes and are left out."""
    sheets = _sheets(reading.file)
    layouts = {}
    for name, rows in sheets.items():
        reading.sheet = name if len(sheets) > 1 else ""
        layouts[name] = columns.layout(rows, reading) if rows else None
    for name, rows in sheets.items():
        reading.sheet = name if len(sheets) > 1 else ""
        if rows is None:
            reading.say("Left out, as it is hidden")
        elif layout := layouts[name]:
            yield from table.concepts(layout, rows, reading)
        elif any(layouts.values()):
            reading.say("Left out, as it has no header that names the languages")
        else:
            yield from table.concepts(headerless.layout(rows, reading), rows, reading)


def _sheets(file: SourceFile) -> dict[str, list[Row] | None]:
    """Those that are not empty. A hidden one is None."""
    Package(file)  # refuses what is encrypted or unpacks to too much
    with file.open() as stream, warnings.catch_warnings(action="ignore"):
        try:
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            sheets = {
                sheet.title: _rows(sheet) if sheet.sheet_state == "visible" else None
                for sheet in book.worksheets
            }
        except _DAMAGE:
            raise file.error("not an .xlsx workbook, or damaged or encrypted") from None
    return {name: rows for name, rows in sheets.items() if rows != []}


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # often stated wrongly
    rows = {}
    for number, cells in enumerate(sheet.iter_rows(max_row=_ROWS), start=1):
        texts = [_text(cell) for cell in cells[:_COLUMNS]]
        while texts and not texts[-1].strip():
            texts.pop()
        if texts:
            rows[number] = Row(number, texts)
    _fill_merged(sheet, rows)
    return list(rows.values())


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.font.strike:
        return StruckOut(value)
    return Unusable(value) if isinstance(value, bool | datetime.date) else str(value)


def _fill_merged(sheet: Any, rows: dict[int, Row]) -> None:
    """A term that is merged over several rows belongs to each of them."""
    with sheet._get_source() as source:  # noqa: SLF001  (streaming omits merged cells)
        merged = _MERGED.findall(source.read())
    last = max(rows, default=0)
    for letters, top, bottom in merged:
        index = column_index_from_string(letters.decode()) - 1
        if int(top) in rows and (text := rows[int(top)].raw(index)):
            for number in range(int(top) + 1, min(int(bottom), last) + 1):
                if number in rows:
                    cells = rows[number].cells
                    cells += [""] * (index + 1 - len(cells))
                    cells[index] = text
