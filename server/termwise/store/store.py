"""Profiles, and all that is stored with them."""

import hashlib
import shutil
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from termwise.base.errors import EngineError, NotFoundError
from termwise.store.database import Database, close_idle
from termwise.store.edits import EditLog
from termwise.store.files import StoredFiles
from termwise.store.glossaries import Glossaries
from termwise.store.jobs import Jobs
from termwise.store.migrations import MIGRATIONS
from termwise.store.profile import File, Files, Profile
from termwise.store.tokens import Tokens

_ERASING_SECONDS = 10


class Store:
    def __init__(self, home: Path) -> None:
        self._database = Database(home / "store.sqlite3", MIGRATIONS, stays_open=True)
        self.edits = partial(EditLog, self._database)
        self.glossaries = partial(Glossaries, self._database)
        self.tokens = Tokens(self._database)
        self.files = StoredFiles(self._database, home)
        self.jobs = Jobs(self._database, home / "documents")
        self._confirmed = home / "confirmed"
        self._confirmed.mkdir(mode=0o700, exist_ok=True)
        with suppress(EngineError, OSError):  # it can wait
            self.files.delete_unused()
            self._erase_left_over()

    def revision(self) -> object:
        """Differs after any change, by any process."""
        return self._database.revision()

    def confirmed_folder(self, profile: str) -> Path:
        return self._confirmed / hashlib.sha256(profile.encode()).hexdigest()[:32]

    def close(self) -> None:
        self.files.close()
        self._database.close()

    def _erase_left_over(self) -> None:
        with self._database.transaction() as connection:
            names = connection.execute("SELECT name FROM profiles")
            owned = {self.confirmed_folder(name) for (name,) in names}
            for path in [*self.files.left_over(), *set(self._confirmed.iterdir()) - owned]:
                _erase(path)

    def erase_deleted(self) -> None:
        """Takes from the disk what has been deleted.

        Windows erases no file that is open. A server lets go of deleted ones within a second.
        """
        deadline = time.monotonic() + _ERASING_SECONDS
        while True:
            close_idle()
            try:
                self._erase_left_over()
                break
            except EngineError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
        self.jobs.sweep()
        self._database.erase_history()

    def save_profile(self, profile: Profile) -> Profile:
        """The files that it no longer names go now, or they would outlive its deletion."""
        is_known = self.has_profile(profile.name)
        before = self.profile(profile.name).files.all() if is_known else []
        with self._database.transaction() as connection:
            if not self.has_profile(profile.name):  # an earlier one's erasure may have failed
                _erase(self.confirmed_folder(profile.name))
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
                    (profile.name, role, file.sha256, self.files.named(file).name)
                    for role, files in profile.files.by_role().items()
                    for file in files
                ],
            )
        self.files.delete_unnamed(file.sha256 for file in before)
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
        """Also the uploads of the tokens that opened nothing else."""
        files = [file.sha256 for file in self.profile(name).files.all()]
        files += self.tokens.forget_profile(name)
        self._database.query("DELETE FROM profiles WHERE name = ?", name)
        self.files.delete_unnamed(files)


def _erase(path: Path) -> None:
    try:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    except OSError:
        raise EngineError(
            f"{path} cannot be erased, as if a program had it open; the next start tries again"
        ) from None
