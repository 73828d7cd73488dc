"""The model's earlier answers, by profile and by a hash of all that shaped them."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from termwise.base.errors import EngineError
from termwise.store.database import Database

_MOST_ANSWERS = 500_000
_MIGRATIONS = [
    """
    CREATE TABLE answers (
        id INTEGER PRIMARY KEY,
        profile TEXT NOT NULL,
        key BLOB NOT NULL,
        answer TEXT NOT NULL,
        UNIQUE (profile, key)
    )
    """
]


class Answers:
    def __init__(self, home: Path, has_profile: Callable[[str], bool]) -> None:
        self._has_profile = has_profile
        self._database = Database(home / "cache.sqlite3", _MIGRATIONS, durable=False)

    def get(self, profile: str, key: bytes) -> list[Any] | None:
        sql = "SELECT answer FROM answers WHERE profile = ? AND key = ?"
        rows = self._database.query(sql, profile, key)
        return list(json.loads(rows[0][0])) if rows else None

    def put(self, profile: str, key: bytes, answer: list[Any]) -> None:
        """A full disk costs the cache, not the answer."""
        if profile and not self._has_profile(profile):  # deleted while the model worked
            return
        with suppress(EngineError), self._database.transaction() as connection:
            row = (profile, key, json.dumps(answer))
            newest = connection.execute(
                "REPLACE INTO answers VALUES (NULL, ?, ?, ?)", row
            ).lastrowid
            connection.execute(
                "DELETE FROM answers WHERE id <= ?", ((newest or 0) - _MOST_ANSWERS,)
            )

    def forget(self, profile: str) -> None:
        self._database.query("DELETE FROM answers WHERE profile = ?", profile)
        self._database.erase_history()

    def close(self) -> None:
        self._database.close()
