"""A memory's units in one language pair, and the term pairs mined from them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from termwise.store.database import Database

_PAGE = 5000
_MIGRATIONS = [
    """
    CREATE TABLE units (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        is_machine INTEGER NOT NULL,
        key INTEGER NOT NULL
    );
    CREATE INDEX units_by_key ON units (key);
    CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL)
    """
]


class Unit(NamedTuple):
    """Both texts have XML-like tags for codes."""

    source: str
    target: str
    is_machine: bool = False
    """Machine output or a draft, which no person has confirmed."""


class Match(NamedTuple):
    score: float
    """From 0 to 100: the share of the source's characters that need no edit, tags aside."""
    unit: Unit


class Units:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, _MIGRATIONS)
        self._path, self._inode = path, path.stat().st_ino

    @property
    def is_deleted(self) -> bool:
        return not self._path.exists() or self._path.stat().st_ino != self._inode

    def close(self) -> None:
        self._database.close()

    def extend(self, keyed: Iterable[tuple[Unit, int]]) -> None:
        with self._database.transaction() as connection:
            rows = ((*unit, key) for unit, key in keyed)
            connection.executemany("INSERT INTO units VALUES (NULL, ?, ?, ?, ?)", rows)

    def replace(self, unit: Unit, key: int) -> None:
        """Add a unit in place of any with the same source."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM units WHERE key = ? AND source = ?", (key, unit.source))
            connection.execute("INSERT INTO units VALUES (NULL, ?, ?, ?, ?)", (*unit, key))

    def _select(self, condition: str, *parameters: object) -> dict[int, Unit]:
        sql = f"SELECT id, source, target, is_machine FROM units WHERE {condition}"
        rows = self._database.query(sql, *parameters)
        return {id_: Unit(source, target, bool(machine)) for id_, source, target, machine in rows}

    def with_key(self, key: int) -> list[Unit]:
        """The newest first."""
        return list(self._select("key = ? ORDER BY id DESC LIMIT 200", key).values())

    def with_ids(self, ids: Sequence[int]) -> dict[int, Unit]:
        return self._select(f"id IN ({','.join('?' * len(ids))})", *ids)

    def after(self, id_: int = 0) -> Iterator[tuple[int, Unit]]:
        """In the order of their ids, which only grow."""
        while page := self._select("id > ? ORDER BY id LIMIT ?", id_, _PAGE):
            yield from page.items()
            id_ = max(page)

    def last_id(self) -> int:
        return int(self._database.query("SELECT coalesce(max(id), 0) FROM units")[0][0])

    def note(self, name: str) -> Any:
        """Something worked out from the units, or None."""
        rows = self._database.query("SELECT json FROM notes WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else None

    def set_note(self, name: str, value: object) -> None:
        self._database.query("REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))
