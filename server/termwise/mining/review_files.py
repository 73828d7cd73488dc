"""Mined pairs as a termbase for the translator to review: TBX-Basic or a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence

import openpyxl

from termwise.formats.terms import tbx_writer
from termwise.formats.xmlstream import writable
from termwise.mining.induction import MinedPair
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair


def _tbx(pairs: Sequence[MinedPair], languages: Pair) -> bytes:
    def entry(pair: MinedPair) -> tbx_writer.Entry:
        note = f"score {pair.score:.2f}, count {pair.count}"
        return tbx_writer.Entry([_term_pair(pair)], note, pair.example)

    return tbx_writer.write(map(entry, pairs), languages, "Mined by Termwise; not yet reviewed.")


def _term_pair(pair: MinedPair) -> TermPair:
    """A guess is only a hint. Its example from the corpus serves as its definition."""
    if pair.is_guess:
        return TermPair(pair.source, pair.target, Status.HINT, "", pair.example[1], pair.score)
    return TermPair(pair.source, pair.target)


def _rows(pairs: Sequence[MinedPair], languages: Pair) -> Iterator[list[str | float]]:
    evidence = ["definition"] * any(pair.is_guess for pair in pairs)
    yield [*languages, "status", "score", "count", "source example", "target example", *evidence]
    for pair in pairs:
        examples = list(map(writable, pair.example))
        status = Status.HINT.value * pair.is_guess
        examples = [*examples, *(writable(_term_pair(pair).definition) for _ in evidence)]
        yield [pair.source, pair.target, status, round(pair.score, 2), pair.count, *examples]


def _csv(pairs: Sequence[MinedPair], languages: Pair) -> bytes:
    def as_text(cell: str | float) -> str | float:
        return f"'{cell}" if str(cell).lstrip().startswith(("=", "+", "-", "@")) else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in _rows(pairs, languages))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a code page


def _xlsx(pairs: Sequence[MinedPair], languages: Pair) -> bytes:
    book, data = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in _rows(pairs, languages):
        sheet.append(row)
    for cell in (cell for cells in sheet.iter_rows() for cell in cells):
        if isinstance(cell.value, str):
            cell.data_type = "s"  # never a formula
    for column, width in zip("ABFG", (32, 32, 70, 70), strict=True):
        sheet.column_dimensions[column].width = width
    sheet.freeze_panes = "A2"
    book.save(data)
    return data.getvalue()


WRITERS: dict[str, Callable[[Sequence[MinedPair], Pair], bytes]] = {
    ".tbx": _tbx,
    ".xlsx": _xlsx,
    ".csv": _csv,
}
