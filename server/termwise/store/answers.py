"""The model's earlier answers, by profile and by a hash of all that shaped them."""

import copy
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
    """,
    """
    ALTER TABLE answers ADD COLUMN job TEXT;
    CREATE INDEX answers_by_job ON answers (job) WHERE job IS NOT NULL
    """,
]


class Answers:
    def __init__(
        self, home: Path, has_profile: Callable[[str], bool], has_job: Callable[[str], bool] = bool
    ) -> None:
        self._has_profile, self._has_job, self._job = has_profile, has_job, ""
        self._database = Database(home / "cache.sqlite3", _MIGRATIONS, durable=False)

    def of_job(self, job: str) -> "Answers":
        """The same cache, but what is put into it goes when the job does."""
        own = copy.copy(self)
        vars(own)["_job"] = job
        return own

    def get(self, profile: str, key: bytes) -> list[Any] | None:
        sql = "SELECT answer FROM answers WHERE profile = ? AND key = ?"
        rows = self._database.query(sql, profile, key)
        return list(json.loads(rows[0][0])) if rows else None

    def put(self, profile: str, key: bytes, answer: list[Any]) -> None:
        """A full disk costs the cache, not the answer."""
        if profile and not self._has_profile(profile):  # deleted while the model worked
            return
        if self._job and not self._has_job(self._job):
            return
        with suppress(EngineError), self._database.transaction() as connection:
            row = (profile, key, json.dumps(answer), self._job or None)
            newest = connection.execute(
                "REPLACE INTO answers VALUES (NULL, ?, ?, ?, ?)", row
            ).lastrowid
            connection.execute(
                "DELETE FROM answers WHERE id <= ?", ((newest or 0) - _MOST_ANSWERS,)
            )

    def forget(self, profile: str) -> None:
        self._database.query("DELETE FROM answers WHERE profile = ?", profile)
        self._database.erase_history()

    def forget_job(self, job: str) -> None:
        self._database.query("DELETE FROM answers WHERE job = ?", job)
        self._database.erase_history()

    def close(self) -> None:
        self._database.close()
