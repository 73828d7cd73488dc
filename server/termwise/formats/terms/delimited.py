"""CSV, TSV and OmegaT's tab-separated glossaries."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import regex

from termwise.formats.terms import table
from termwise.formats.terms.evidence import votes
from termwise.formats.terms.layout import Row
from termwise.formats.terms.reading import Reading, quoted
from termwise.text.concept import Concept

# OmegaT's comment lines. Blanked, so that row numbers stay right.
_COMMENT = regex.compile(r"^#[^\t,;\n]*$|^# [^\t\n]*-\*-.*$", regex.M)
_STATED_DELIMITER = regex.compile(r"\"?sep=([^\"\n])\"?[,;\t]*(?:\n|$)")
_SAMPLE = 100_000


def read(reading: Reading) -> Iterator[Concept]:
    file = reading.file
    if not (text := file.text()):
        raise file.error("the file is empty")
    text = _COMMENT.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if stated := _STATED_DELIMITER.match(text):
        delimiter, text = stated[1], text[stated.end() :]
    elif file.suffix != ".csv" and "\t" in text:
        delimiter = "\t"
    else:
        delimiter = _delimiter(text[:_SAMPLE], reading)
    records = enumerate(_records(text, delimiter, reading, bool(stated)), start=1)
    rows = [Row(number, cells) for number, cells in records if any(map(str.strip, cells))]
    if rows and all(len(row.cells) < 2 for row in rows):
        raise file.error("a glossary needs two columns, parted by tabs, commas or semicolons")
    return table.read(rows, reading)


def _delimiter(text: str, reading: Reading) -> str:
    counts = {candidate: _regular_rows(text, candidate) for candidate in "\t;,"}
    best = max(counts, key=counts.__getitem__)
    if best != ";" or counts[","] < counts[";"]:
        return best
    # Both cut the rows evenly. Inside a cell, people put a space after them.
    commas, semicolons = (len(regex.findall(p, text)) for p in (r"(?<!\d),\S|,[^\d\s]", r";\S"))
    if not commas or not semicolons:
        return "," if commas else ";"
    lines = [line for line in text.split("\n")[:200] if "," in line and ";" in line]
    if any(quote in text for quote in ('";', ';"', '",', ',"')) or not lines:
        return (
            ","
            if text.count('",') + text.count(',"') > text.count('";') + text.count(';"')
            else ";"
        )
    # In "valve,Ventil;Klappe", the second word is in the language of the third.
    pieces = [regex.split("[,;]", line) for line in lines]
    first, second = (votes((one[n] for one in pieces), reading.pair) for n in (0, 1))
    openings = {regex.sub("[^,;]", "", line)[0] for line in lines}
    if len(first) == len(second) == len(openings) == 1:
        opening = openings.pop()
        return opening if first.keys() != second.keys() else ",;".replace(opening, "")
    raise reading.file.error(
        f"it is unclear whether commas or semicolons part the columns in {quoted(lines[0])}; "
        "add a header that names the languages, or save the file as .xlsx"
    )


def _regular_rows(text: str, delimiter: str) -> int:
    """How many of the first rows this delimiter cuts into the same number of cells."""
    rows = islice(csv.reader(io.StringIO(text), delimiter=delimiter), 200)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _records(text: str, delimiter: str, reading: Reading, is_stated: bool) -> Iterator[list[str]]:
    """A line whose quotes quote nothing, as in OmegaT or with inches, is cut as it stands."""
    lines, start = io.StringIO(text).readlines(), 0
    while start < len(lines):
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        first = start
        try:
            for cells in reader:
                end = first + reader.line_num
                if end - start > 1 and _swallows_rows(cells, lines[start:end], delimiter):
                    break
                yield cells
                start = end
            else:
                return
        except csv.Error as error:
            if delimiter != "\t":
                cause = f"malformed CSV, check its quotes: {error}"
                raise reading.file.error(cause, start + 1 + is_stated) from None
        yield lines[start].rstrip("\n").split(delimiter)
        start += 1


def _swallows_rows(cells: list[str], lines: list[str], delimiter: str) -> bool:
    """Whether a cell runs from a stray quote to an inch mark some rows further down."""
    long = [cell for cell in cells if "\n" in cell and delimiter in cell]
    widths = {line.count(delimiter) for line in lines if line.strip()}
    if delimiter == "\t":
        return (bool(long) and min(widths) > 0) or any(cell[-1].isnumeric() for cell in long)
    is_tight = all(
        regex.search(rf"{regex.escape(delimiter)}\S", line) for line in lines if line.strip()
    )
    return is_tight and any(cell[-1].isnumeric() or cell[0] == "\n" for cell in long)
