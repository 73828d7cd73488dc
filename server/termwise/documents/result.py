"""What a caller gets for a document."""

from dataclasses import dataclass
from typing import NamedTuple

from termwise.formats.content import MAKER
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
    done = (row.translation for row in rows if row.translation.origin.kind != "source")
    units = dict.fromkeys(_unit(translation) for translation in done if translation.target)
    return b"".join(tmx_writer.write(units, languages))


def _unit(translation: Translation) -> Unit:
    """Only an exact match is a person's work. An adapted one is a draft by Termwise."""
    texts, origin = (translation.source, translation.target), translation.origin
    if origin.kind == "memory":
        return Unit(*texts, False, origin.date, origin.author, origin.context)
    return Unit(*texts, is_machine=True, author=MAKER if origin.is_match else "")
