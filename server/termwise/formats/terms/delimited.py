"""CSV, TSV and OmegaT's tab-separated glossaries."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import regex

from termwise.formats.source import SourceFile
from termwise.formats.terms import table
from termwise.text.concept import Concept
from termwise.text.languages import Pair

# OmegaT's comment lines and Excel's "sep=;". Blanked, so that line numbers stay right.
_NOT_DATA = regex.compile(r"^#[^\t,;\n]*$|^# [^\t\n]*-\*-.*$|\Asep=.\r?$", regex.M)


def read(file: SourceFile, pair: Pair) -> Iterator[Concept]:
    if not (text := file.text()):
        raise file.error("the file is empty")
    text = _NOT_DATA.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    delimiter = max("\t;,", key=lambda candidate: _regular_rows(text, candidate))
    if file.suffix != ".csv" and "\t" in text:
        delimiter = "\t"
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        if delimiter != "\t":
            raise file.error(f"malformed CSV, check its quotes: {error}", reader.line_num) from None
        rows = [line.split("\t") for line in text.split("\n")]  # OmegaT does not quote
    if any(map(any, rows)) and all(len(row) < 2 for row in rows):
        raise file.error("a glossary needs two columns, parted by tabs, commas or semicolons")
    return table.read(rows, pair)


def _regular_rows(text: str, delimiter: str) -> int:
    """How many of the first rows this delimiter cuts into the same number of cells."""
    rows = islice(csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter), 200)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
