"""A memory's units in one language pair, and the term pairs mined from them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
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
    """,
    """
    ALTER TABLE units ADD COLUMN date TEXT NOT NULL DEFAULT '';
    ALTER TABLE units ADD COLUMN author TEXT NOT NULL DEFAULT '';
    ALTER TABLE units ADD COLUMN context TEXT NOT NULL DEFAULT '';
    ALTER TABLE units ADD COLUMN numbers TEXT;
    DROP INDEX units_by_key;
    CREATE INDEX units_by_key ON units (key, numbers)
    """,
]
_INSERT = "INSERT INTO units VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
_MOST_WITH_OTHER_NUMBERS = 200


@dataclass(frozen=True)
class Context:
    """Where a segment stands, or all the places where a unit stood."""

    keys: tuple[str, ...] = ()
    """Such as a msgctxt, a resource name or a unit's id."""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """The neighbouring source segments."""

    @staticmethod
    def of(keys: Iterable[str] = (), before: str = "", after: str = "") -> Context:
        return Context(*(tuple(filter(None, own)) for own in (keys, [before], [after])))

    def __bool__(self) -> bool:
        return bool(self.keys or self.before or self.after)


NOWHERE = Context()


class Key(NamedTuple):
    """What a source is looked up by."""

    words: int
    numbers: str


class Unit(NamedTuple):
    """Both texts have XML-like tags for codes."""

    source: str
    target: str
    is_machine: bool = False
    """Machine output or a draft, which no person has confirmed."""
    date: str = ""
    """Of its last change, as ISO 8601 in UTC. Empty if unknown."""
    author: str = ""
    context: Context = NOWHERE


class Match(NamedTuple):
    score: float
    """From 0 to 100: the share of the source's characters that need no edit, tags aside."""
    unit: Unit


def _written(context: Context) -> str:
    return json.dumps(astuple(context), ensure_ascii=False) if context else ""


def _row(unit: Unit, key: Key) -> tuple[object, ...]:
    return *unit[:3], key.words, unit.date, unit.author, _written(unit.context), key.numbers


def _unit(source: str, target: str, machine: int, date: str, author: str, context: str) -> Unit:
    places = Context(*map(tuple, json.loads(context))) if context else NOWHERE
    return Unit(source, target, bool(machine), date, author, places)


def _any_case(sign: str) -> str:
    """As a pattern for GLOB, since SQLite's LIKE knows only the case of ASCII."""
    forms = {form for form in (sign, sign.lower(), sign.upper()) if len(form) == 1}
    return f"[{''.join(forms)}]" if len(forms) > 1 or sign in "*?[" else sign


class Units:
    def __init__(self, path: Path | None) -> None:
        self._database = Database(path, _MIGRATIONS)

    @property
    def is_deleted(self) -> bool:
        return self._database.is_deleted

    def close(self) -> None:
        self._database.close()

    def extend(self, keyed: Iterable[tuple[Unit, Key]]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(_INSERT, (_row(unit, key) for unit, key in keyed))

    def replace(self, keyed: Sequence[tuple[Unit, Key]], keeps_newer: bool = False) -> None:
        """Each in place of any with its source and context, but not of one that comes with it.

        A machine's never replaces a person's, nor with `keeps_newer` an older one a newer.
        """
        same = (
            "FROM units WHERE id IN (SELECT id FROM units WHERE key = ?1 AND numbers = ?2 "
            "UNION ALL SELECT id FROM units WHERE key = ?1 AND numbers IS NULL) "
            "AND source = ?3 AND context = ?4"
        )
        with self._database.transaction() as connection:
            rows = []
            for unit, key in keyed:
                place = (*key, unit.source, _written(unit.context))
                dates = connection.execute(f"SELECT date {same} AND NOT is_machine", place)
                if not any(unit.is_machine or (keeps_newer and d > unit.date) for (d,) in [*dates]):
                    connection.execute(f"DELETE {same}", place)
                    rows.append(_row(unit, key))
            connection.executemany(_INSERT, rows)

    def remove(self, unit: Unit) -> None:
        sql = "DELETE FROM units WHERE source = ? AND target = ? AND context = ?"
        self._database.query(sql, unit.source, unit.target, _written(unit.context))

    def containing(self, words: Sequence[str], limit: int) -> list[Unit]:
        """With these words in this order on one side, in whatever case. The last added first."""
        pattern = "*".join(["", *("".join(map(_any_case, word)) for word in words), ""])
        either = "source GLOB ?1 OR target GLOB ?1 ORDER BY id DESC LIMIT ?2"
        return list(self._select(either, pattern, limit).values())

    def _select(self, condition: str, *parameters: object) -> dict[int, Unit]:
        fields = "id, source, target, is_machine, date, author, context"
        rows = self._database.query(f"SELECT {fields} FROM units WHERE {condition}", *parameters)
        return {id_: _unit(*rest) for id_, *rest in rows}

    def by_people(self, key: Key, with_others: bool = True) -> list[Unit]:
        """All with these words and numbers, and some with other numbers. The last added first."""
        words = "key = ? AND NOT is_machine"
        found = self._select(f"{words} AND numbers = ?", *key)
        found |= self._select(f"{words} AND numbers IS NULL", key.words)  # from before the column
        if key.numbers and with_others:
            newest = f"{words} ORDER BY id DESC LIMIT ?"
            found |= self._select(newest, key.words, _MOST_WITH_OTHER_NUMBERS)
        return [found[id_] for id_ in sorted(found, reverse=True)]

    def has_words(self, key: Key) -> bool:
        """Whether a person's unit has them, with whatever numbers."""
        sql = "SELECT 1 FROM units WHERE key = ? AND NOT is_machine LIMIT 1"
        return bool(self._database.query(sql, key.words))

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

    def notes(self) -> list[str]:
        return [name for (name,) in self._database.query("SELECT name FROM notes")]

    def set_note(self, name: str, value: object) -> None:
        self._database.query("REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))
