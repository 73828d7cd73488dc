"""One memory in one language pair: its units and their index."""

import hashlib
import logging
import shutil
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from termwise.base.disk import built
from termwise.base.errors import EngineError
from termwise.formats.memories import memories
from termwise.formats.source import SourceFile
from termwise.formats.terms.reading import Reading
from termwise.memory import index, numbers
from termwise.memory.index import Index
from termwise.store.units import Key, Match, Unit, Units
from termwise.text import tagged
from termwise.text.languages import Pair
from termwise.text.segment import Segment
from termwise.text.words import NUMBER

UNITS_FILE = "units.sqlite3"
_CANDIDATES = 40
# Candidates and words that find a unit which is three quarters alike, in half the time.
_FOR_CLOSE_UNITS = (20, 12)
_VERSION = 2
"""Part of the folder's name: a file is imported again when more is read from it."""


def plain(text: str | Segment) -> str:
    """Without tags, and with single spaces."""
    flat = (
        text.flat if isinstance(text, Segment) else tagged.parse(text).flat if "<" in text else text
    )
    return " ".join(unicodedata.normalize("NFC", flat).split())


def without_numbers(text: str | Segment) -> str:
    return NUMBER.sub("0", plain(text))


def _key(source: str | Segment) -> Key:
    digest = hashlib.blake2b(without_numbers(source).encode(), digest_size=8).digest()
    return Key(int.from_bytes(digest, signed=True), " ".join(numbers.in_text(plain(source))))


class Memory:
    def __init__(self, folder: Path | None, words: Index) -> None:
        self.folder = folder
        self.units = Units(folder and folder / UNITS_FILE)
        self._index = words

    @property
    def is_deleted(self) -> bool:
        return self.units.is_deleted

    def release(self) -> None:
        self._index.release()

    def same_but_for_numbers(self, source: Segment, other_numbers: bool = True) -> list[Unit]:
        """A person's units only, the last added first."""
        wanted = without_numbers(source)
        found = self.units.by_people(_key(source), other_numbers)
        return [unit for unit in found if without_numbers(unit.source) == wanted]

    def has_words_of(self, source: Segment) -> bool:
        return self.units.has_words(_key(source))

    def search(self, source: str, only_close: bool = False) -> list[Match]:
        """Units that share words with `source`, the most similar first."""
        text = plain(source)
        ids = self._index.search(text, *(_FOR_CLOSE_UNITS if only_close else (_CANDIDATES,)))
        found = self.units.with_ids(ids)
        matches = (
            Match(100 * Levenshtein.normalized_similarity(text, plain(unit.source)), unit)
            for _, unit in sorted(found.items(), reverse=True)
        )
        return sorted(matches, key=lambda match: (-match.score, match.unit.is_machine))

    def rarity(self, word: str) -> float:
        return self._index.rarity(word)


class ConfirmedMemory(Memory):
    """Segments added one at a time, by this process or another. Its index lives in memory."""

    def __init__(self, folder: Path, languages: Pair) -> None:
        super().__init__(folder, Index(None))
        self.languages = languages
        self._indexed = 0

    def add(self, unit: Unit) -> None:
        self.units.replace([(unit, _key(unit.source))])

    def add_all(self, units: Iterable[Unit]) -> None:
        """All or none. What was confirmed after a unit's date stays."""
        self.units.replace([(unit, _key(unit.source)) for unit in units], keeps_newer=True)

    def search(self, source: str, only_close: bool = False) -> list[Match]:
        if (last := self.units.last_id()) != self._indexed:
            self._index.extend(_sources(self.units, self._indexed))
            self._indexed = last
        return super().search(source, only_close)


def closest(memories: Iterable[Memory], source: str) -> list[Match]:
    return sorted((m for memory in memories for m in memory.search(source)), key=lambda m: -m.score)


def _sources(units: Units, after: int = 0) -> Iterator[tuple[int, str]]:
    return ((id_, plain(unit.source)) for id_, unit in units.after(after))


def _take_over_notes(unversioned: Path, units: Units) -> None:
    """What was mined from an earlier import holds for this one, and may have taken hours."""
    if (unversioned / UNITS_FILE).exists():
        with closing(Units(unversioned / UNITS_FILE)) as earlier:
            for name in earlier.notes():
                units.set_note(name, earlier.note(name))


def imported(
    file: SourceFile, languages: Pair, stem: Path | None, is_unconfirmed: bool = False
) -> Memory:
    """The memory at `stem`, imported from `file` if it is not there. A failure leaves nothing.

    Without `stem`, nothing of it is written to the disk.
    """

    def fill(units: Units) -> None:
        counts = {"units": 0, "skipped": 0, "machine": 0}
        reading = Reading(file, languages)

        def counted() -> Iterator[tuple[Unit, Key]]:
            for unit in memories.read(file, languages, reading):
                counts["units" if unit else "skipped"] += 1
                if unit:
                    is_machine = is_unconfirmed or unit.is_machine
                    counts["machine"] += is_machine
                    yield unit._replace(is_machine=is_machine), _key(unit.source)

        units.extend(counted())
        file.check_is_unchanged()
        units.set_note("counts", counts)
        units.set_note("languages", sorted(reading.languages))
        units.set_note("reading", reading.sentences())

    if not stem:
        fill((memory := Memory(None, words := Index(None))).units)
        words.extend(_sources(memory.units))
        return memory
    folder = Path(f"{stem}.{_VERSION}")

    def import_units(into: Path) -> None:
        logging.getLogger("termwise").info("importing a memory, this once")
        with closing(Units(into / UNITS_FILE)) as units:
            _take_over_notes(stem, units)
            fill(units)

    def index_units(into: Path) -> None:
        with closing(Units(folder / UNITS_FILE)) as units:
            try:
                Index(into).extend(_sources(units))
            except ValueError:  # tantivy's error for any failure of the disk
                raise EngineError(f"the index of {file.name} cannot be stored") from None

    built(folder, import_units)
    shutil.rmtree(stem, ignore_errors=True)
    return Memory(folder, Index(built(folder / f"index-{index.VERSION}", index_units)))
