"""A Python caller's settings as the service's options."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import Concatenate, TypedDict

from termwise.engines.base import Priority
from termwise.formats.source import SourceFile
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.profile import File, Files

type Method[**P, T] = Callable[Concatenate[Service, P], Awaitable[T]]
Paths = Sequence[str | os.PathLike[str]] | str | os.PathLike[str]


class ProfileSettings(TypedDict, total=False):
    termbases: Paths
    dictionaries: Paths
    memories: Paths
    drafts: Paths
    formality: str
    style: str
    ignore: Sequence[str]
    meaning: bool


class Settings(ProfileSettings, total=False):
    profile: str
    no_cache: bool
    no_repair: bool


def sources(paths: Paths) -> list[SourceFile]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [SourceFile.at(os.fspath(path)) for path in listed]


class TakesSettings(ABC):
    def __init__(self) -> None:
        self._hashes: dict[tuple[object, ...], str] = {}

    def options(
        self,
        source: str,
        target: str,
        settings: Settings,
        priority: Priority = Priority.DOCUMENT,
        keep: bool = False,
    ) -> Options:
        """Settings as the service takes them, with their files handed over."""
        return Options(
            source,
            target,
            settings.get("profile", ""),
            self._files(settings, keep),
            settings.get("formality", ""),
            settings.get("style", ""),
            settings.get("no_cache", False),
            settings.get("no_repair", False),
            priority,
            ignore=tuple(settings.get("ignore", ())),
            meaning=settings.get("meaning", False),
        )

    def _files(self, settings: ProfileSettings, keep: bool) -> Files:
        # A misspelt "termbases" must not pass for a job without terms.
        if unknown := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unknown setting: {', '.join(sorted(unknown))}")

        def handed_over(paths: Paths) -> tuple[File, ...]:
            return tuple(self._hand_over(one, self.hashed(one), keep) for one in sources(paths))

        return Files(
            handed_over(settings.get("termbases", ())),
            handed_over(settings.get("dictionaries", ())),
            handed_over(settings.get("memories", ())),
            handed_over(settings.get("drafts", ())),
        )

    def hashed(self, source: SourceFile) -> File:
        with source.open() as stream:
            stat = os.fstat(stream.fileno())
            state = (source.path, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
            if state not in self._hashes:
                self._hashes[state] = hashlib.file_digest(stream, "sha256").hexdigest()
        return File(self._hashes[state], source.name)

    @abstractmethod
    def _ask[**P, T](self, method: Method[P, T], *arguments: P.args, **_: P.kwargs) -> T: ...

    @abstractmethod
    def _hand_over(self, source: SourceFile, file: File, keep: bool) -> File:
        """Make a file known to the service. With `keep`, it must outlive this process."""
