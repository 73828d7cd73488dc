"""Uploaded files by their hash, and what is worked out from each."""

import hashlib
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from filelock import FileLock, Timeout

from termwise.base.disk import full_disk
from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.store.database import Database
from termwise.store.profile import File

LARGEST_FILE = 4 << 30
_DAY = 24 * 3600
_UNUSED_SECONDS = 30 * _DAY
_NAMED = " UNION ".join(f"SELECT sha256 FROM {t}" for t in ("profile_files", "job_files", "pins"))


def unknown(file: File) -> NotFoundError:
    return NotFoundError(f"no file with the SHA-256 {file.sha256[:64]!r} was uploaded")


class NewFile:
    def __init__(self, name: str, stream: BinaryIO, keep: Callable[[Path, File], None]) -> None:
        self._name, self._stream, self._keep = name, stream, keep
        self._digest = hashlib.sha256()

    def write(self, chunk: bytes) -> None:
        if self._stream.tell() + len(chunk) > LARGEST_FILE:
            raise InputError(f"{self._name}: larger than the limit of 4 GiB")
        self._digest.update(chunk)
        self._stream.write(chunk)

    def commit(self) -> File:
        self._stream.flush()
        os.fsync(self._stream.fileno())
        self._stream.close()
        file = File(self._digest.hexdigest(), self._name)
        self._keep(Path(self._stream.name), file)
        return file


class StoredFiles:
    """Deleting a file takes its row. What is then left over, `Store.erase_deleted` takes."""

    def __init__(self, database: Database, home: Path) -> None:
        self._database, self._process = database, secrets.token_hex(8)
        self._folder, self._imports, self._running = (
            home / name for name in ("files", "imports", "running")
        )
        for folder in (self._folder, self._imports, self._running):
            folder.mkdir(mode=0o700, exist_ok=True)
        self._alive = FileLock(self._running / self._process, thread_local=False)

    @contextmanager
    def new(self, name: str, token: str = "") -> Iterator[NewFile]:
        """Nothing is kept unless the file is committed. `token` names who uploads it."""

        def keep(written: Path, file: File) -> None:
            with self._database.transaction() as connection:
                if not (self._folder / file.sha256).exists():
                    written.replace(self._folder / file.sha256)
                connection.execute(
                    "INSERT INTO files VALUES (?1, ?2, ?3) "
                    "ON CONFLICT DO UPDATE SET name = ?2, used = ?3",
                    (file.sha256, name, time.time()),
                )
                if token:
                    row = token, file.sha256, name
                    connection.execute("REPLACE INTO uploads VALUES (?, ?, ?)", row)

        try:
            with (
                tempfile.TemporaryDirectory(dir=self._folder) as scratch,
                FileLock(Path(scratch, "lock")),
                Path(scratch, "partial").open("wb") as stream,
            ):
                yield NewFile(name, stream, keep)
        except OSError as error:
            failure = EngineError(f"{name} cannot be stored: {error.strerror}")
            raise full_disk(self._folder, error) or failure from None

    def locate(self, file: File) -> tuple[Path, str]:
        """Its path and its name. Only a hash that the store wrote ever becomes part of a path."""
        rows = self._database.query("SELECT name, used FROM files WHERE sha256 = ?", file.sha256)
        if not rows:
            raise unknown(file)
        name, used = rows[0]
        if time.time() - used > _DAY:
            with suppress(EngineError):  # a full disk
                touch = "UPDATE files SET used = ? WHERE sha256 = ?"
                self._database.query(touch, time.time(), file.sha256)
        return self._folder / file.sha256, file.name or name

    def named(self, file: File) -> File:
        """With a name that lacks the client's folders, whichever slash parts those."""
        return File(file.sha256, PureWindowsPath(self.locate(file)[1]).name)

    def has(self, sha256: str) -> bool:
        try:
            self.locate(File(sha256))
        except NotFoundError:
            return False
        return True

    def name_for(self, sha256: str, token: str, profiles: Sequence[str]) -> str | None:
        """As the token's holder knows it: from an own upload, or from a profile. Else None."""
        rows = self._database.query(
            "SELECT name, NULL FROM uploads WHERE sha256 = ?1 AND token = ?2 "
            "UNION ALL SELECT name, profile FROM profile_files WHERE sha256 = ?1",
            sha256,
            token,
        )
        return next((name for name, profile in rows if profile in (None, *profiles)), None)

    def import_folder(self, file: File) -> Path:
        """For what is worked out from a file. It goes when the file does."""
        folder = self._imports / file.sha256
        folder.mkdir(mode=0o700, exist_ok=True)
        os.utime(folder)
        return folder

    def pin(self, hashes: Iterable[str]) -> None:
        """No process deletes these while this one runs."""
        if rows := [(self._process, sha256) for sha256 in hashes]:
            self._alive.acquire()
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM pins WHERE process = ?", (self._process,))
            connection.executemany("INSERT INTO pins VALUES (?, ?)", rows)

    def close(self) -> None:
        self._alive.release(force=True)

    def delete_unnamed(self, candidates: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            for (process,) in connection.execute("SELECT DISTINCT process FROM pins").fetchall():
                if _is_free(self._running / process):
                    connection.execute("DELETE FROM pins WHERE process = ?", (process,))
                    (self._running / process).unlink(missing_ok=True)
            sql = f"DELETE FROM files WHERE sha256 = ? AND sha256 NOT IN ({_NAMED})"
            connection.executemany(sql, zip(candidates))

    def delete_unused(self, seconds: float = _UNUSED_SECONDS) -> None:
        """Those that nothing names, and what was worked out from files outside the store."""
        old = time.time() - seconds
        stale = self._database.query("SELECT sha256 FROM files WHERE used < ?", old)
        self.delete_unnamed(sha256 for (sha256,) in stale)
        for folder in self._imports.iterdir():
            with suppress(FileNotFoundError):
                if not self.has(folder.name) and folder.stat().st_mtime < old:
                    (self._folder / folder.name).touch()  # so it is left over

    def left_over(self) -> Iterator[Path]:
        """A file comes after its imports, so that an erasure which is cut short is repeated."""
        known = {sha256 for (sha256,) in self._database.query("SELECT sha256 FROM files")}
        for path in self._folder.iterdir():
            if path.is_file() and path.name not in known:
                yield from (self._imports / path.name, path)
            elif (path / "partial").exists() and _is_free(path / "lock"):  # its server was killed
                shutil.rmtree(path, ignore_errors=True)


def _is_free(lock: Path) -> bool:
    try:
        with FileLock(lock, timeout=0):
            return True
    except Timeout:
        return False
