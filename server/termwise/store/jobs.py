"""Stored document jobs. Each has a folder with all its text, so none outlives its removal."""

import os
import secrets
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock

from termwise.base.disk import full_disk
from termwise.base.errors import NotFoundError, OverloadError
from termwise.store.database import Database
from termwise.store.job_file import MIGRATIONS, JobFile
from termwise.store.profile import Files

MOST_IN_A_PROFILE = 100
_GONE = "the server no longer has this job"


class Jobs:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder
        self._opening = threading.RLock()
        folder.mkdir(mode=0o700, exist_ok=True)
        self.sweep()

    @contextmanager
    def new(self, profile: str, files: Files, original: bytes) -> Iterator[tuple[str, JobFile]]:
        """The job exists once the block has ended."""
        id_ = secrets.token_hex(8)
        try:
            with self._sweeping():
                self.check_room(profile)
                (self._folder / id_).mkdir(mode=0o700)
                with (self._folder / id_ / "original").open("wb") as stream:
                    stream.write(original)
                    stream.flush()
                    os.fsync(stream.fileno())
                with self._file(id_) as file:
                    yield id_, file
                with self._database.transaction() as connection:
                    connection.execute("INSERT INTO jobs VALUES (?, ?)", (id_, profile or None))
                    named = [(id_, file.sha256) for file in files.all()]
                    connection.executemany("INSERT INTO job_files VALUES (?, ?)", named)
        except BaseException as error:
            shutil.rmtree(self._folder / id_, ignore_errors=True)
            if isinstance(error, OSError) and (full := full_disk(self._folder, error)):
                raise full from None
            raise

    def check_room(self, profile: str) -> None:
        """Each profile has its own places, so no caller can take another's."""
        if list(self.profiles().values()).count(profile) >= MOST_IN_A_PROFILE:
            raise OverloadError(
                f"a profile holds {MOST_IN_A_PROFILE} documents; remove some that are done"
            )

    def profiles(self) -> dict[str, str]:
        """Each job's profile, the newest job first."""
        sql = "SELECT id, coalesce(profile, '') FROM jobs ORDER BY rowid DESC"
        return dict(self._database.query(sql))

    def has(self, id_: str) -> bool:
        return bool(self._database.query("SELECT 1 FROM jobs WHERE id = ?", id_))

    def _own_folder(self, id_: str) -> Path:
        """Only an id that the store wrote ever becomes part of a path."""
        if not self.has(id_):
            raise NotFoundError(_GONE)
        return self._folder / id_

    def original(self, id_: str) -> bytes:
        return (self._own_folder(id_) / "original").read_bytes()

    def lock(self, id_: str, work: str) -> BaseFileLock:
        """So that only one of the processes on this store does the work."""
        return FileLock(self._own_folder(id_) / f"{work}.lock", timeout=0, thread_local=False)

    @contextmanager
    def open(self, id_: str) -> Iterator[JobFile]:
        """One transaction, which is on the disk when the block has ended."""
        with self._opening, self._file(self._own_folder(id_).name) as file:
            yield file

    @contextmanager
    def _file(self, id_: str) -> Iterator[JobFile]:
        database = Database(self._folder / id_ / "job.sqlite3", MIGRATIONS)
        with closing(database), database.transaction() as connection:
            yield JobFile(connection)

    def remove(self, ids: Sequence[str]) -> list[str]:
        """Returns the hashes of the files that they named."""
        with self._database.transaction() as connection:
            named = connection.execute("SELECT job, sha256 FROM job_files").fetchall()
            connection.executemany("DELETE FROM jobs WHERE id = ?", zip(ids))
        return [sha256 for job, sha256 in named if job in ids]

    def _sweeping(self) -> BaseFileLock:
        return FileLock(self._folder / "sweep.lock")

    def sweep(self) -> None:
        """Also the folders of jobs whose making or removal was cut short."""
        with self._sweeping(), self._opening:
            known = self.profiles()
            for folder in self._folder.iterdir():
                if folder.is_dir() and folder.name not in known:
                    shutil.rmtree(folder, ignore_errors=True)
