"""SQLite files with a format version, readable by their owner alone."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from termwise.base.errors import EngineError


class Database:
    """One connection, shared by threads in turn."""

    def __init__(
        self,
        path: Path | None,
        migrations: Sequence[str],
        durable: bool = True,
        journal: str = "WAL",
    ) -> None:
        """Format version n is what the first n `migrations` make. Never edit a released one.

        Without a path, it lives in memory.
        """
        self._path = path
        self._lock = threading.RLock()
        with self._failures():
            if path and not path.exists():  # closing a handle on an open database drops its locks
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=60, isolation_level=None, check_same_thread=False
            )
            self._connection.executescript(
                f"PRAGMA journal_mode = {journal};"
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'};"
            )
        if self._version() != len(migrations):
            self._migrate(migrations)

    def _version(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    def _migrate(self, migrations: Sequence[str]) -> None:
        with self.transaction() as connection:
            version = self._version()
            if version > len(migrations):
                raise EngineError(
                    f"{self._path} was written by a newer Termwise; upgrade to use it"
                )
            for script in migrations[version:]:
                for statement in script.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(migrations)}")

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise EngineError(f"the store {self._path} cannot be used: {error}") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._failures(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock, self._failures():
            return self._connection.execute(sql, parameters).fetchall()

    def revision(self) -> object:
        return self.query("PRAGMA data_version")[0], self._connection.total_changes

    def erase_history(self) -> None:
        """Deleted rows linger in the write-ahead log until it is emptied."""
        self.query("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
