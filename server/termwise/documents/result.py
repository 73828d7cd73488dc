"""What a caller gets for a document."""

from dataclasses import dataclass
from typing import NamedTuple

from termwise.formats.memories import tmx_writer
from termwise.store.units import Unit
from termwise.text.languages import Pair
from termwise.translation.result import Translation


class Row(NamedTuple):
    label: str
    """The unit's id or line, in the formats that have one."""
    translation: Translation


class Progress(NamedTuple):
    done: int
    total: int
    """Distinct segments. It grows if some are redone for a term's consistency."""
    languages: Pair


@dataclass(frozen=True)
class TranslatedDocument:
    languages: Pair
    data: bytes
    """The translated file."""
    rows: list[Row]
    kept: int
    """Segments left alone: translated already, or locked."""

    @property
    def flawed(self) -> int:
        return sum(bool(row.translation.findings) for row in self.rows)


def as_tmx(rows: list[Row], languages: Pair) -> bytes:
    """Marked as machine-made, so that no tool takes it for a person's work."""
    done = (row.translation for row in rows if row.translation.origin.kind != "source")
    units = dict.fromkeys(Unit(t.source, t.target, is_machine=True) for t in done if t.target)
    return b"".join(tmx_writer.write(units, languages))
