"""The model's earlier answers, by profile and by a hash of all that shaped them."""

import copy
import json
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from termwise.base.errors import DamagedError, EngineError
from termwise.store.database import Database

_MOST_ANSWERS = 500_000
_DELETE = "DELETE FROM answers WHERE"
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


class _Cache:
    """A damaged one is made anew, since all that it held can be worked out again."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.RLock()
        self._database: Database | None = None

    def use[T](self, action: Callable[[Database], T]) -> T:
        with self._lock:
            try:
                return action(self._opened())
            except DamagedError:
                self.close()
                for suffix in ("-wal", "-shm", ""):
                    Path(f"{self._path}{suffix}").unlink(missing_ok=True)
                return action(self._opened())

    def _opened(self) -> Database:
        if not self._database:
            self._database = Database(self._path, _MIGRATIONS, is_cache=True, stays_open=True)
        return self._database

    def close(self) -> None:
        with self._lock:
            if self._database:
                self._database.close()
            self._database = None


class Answers:
    """A cache that fails, as on a full disk, costs time but no translation."""

    def __init__(
        self, home: Path, has_profile: Callable[[str], bool], has_job: Callable[[str], bool] = bool
    ) -> None:
        self._has_profile, self._has_job, self._job = has_profile, has_job, ""
        self._cache = _Cache(home / "cache.sqlite3")

    def of_job(self, job: str) -> Answers:
        """The same cache, but what is put into it goes when the job does."""
        own = copy.copy(self)
        vars(own)["_job"] = job
        return own

    def get(self, profile: str, key: bytes) -> list[Any] | None:
        sql = "SELECT answer FROM answers WHERE profile = ? AND key = ?"
        with suppress(EngineError, OSError, ValueError):
            for (answer,) in self._cache.use(lambda cache: cache.query(sql, profile, key)):
                return list(json.loads(answer))
        return None

    def put(self, profile: str, key: bytes, answer: list[Any]) -> None:
        def write(cache: Database) -> None:
            with cache.transaction() as connection:
                if profile and not self._has_profile(profile):  # deleted while the model worked
                    return
                if self._job and not self._has_job(self._job):
                    return
                row = (profile, key, json.dumps(answer), self._job or None)
                sql = "REPLACE INTO answers VALUES (NULL, ?, ?, ?, ?)"
                newest = connection.execute(sql, row).lastrowid or 0
                connection.execute("DELETE FROM answers WHERE id <= ?", (newest - _MOST_ANSWERS,))

        with suppress(EngineError, OSError):
            self._cache.use(write)

    def forget(self, profiles: Iterable[str] = (), jobs: Iterable[str] = ()) -> None:
        profiles, jobs = list(profiles), list(jobs)

        def erase(cache: Database) -> None:
            with cache.transaction() as connection:
                gone = connection.executemany(f"{_DELETE} profile = ?", zip(profiles)).rowcount
                gone += connection.executemany(f"{_DELETE} job = ?", zip(jobs)).rowcount
            if gone:
                cache.erase_history()

        self._cache.use(erase)

    def close(self) -> None:
        self._cache.close()
