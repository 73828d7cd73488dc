"""SQLite files with a format version, readable by their owner alone."""

import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote
from weakref import WeakSet

from termwise.base.disk import full_disk
from termwise.base.errors import DamagedError, EngineError

_MOST_OPEN = 32
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_open: WeakSet[Database] = WeakSet()
_counting = threading.Lock()


def close_idle(keeping: int = 0) -> None:
    """All but those that were used last. Each opens again when it is needed."""
    with _counting:
        by_use = sorted(_open, key=lambda database: database.last_used, reverse=True)
    for database in by_use[keeping:]:
        database.rest()


class Database:
    """One connection, shared by threads in turn.

    Format version n is what the first n `migrations` make. Never edit a released one.
    Without a path, it lives in memory. Only a cache has a write-ahead log, because one keeps
    deleted text and cannot be opened on a full disk. One that `is_final` is read without locks.
    """

    def __init__(
        self,
        path: Path | None,
        migrations: Sequence[str],
        is_cache: bool = False,
        stays_open: bool = False,
        is_final: bool = False,
    ) -> None:
        self._path, self._is_cache = path and path.absolute(), is_cache
        self._may_rest = path and not stays_open
        self._mode = "immutable=1&mode=ro" if is_final else "mode=rw"
        self._lock, self.last_used = threading.RLock(), 0.0
        self._connection: sqlite3.Connection | None = None
        with self._failures():
            if path and not path.exists():  # closing a handle on an open database drops its locks
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
        try:
            if self._version() != len(migrations):
                self._migrate(migrations)
            self._identity = self._stored_identity()
        except EngineError:
            self.close()
            raise

    def _connected(self) -> sqlite3.Connection:
        self.last_used = time.monotonic()
        if self._connection is None:
            # A file that was deleted meanwhile must not be made again.
            address = (
                f"file:{quote(bytes(self._path), '')}?{self._mode}" if self._path else ":memory:"
            )
            self._connection = sqlite3.connect(
                address, timeout=60, isolation_level=None, check_same_thread=False, uri=True
            )
            journal, sync = ("WAL", "NORMAL") if self._is_cache else ("DELETE", "EXTRA")
            self._connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                f"PRAGMA synchronous = {sync}; PRAGMA journal_mode = {journal};"
            )
            if self._may_rest:
                with _counting:
                    _open.add(self)
                close_idle(keeping=_MOST_OPEN)
        return self._connection

    def _version(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    def _migrate(self, migrations: Sequence[str]) -> None:
        with self.transaction() as connection:
            version = self._version()
            if version > len(migrations):
                raise EngineError(
                    f"{self._path} was written by a newer Termwise; upgrade to use it"
                )
            if not version:
                connection.execute(f"PRAGMA application_id = {secrets.randbits(31)}")
            for script in migrations[version:]:
                for statement in script.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(migrations)}")

    def _stored_identity(self) -> object:
        # The system may give a new file the number of a deleted one.
        with self._failures():
            return self._path and self._path.stat().st_ino, self.query("PRAGMA application_id")

    @property
    def is_deleted(self) -> bool:
        """Also if another has been made in its place."""
        try:
            return self._stored_identity() != self._identity
        except EngineError:
            return True

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if self._path and (full := full_disk(self._path, error, code == sqlite3.SQLITE_FULL)):
                raise full from None
            kind = DamagedError if code in _DAMAGE else EngineError
            raise kind(f"the store {self._path} cannot be used: {error}") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._failures(), (connection := self._connected()):
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock, self._failures():
            return self._connected().execute(sql, parameters).fetchall()

    def revision(self) -> object:
        """Only of one that stays open."""
        with self._lock:
            return self.query("PRAGMA data_version")[0], self._connected().total_changes

    def erase_history(self) -> None:
        """Copies of deleted rows linger in the gaps of pages, and in a write-ahead log."""
        with self._lock:
            self.query("PRAGMA temp_store = MEMORY")
            self.query("VACUUM")
            self.query("PRAGMA wal_checkpoint(TRUNCATE)")

    def rest(self) -> None:
        if self._lock.acquire(blocking=False):
            if self._connection and not self._connection.in_transaction:
                self.close()
            self._lock.release()

    def __del__(self) -> None:
        if self._connection:  # by itself, it would hold its file until the next garbage collection
            self._connection.close()

    def close(self) -> None:
        with self._lock, _counting:
            if self._connection:
                self._connection.close()
            self._connection = None
            _open.discard(self)
