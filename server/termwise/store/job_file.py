"""One job's settings, segments and undo steps. Each is a dataclass, stored as JSON."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

_MOST_STEPS = 1000
MIGRATIONS = [
    """
    CREATE TABLE settings (id INTEGER PRIMARY KEY, json BLOB NOT NULL);
    CREATE TABLE segments (
        number INTEGER PRIMARY KEY,
        version INTEGER NOT NULL UNIQUE,
        state TEXT NOT NULL,
        is_flawed INTEGER NOT NULL,
        is_stale INTEGER NOT NULL,
        json BLOB NOT NULL
    );
    CREATE INDEX segments_by_state ON segments (state, is_flawed, is_stale);
    CREATE TABLE steps (id INTEGER PRIMARY KEY, json BLOB NOT NULL)
    """
]


def _bounded(number: int) -> int:
    """SQLite takes no larger one."""
    return max(min(number, (1 << 63) - 1), 0)


class JobFile:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def _select[T](self, kind: type[T], rest: str, *parameters: object) -> Iterator[T]:
        decode = msgspec.json.Decoder(kind).decode
        return (decode(data) for (data,) in self._execute(f"SELECT json FROM {rest}", parameters))

    def settings[T](self, kind: type[T]) -> T:
        (settings,) = self._select(kind, "settings")
        return settings

    def set_settings(self, settings: object) -> None:
        self._execute("REPLACE INTO settings VALUES (1, ?)", (msgspec.json.encode(settings),))

    def numbered[T](self, kind: type[T], numbers: Iterable[int]) -> list[T]:
        among = "segments WHERE number IN (SELECT value FROM json_each(?)) ORDER BY number"
        return list(self._select(kind, among, json.dumps(list(numbers))))

    def changed[T](self, kind: type[T], since: int, most_bytes: int) -> list[T]:
        """The oldest change first, up to the one that fills `most_bytes`."""
        rows = self._execute(
            "SELECT json FROM segments WHERE version > ? ORDER BY version", (_bounded(since),)
        )
        found: list[bytes] = []
        while most_bytes > 0 and (row := rows.fetchone()):
            found += row
            most_bytes -= len(row[0])
        rows.close()
        return list(map(msgspec.json.Decoder(kind).decode, found))

    def all[T](self, kind: type[T], only_stale: bool = False) -> list[T]:
        return list(self._select(kind, "segments WHERE is_stale >= ? ORDER BY number", only_stale))

    def version(self) -> int:
        return int(self._execute("SELECT coalesce(max(version), 0) FROM segments").fetchone()[0])

    def put(self, columns: tuple[int, int, str, bool, bool], segment: object) -> None:
        row = *columns, msgspec.json.encode(segment)
        self._execute("REPLACE INTO segments VALUES (?, ?, ?, ?, ?, ?)", row)

    def counts(self) -> Counter[str]:
        """Of each state, and of "flawed" and "stale"."""
        counts: Counter[str] = Counter()
        for state, count, flawed, stale in self._execute(
            "SELECT state, count(*), sum(is_flawed), sum(is_stale) FROM segments GROUP BY state"
        ):
            counts.update({state: count, "flawed": flawed, "stale": stale})
        return counts

    def add_step(self, id_: int, step: object) -> None:
        self._execute("INSERT INTO steps VALUES (?, ?)", (id_, msgspec.json.encode(step)))
        oldest = "SELECT id FROM steps ORDER BY id DESC LIMIT 1 OFFSET ?"
        self._execute(f"DELETE FROM steps WHERE id <= ({oldest})", (_MOST_STEPS,))

    def step[T](self, kind: type[T], id_: int) -> T | None:
        return next(iter(list(self._select(kind, "steps WHERE id = ?", _bounded(id_)))), None)
