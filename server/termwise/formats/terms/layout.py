"""A table's rows, and what its columns were found to be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from string import ascii_uppercase
from typing import NamedTuple

from termwise.formats.terms.fields import Meaning, Role
from termwise.formats.terms.reading import quoted
from termwise.formats.terms.vocabulary import clean
from termwise.text.concept import Status
from termwise.text.languages import english_name

_SAMPLE = 200
_ROLES = {
    Role.STATUS: "the status",
    Role.FLAGS: "the status",
    Role.TICK: "the status, as yes or no",
    Role.COMMENT: "comments",
    Role.DEFINITION: "definitions",
    Role.PART_OF_SPEECH: "parts of speech",
    Role.SCORE: "scores",
}


class Unusable(str):
    """A cell that a spreadsheet shows, but that is no term."""

    __slots__ = ()
    why = "Excel has turned the cell into a date or a truth value; format it as text"


class StruckOut(Unusable):
    __slots__ = ()
    why = "the cell is struck out"


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]

    def raw(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def cell(self, index: int) -> str:
        return clean(self.cells[index]) if index < len(self.cells) else ""


def sample(rows: Sequence[Row], index: int) -> list[str]:
    """The first filled cells of a column, however far down they are."""
    filled = (row.cell(index) for row in rows if index < len(row.cells) and row.cells[index])
    return list(islice(filter(None, filled), _SAMPLE))


def letter(index: int) -> str:
    return (letter(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


@dataclass(eq=False)
class TermColumn:
    index: int
    language: str
    status: Status | None = None
    """Of every term in it."""
    is_extra: bool = False
    """It lists synonyms or forbidden words beside the term."""
    language_index: int | None = None
    """The column that gives the language row by row."""
    fields: list[tuple[Meaning, int]] = field(default_factory=list)


@dataclass
class Layout:
    columns: list[TermColumn]
    body: Sequence[Row]
    header: Row | None = None
    concept_index: int | None = None
    """Rows that have the same value in this column belong together."""
    has_wildcards: bool = False
    """memoQ's `|` and `*` say where a word's ending starts."""
    is_mined: bool = False
    """Its terms are as they stood in a text, without marks."""

    def name(self, index: int) -> str:
        title = self.header.cell(index) if self.header else ""
        return f"{letter(index)} ({quoted(title)})" if title else letter(index)

    def describe(self) -> Iterator[str]:
        uses: dict[int, str] = {}
        for column in self.columns:
            status = f"{column.status} " if column.status else ""
            if column.language_index is None:
                uses[column.index] = f"holds the {status}{english_name(column.language)} terms"
            else:
                uses[column.index] = f"holds {status}terms"
                uses[column.language_index] = f"gives the language of column {letter(column.index)}"
        for meaning, index in dict.fromkeys(f for column in self.columns for f in column.fields):
            owners = [letter(c.index) for c in self.columns if (meaning, index) in c.fields]
            whose = f", for column {' and '.join(owners)}" * (len(owners) < len(self.columns))
            uses.setdefault(index, f"gives {_ROLES[meaning.role]}{whose}")
        yield from (f"Column {self.name(index)} {use}" for index, use in sorted(uses.items()))
        width = max((len(row.cells) for row in self.body), default=0)
        others = (i for i in range(width) if i not in uses and i != self.concept_index)
        unused = [self.name(i) for i in islice(others, 100) if sample(self.body[:5000], i)]
        if unused:
            yield f"Not used: column {', '.join(unused)}"
