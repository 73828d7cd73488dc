"""Mined pairs as a termbase for the translator to review: TBX-Basic or a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence

import openpyxl
from lxml import etree
from lxml.builder import E

from termwise.formats.xmlstream import XML_LANG, writable
from termwise.languages import Pair
from termwise.mining.induction import MinedPair


def _tbx(pairs: Sequence[MinedPair], languages: Pair) -> bytes:
    def entry(number: int, pair: MinedPair) -> object:
        sides = zip(languages, (pair.source, pair.target), pair.example, strict=True)
        return E.termEntry(
            {"id": f"c{number}"},
            E.note(f"score {pair.score:.2f}, count {pair.count}"),
            *(
                E.langSet(
                    {XML_LANG: language},
                    E.tig(E.term(term), E.descrip({"type": "context"}, writable(example))),
                )
                for language, term, example in sides
            ),
        )

    root = E.martif(
        {"type": "TBX-Basic", XML_LANG: "en"},
        E.martifHeader(
            E.fileDesc(E.sourceDesc(E.p("Mined from a translation memory; not yet reviewed."))),
            E.encodingDesc(E.p({"type": "XCSURI"}, "TBXBasicXCSV02.xcs")),
        ),
        E.text(E.body(*(entry(number, pair) for number, pair in enumerate(pairs, start=1)))),
    )
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _rows(pairs: Sequence[MinedPair], languages: Pair) -> Iterator[list[str | float]]:
    yield [*languages, "status", "score", "count", "source example", "target example"]
    for pair in pairs:
        examples = map(writable, pair.example)
        yield [pair.source, pair.target, "", round(pair.score, 2), pair.count, *examples]


def _csv(pairs: Sequence[MinedPair], languages: Pair) -> bytes:
    def as_text(cell: str | float) -> str | float:
        return f"'{cell}" if str(cell).startswith(("=", "+", "-", "@")) else cell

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
