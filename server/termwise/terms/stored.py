"""A termbase compiled into SQLite: it opens at once and takes no memory, whatever its size."""

import hashlib
import logging
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, cached_property, lru_cache
from importlib import metadata
from pathlib import Path
from typing import overload

from termwise.base.disk import built
from termwise.formats.source import SourceFile
from termwise.store.database import Database
from termwise.terms.matcher import Matcher, Step, paths
from termwise.terms.termbase import Termbase, TermReader
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair
from termwise.text.words import searchable

_FILE = "terms.sqlite3"
_PAGE = 5000
_LARGE_FILE = 5 << 20
_PACKAGE = Path(__file__).parent.parent
# What reads a file, and what makes the lemmas and stems of the paths.
_OWN_PARTS = ("formats", "terms", "text")
_LIBRARIES = ("simplemma", "pystemmer", "langcodes", "language-data", "openpyxl", "wordfreq")
_SECONDS_TO_OPEN = 3600
# A path without a pair only leads on to longer terms.
_LEADS_ON = -1
_SCHEMA = [
    """
    CREATE TABLE pairs (
        id INTEGER PRIMARY KEY, source, target, status, part_of_speech, definition, score, searched
    );
    CREATE TABLE paths (path TEXT, pair INTEGER, PRIMARY KEY (path, pair)) WITHOUT ROWID;
    CREATE TABLE counts (pairs INTEGER, skipped INTEGER, languages TEXT);
    CREATE TABLE reading (sentence TEXT)
    """
]


class _Pairs(Sequence[TermPair]):
    def __init__(self, database: Database, count: int) -> None:
        self._database, self._count = database, count

    def select(self, condition: str, *parameters: object) -> list[TermPair]:
        fields = "source, target, status, part_of_speech, definition, score"
        rows = self._database.query(f"SELECT {fields} FROM pairs {condition}", *parameters)
        return [TermPair(one, other, Status(status), *rest) for one, other, status, *rest in rows]

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> TermPair: ...

    @overload
    def __getitem__(self, index: slice) -> list[TermPair]: ...

    def __getitem__(self, index: int | slice) -> TermPair | list[TermPair]:
        if isinstance(index, slice):
            return self.select("WHERE id >= ? AND id < ?", *index.indices(self._count)[:2])
        return self.select("WHERE id = ?", index)[0]

    def __iter__(self) -> Iterator[TermPair]:
        for start in range(0, self._count, _PAGE):
            yield from self[start : start + _PAGE]


class StoredTermbase(Termbase):
    def __init__(self, languages: Pair, database: Database) -> None:
        self._database = database
        count, skipped, offered = self._database.query("SELECT * FROM counts")[0]
        self.offered: list[str] = offered.split()
        """All the file's languages."""
        self._pairs = _Pairs(self._database, count)
        reading = self._database.query("SELECT sentence FROM reading ORDER BY rowid")
        super().__init__(languages, self._pairs, skipped, tuple(row[0] for row in reading))

    @property
    def is_deleted(self) -> bool:
        return self._database.is_deleted

    @cached_property
    def sources(self) -> Matcher[int]:
        sql = "SELECT pair, source FROM paths LEFT JOIN pairs ON id = pair WHERE path = ?"

        @lru_cache(maxsize=1 << 16)
        def step(path: str) -> Step[int] | None:
            rows = self._database.query(sql, path)
            ending = [(source, pair) for pair, source in rows if pair != _LEADS_ON]
            return Step(ending, len(ending) < len(rows)) if rows else None

        return Matcher(self.languages.source, step)

    def without_source(self) -> list[TermPair]:
        return self._pairs.select("WHERE id IN (SELECT pair FROM paths WHERE path = '')")

    def guesses(self) -> list[TermPair]:
        return self._pairs.select("WHERE score IS NOT NULL")

    def search(self, text: str, limit: int) -> list[TermPair]:
        condition = "WHERE instr(searched, ?1) ORDER BY instr(searched, ?1) > 1, id LIMIT ?2"
        return (
            self._pairs.select(condition, searchable(text), limit) if text else self._pairs[:limit]
        )


@cache
def _version() -> str:
    """Changes with any code or data that a compiled termbase depends on."""
    digest = hashlib.sha256(" ".join(map(metadata.version, _LIBRARIES)).encode())
    for path in sorted(path for part in _OWN_PARTS for path in (_PACKAGE / part).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _remove_superseded(current: Path) -> None:
    """Another version may be about to open a fresh one. One that is open stays readable to it."""
    stem = current.name.removesuffix(_version())
    for folder in current.parent.iterdir():
        if folder == current or not folder.name.startswith(stem) or folder.suffix == ".partial":
            continue
        with suppress(OSError):
            if folder.is_dir() and time.time() - folder.stat().st_mtime > _SECONDS_TO_OPEN:
                # Whole or not at all: Windows refuses to rename a folder that is in use.
                shutil.rmtree(folder.rename(f"{folder}.old"))
                Path(f"{folder}.lock").unlink(missing_ok=True)


def compiled(file: SourceFile, languages: Pair, folder: Path | None) -> StoredTermbase:
    """Without a folder, in memory."""

    def fill(database: Database) -> Database:
        if file.path.stat().st_size > _LARGE_FILE:
            logging.getLogger("termwise").info("indexing a termbase, this once")
        reader, count = TermReader(file, languages), 0
        with database.transaction() as sql:
            sql.execute("CREATE TEMP TABLE unsorted (path, pair)")
            for count, pair in enumerate(reader, start=1):
                fields = (pair.source, pair.target, pair.status.value, pair.part_of_speech)
                row = (count - 1, *fields, pair.definition, pair.score, pair.searched)
                sql.execute("INSERT INTO pairs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
                sql.executemany(
                    "INSERT INTO unsorted VALUES (?, ?)",
                    [
                        (path, count - 1 if ends else _LEADS_ON)
                        for path, ends in paths(pair.source, languages.source)
                    ],
                )
            sql.execute("INSERT OR IGNORE INTO paths SELECT * FROM unsorted ORDER BY 1, 2")
            counts = (count, reader.skipped, " ".join(sorted(reader.offered)))
            sql.execute("INSERT INTO counts VALUES (?, ?, ?)", counts)
            sql.executemany("INSERT INTO reading VALUES (?)", zip(reader.reading))
        file.check_is_unchanged()
        return database

    def build(into: Path) -> None:
        with closing(Database(into / _FILE, _SCHEMA)) as database:
            fill(database)

    if not folder:
        return StoredTermbase(languages, fill(Database(None, _SCHEMA)))
    current = built(Path(f"{folder}{file.suffix}-{_version()}"), build)
    _remove_superseded(current)
    return StoredTermbase(languages, Database(current / _FILE, _SCHEMA, is_final=True))
