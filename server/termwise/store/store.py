"""Profiles, and the files that were uploaded or that profiles name."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.store.database import Database
from termwise.store.edits import EditLog
from termwise.store.glossaries import Glossaries
from termwise.store.migrations import MIGRATIONS
from termwise.store.profile import File, Files, Profile
from termwise.store.tokens import Tokens

LARGEST_FILE = 4 << 30
_UNUSED_FILE_SECONDS = 30 * 24 * 3600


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


class Store:
    def __init__(self, home: Path) -> None:
        self._database = Database(home / "store.sqlite3", MIGRATIONS)
        self.edits = partial(EditLog, self._database)
        self.glossaries = partial(Glossaries, self._database)
        self.tokens = Tokens(self._database)
        self.pinned: set[str] = set()
        """Files that this process needs, though no profile may name them."""
        self._folder, self._imports = home / "files", home / "imports"
        self._confirmed = home / "confirmed"
        for folder in (self._folder, self._imports, self._confirmed):
            folder.mkdir(mode=0o700, exist_ok=True)
        for scratch in self._folder.glob("tmp*/partial"):  # of an upload whose server was killed
            if time.time() - scratch.stat().st_mtime > 24 * 3600:
                shutil.rmtree(scratch.parent, ignore_errors=True)
        old = time.time() - _UNUSED_FILE_SECONDS
        stale = self._database.query("SELECT sha256 FROM files WHERE used < ?", old)
        self.delete_unnamed(sha256 for (sha256,) in stale)
        for folder in self._imports.glob("*"):
            is_stored = (self._folder / folder.name).exists()
            if not is_stored and folder.stat().st_mtime < old:
                shutil.rmtree(folder, ignore_errors=True)

    def revision(self) -> object:
        """Differs after any change, by any process."""
        return self._database.revision()

    def import_folder(self, file: File) -> Path:
        """For what is worked out from a file. It goes when the file does."""
        folder = self._imports / file.sha256
        folder.mkdir(mode=0o700, exist_ok=True)
        os.utime(folder)
        return folder

    def confirmed_folder(self, profile: str) -> Path:
        return self._confirmed / hashlib.sha256(profile.encode()).hexdigest()[:32]

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def new_file(self, name: str) -> Iterator[NewFile]:
        """Nothing is kept unless the file is committed."""

        def keep(written: Path, file: File) -> None:
            with self._database.transaction() as connection:
                written.replace(self._folder / file.sha256)
                connection.execute(
                    "INSERT INTO files VALUES (?1, ?2, ?3) "
                    "ON CONFLICT DO UPDATE SET name = ?2, used = ?3",
                    (file.sha256, name, time.time()),
                )

        try:
            with (
                tempfile.TemporaryDirectory(dir=self._folder) as scratch,
                Path(scratch, "partial").open("wb") as stream,
            ):
                yield NewFile(name, stream, keep)
        except OSError as error:
            raise EngineError(f"{name} cannot be stored: {error.strerror}") from None

    def locate(self, file: File) -> tuple[Path, str]:
        """Its path and its name. Only a hash that the store wrote ever becomes part of a path."""
        rows = self._database.query("SELECT name, used FROM files WHERE sha256 = ?", file.sha256)
        if not rows:
            raise NotFoundError(f"no file with the SHA-256 {file.sha256[:64]!r} was uploaded")
        name, used = rows[0]
        if time.time() - used > 24 * 3600:
            touch = "UPDATE files SET used = ? WHERE sha256 = ?"
            self._database.query(touch, time.time(), file.sha256)
        return self._folder / file.sha256, file.name or name

    def named(self, file: File) -> File:
        """With a name that lacks the client's folders, whichever slash parts those."""
        return File(file.sha256, PureWindowsPath(self.locate(file)[1]).name)

    def has_file(self, sha256: str) -> bool:
        try:
            self.locate(File(sha256))
        except NotFoundError:
            return False
        return True

    def delete_unnamed(self, candidates: Iterable[str]) -> None:
        for sha256 in set(candidates) - self.pinned:
            with self._database.transaction() as connection:
                if connection.execute(
                    "DELETE FROM files WHERE sha256 = ? "
                    "AND sha256 NOT IN (SELECT sha256 FROM profile_files)",
                    (sha256,),
                ).rowcount:
                    (self._folder / sha256).unlink(missing_ok=True)
                    shutil.rmtree(self._imports / sha256, ignore_errors=True)

    def save_profile(self, profile: Profile) -> Profile:
        """The files that it no longer names go now, or they would outlive its deletion."""
        before = self.profile(profile.name).files.all() if self.has_profile(profile.name) else []
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM profile_files WHERE profile = ?", (profile.name,))
            connection.execute(
                "INSERT INTO profiles VALUES (:name, :source_language, :target_language, "
                ":formality, :style, :ignore, :meaning) ON CONFLICT DO UPDATE SET "
                "source_language = :source_language, target_language = :target_language, "
                "formality = :formality, style = :style, ignored = :ignore, meaning = :meaning",
                vars(profile) | {"ignore": " ".join(profile.ignore)},
            )
            connection.executemany(
                "INSERT INTO profile_files VALUES (NULL, ?, ?, ?, ?)",
                [
                    (profile.name, role, file.sha256, self.named(file).name)
                    for role, files in profile.files.by_role().items()
                    for file in files
                ],
            )
        self.delete_unnamed(file.sha256 for file in before)
        return self.profile(profile.name)

    def has_profile(self, name: str) -> bool:
        return bool(self._database.query("SELECT 1 FROM profiles WHERE name = ?", name))

    def profile(self, name: str) -> Profile:
        rows = self._database.query(
            "SELECT source_language, target_language, formality, style, ignored, meaning, "
            "role, sha256, f.name FROM profiles p LEFT JOIN profile_files f ON f.profile = p.name "
            "WHERE p.name = ? ORDER BY position",
            name,
        )
        if not rows:
            raise NotFoundError(f"unknown profile {name!r}")
        source, target, formality, style, ignored, meaning = rows[0][:6]
        files = (tuple(File(*row[7:]) for row in rows if row[6] == r) for r in Files().by_role())
        settings = formality, style, tuple(ignored.split()), bool(meaning)
        return Profile(name, source, target, Files(*files), *settings)

    def profiles(self) -> list[Profile]:
        names = self._database.query("SELECT name FROM profiles ORDER BY name")
        return [self.profile(name) for (name,) in names]

    def delete_profile(self, name: str) -> None:
        files = self.profile(name).files.all()
        self.tokens.forget_profile(name)
        shutil.rmtree(self.confirmed_folder(name), ignore_errors=True)
        self._database.query("DELETE FROM profiles WHERE name = ?", name)
        self.delete_unnamed(file.sha256 for file in files)
        self._database.erase_history()
