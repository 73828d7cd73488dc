"""Glossaries in Excel workbooks."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence

import openpyxl

from termwise.formats.office.package import Package
from termwise.formats.source import SourceFile
from termwise.formats.terms import table
from termwise.text.concept import Concept
from termwise.text.languages import Pair

# openpyxl has no error class of its own for a damaged workbook.
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, SyntaxError, OSError)
_ROWS, _COLUMNS = 1 << 20, 256


def read(file: SourceFile, pair: Pair) -> Iterator[Concept]:
    """Every visible sheet. If some have a header, those without are notes and are left out."""
    sheets = _visible_sheets(file)
    for rows in [rows for rows in sheets if table.has_header(rows, pair)] or sheets:
        yield from table.read(rows, pair)


def _visible_sheets(file: SourceFile) -> list[list[table.Row]]:
    Package(file)  # refuses what is encrypted or unpacks to too much
    sheets = []
    with file.open() as stream, warnings.catch_warnings(action="ignore"):
        try:
            for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # often stated wrongly
                    rows = sheet.iter_rows(max_row=_ROWS, max_col=_COLUMNS, values_only=True)
                    sheets.append([_texts(row) for row in rows if row.count(None) < len(row)])
        except _DAMAGE:
            raise file.error("not an .xlsx workbook, or damaged or encrypted") from None
    return sheets


def _texts(row: Sequence[object]) -> table.Row:
    end = max(number for number, cell in enumerate(row, start=1) if cell is not None)
    return ["" if cell is None else str(cell) for cell in row[:end]]
