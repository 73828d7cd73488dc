"""The methods that `Translator` and `Client` share."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Self, TypedDict, Unpack

from termwise.documents.result import Progress, TranslatedDocument
from termwise.engines.base import Priority
from termwise.formats.source import SourceFile
from termwise.service.requests import ModelInfo, Options
from termwise.store.profile import File, Files, Profile
from termwise.store.units import Unit
from termwise.terms.dictionary import frequent_in
from termwise.text.concept import TermPair
from termwise.translation.item import Item
from termwise.translation.result import TermResult, Translation

Paths = Sequence[str | os.PathLike[str]] | str | os.PathLike[str]
Terms = Mapping[str, str] | Iterable[TermPair]


class ProfileSettings(TypedDict, total=False):
    termbases: Paths
    dictionaries: Paths
    memories: Paths
    drafts: Paths
    formality: str
    style: str


class Settings(ProfileSettings, total=False):
    profile: str
    no_cache: bool
    no_repair: bool


class Frontend(ABC):
    """Blocking, and safe to share between threads."""

    def __init__(self) -> None:
        self._hashes: dict[tuple[object, ...], str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def translate(
        self,
        text: str,
        source_language: str = "",
        target_language: str = "",
        *,
        terms: Terms = (),
        before: str = "",
        after: str = "",
        **settings: Unpack[Settings],
    ) -> Translation:
        """One segment, ahead of any document. `before` and `after` are its neighbours."""
        options = self.options(source_language, target_language, settings, Priority.INTERACTIVE)
        (result,) = self._translate(options, [Item(text, _pairs(terms), before, after)])
        return result

    def translate_many(
        self,
        items: Iterable[str | Item],
        source_language: str = "",
        target_language: str = "",
        **settings: Unpack[Settings],
    ) -> Iterator[Translation]:
        """Many segments, batched, in their order."""
        options = self.options(source_language, target_language, settings)
        if isinstance(items, Sequence) and (options.files.dictionaries or options.profile):
            texts = (item if isinstance(item, str) else item.text for item in items)
            options = replace(options, frequent_words=tuple(sorted(frequent_in(texts))))
        return self._translate(options, (Item(i) if isinstance(i, str) else i for i in items))

    def translate_document(
        self,
        file: str | os.PathLike[str] | SourceFile,
        source_language: str = "",
        target_language: str = "",
        *,
        retranslate: bool = False,
        on_progress: Callable[[Progress], None] = lambda _: None,
        **settings: Unpack[Settings],
    ) -> TranslatedDocument:
        """A whole file, whose name tells its format. The result holds the new bytes."""
        source = file if isinstance(file, SourceFile) else SourceFile.at(os.fspath(file))
        options = self.options(source_language, target_language, settings)
        with closing(self._translate_document(options, source, retranslate)) as updates:
            while isinstance(update := next(updates), Progress):
                on_progress(update)
        return update

    def prefetch(
        self,
        items: Iterable[str | Item],
        source_language: str = "",
        target_language: str = "",
        **settings: Unpack[Settings],
    ) -> None:
        """Have these translated into the cache, and return at once."""
        options = self.options(source_language, target_language, settings)
        self._prefetch(options, [Item(i) if isinstance(i, str) else i for i in items])

    def look_up_terms(
        self,
        text: str,
        source_language: str = "",
        target_language: str = "",
        *,
        terms: Terms = (),
        **settings: Unpack[Settings],
    ) -> list[TermResult]:
        """The terms that `translate` would find. Needs no model."""
        options = self.options(source_language, target_language, settings)
        return self._look_up_terms(options, Item(text, _pairs(terms)))

    def confirm(
        self,
        source: str,
        target: str,
        source_language: str = "",
        target_language: str = "",
        *,
        profile: str = "",
        is_machine: bool = False,
    ) -> None:
        """Add a segment to the profile's memory. `is_machine`: no person has checked it."""
        options = Options(source_language, target_language, profile)
        self._confirm(options, Unit(source, target, is_machine))

    def export_memory(
        self, source_language: str = "", target_language: str = "", *, profile: str = ""
    ) -> bytes:
        """The profile's confirmed segments as TMX 1.4b."""
        return b"".join(self._export_memory(Options(source_language, target_language, profile)))

    def save_profile(
        self,
        name: str,
        source_language: str = "",
        target_language: str = "",
        **settings: Unpack[ProfileSettings],
    ) -> Profile:
        """Create or replace a profile. It keeps copies of the files as they are now."""
        profile = Profile(
            name,
            source_language,
            target_language,
            self._files(settings, keep=True),
            settings.get("formality", ""),
            settings.get("style", ""),
        )
        return self._save_profile(profile)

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
        )

    def _files(self, settings: ProfileSettings, keep: bool) -> Files:
        # A misspelt "termbases" must not pass for a job without terms.
        if unknown := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unknown setting: {', '.join(sorted(unknown))}")

        def handed_over(paths: Paths) -> tuple[File, ...]:
            listed = [paths] if isinstance(paths, str | os.PathLike) else paths
            sources = (SourceFile.at(os.fspath(path)) for path in listed)
            return tuple(self._hand_over(source, self.hashed(source), keep) for source in sources)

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
    def profile(self, name: str) -> Profile: ...

    @abstractmethod
    def profiles(self) -> list[Profile]: ...

    @abstractmethod
    def delete_profile(self, name: str) -> None: ...

    @abstractmethod
    def model(self) -> ModelInfo: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _hand_over(self, source: SourceFile, file: File, keep: bool) -> File:
        """Make a file known to the service. With `keep`, it must outlive this process."""

    @abstractmethod
    def _translate(self, options: Options, items: Iterable[Item]) -> Iterator[Translation]: ...

    @abstractmethod
    def _translate_document(
        self, options: Options, file: SourceFile, retranslate: bool
    ) -> Generator[Progress | TranslatedDocument, None, None]: ...

    @abstractmethod
    def _prefetch(self, options: Options, items: Sequence[Item]) -> None: ...

    @abstractmethod
    def _look_up_terms(self, options: Options, item: Item) -> list[TermResult]: ...

    @abstractmethod
    def _confirm(self, options: Options, unit: Unit) -> None: ...

    @abstractmethod
    def _export_memory(self, options: Options) -> Iterator[bytes]: ...

    @abstractmethod
    def _save_profile(self, profile: Profile) -> Profile: ...


def _pairs(terms: Terms) -> tuple[TermPair, ...]:
    if isinstance(terms, Mapping):
        return tuple(TermPair(source, target) for source, target in terms.items())
    return tuple(terms)
