"""One memory in one language pair: its units and their index."""

import hashlib
import logging
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from termwise.base.disk import built
from termwise.formats.memories import memories
from termwise.formats.source import SourceFile
from termwise.memory import index
from termwise.memory.index import Index
from termwise.store.units import Match, Unit, Units
from termwise.text import tagged
from termwise.text.languages import Pair
from termwise.text.segment import Segment
from termwise.text.words import NUMBER

UNITS_FILE = "units.sqlite3"
_CANDIDATES = 40


def plain(text: str | Segment) -> str:
    """Without tags, and with single spaces."""
    flat = (
        text.flat if isinstance(text, Segment) else tagged.parse(text).flat if "<" in text else text
    )
    return " ".join(unicodedata.normalize("NFC", flat).split())


def without_numbers(text: str | Segment) -> str:
    return NUMBER.sub("0", plain(text))


def _key(source: str | Segment) -> int:
    digest = hashlib.blake2b(without_numbers(source).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class Memory:
    def __init__(self, folder: Path, words: Index) -> None:
        self.folder = folder
        self.units = Units(folder / UNITS_FILE)
        self._index = words

    def same_but_for_numbers(self, source: Segment) -> list[Unit]:
        """A person's units only, the newest first."""
        wanted = without_numbers(source)
        found = self.units.with_key(_key(source))
        return [u for u in found if not u.is_machine and without_numbers(u.source) == wanted]

    def search(self, source: str) -> list[Match]:
        """Units that share words with `source`, the most similar first."""
        text = plain(source)
        found = self.units.with_ids(self._index.search(text, _CANDIDATES))
        matches = (
            Match(100 * Levenshtein.normalized_similarity(text, plain(unit.source)), unit)
            for _, unit in sorted(found.items(), reverse=True)
        )
        return sorted(matches, key=lambda match: (-match.score, match.unit.is_machine))

    def rarity(self, word: str) -> float:
        return self._index.rarity(word)


class ConfirmedMemory(Memory):
    """Segments added one at a time, by this process or another. Its index lives in memory."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, Index(None))
        self._indexed = 0

    def add(self, unit: Unit) -> None:
        self.units.replace(unit, _key(unit.source))

    def search(self, source: str) -> list[Match]:
        if (last := self.units.last_id()) != self._indexed:
            self._index.extend(_sources(self.units, self._indexed))
            self._indexed = last
        return super().search(source)


def closest(memories: Iterable[Memory], source: str) -> list[Match]:
    return sorted((m for memory in memories for m in memory.search(source)), key=lambda m: -m.score)


def _sources(units: Units, after: int = 0) -> Iterator[tuple[int, str]]:
    return ((id_, plain(unit.source)) for id_, unit in units.after(after))


def imported(
    file: SourceFile, languages: Pair, folder: Path, is_unconfirmed: bool = False
) -> Memory:
    """The memory in `folder`, imported from `file` if it is not there. A failure leaves nothing."""

    def import_units(into: Path) -> None:
        logging.getLogger("termwise").info("importing a memory, this once")
        counts = {"units": 0, "skipped": 0, "machine": 0}

        def counted() -> Iterator[tuple[Unit, int]]:
            for unit in memories.read(file, languages):
                counts["units" if unit else "skipped"] += 1
                if unit:
                    is_machine = is_unconfirmed or unit.is_machine
                    counts["machine"] += is_machine
                    yield unit._replace(is_machine=is_machine), _key(unit.source)

        with closing(Units(into / UNITS_FILE)) as units:
            units.extend(counted())
            units.set_note("counts", counts)

    def index_units(into: Path) -> None:
        with closing(Units(folder / UNITS_FILE)) as units:
            Index(into).extend(_sources(units))

    built(folder, import_units)
    return Memory(folder, Index(built(folder / f"index-{index.VERSION}", index_units)))
