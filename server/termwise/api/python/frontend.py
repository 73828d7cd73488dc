"""The methods that `Translator` and `Client` share."""

import os
from abc import abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Self, Unpack, cast

from termwise.api.python.exchange import ExchangeMethods
from termwise.api.python.jobs import JobMethods
from termwise.api.python.settings import ProfileSettings, Settings
from termwise.documents.result import Progress, TranslatedDocument
from termwise.engines.base import Priority
from termwise.formats.source import SourceFile
from termwise.service.requests import Candidates, FileInfo, ListedTerm, ModelInfo, Options
from termwise.service.service import Service
from termwise.store.edits import Edit
from termwise.store.profile import Profile
from termwise.store.units import Match, Unit
from termwise.text.concept import TermPair
from termwise.translation.item import Item
from termwise.translation.result import TermResult, Translation

Terms = Mapping[str, str] | Iterable[TermPair]


class Frontend(JobMethods, ExchangeMethods):
    """Blocking, and safe to share between threads."""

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
        key: str = "",
        **settings: Unpack[Settings],
    ) -> Translation:
        """One segment, ahead of any document. `before` and `after` are its neighbours."""
        options = self.options(source_language, target_language, settings, Priority.INTERACTIVE)
        (result,) = self._translate(options, [Item(text, _pairs(terms), before, after, key)])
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
            options = replace(options, frequent_words=Service.frequent_words(texts))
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
        self._ask(Service.prefetch, options, [Item(i) if isinstance(i, str) else i for i in items])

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
        return self._ask(Service.look_up_terms, options, Item(text, _pairs(terms)))

    def confirm(
        self,
        source: str,
        target: str,
        source_language: str = "",
        target_language: str = "",
        *,
        profile: str = "",
        is_machine: bool = False,
        author: str = "",
        key: str = "",
        before: str = "",
        after: str = "",
    ) -> None:
        """Add a segment to the profile's memory. `is_machine`: no person has checked it."""
        options = Options(source_language, target_language, profile)
        place = Item(source, (), before, after, key).parsed().place
        self._ask(Service.confirm, options, source, target, is_machine, author, place)

    def export_memory(
        self, source_language: str = "", target_language: str = "", *, profile: str = ""
    ) -> bytes:
        """The profile's confirmed segments as TMX 1.4b."""
        return self._ask(Service.export_memory, Options(source_language, target_language, profile))

    def save_profile(
        self,
        name: str,
        source_language: str = "",
        target_language: str = "",
        *,
        remove_files: Sequence[str] = (),
        **settings: Unpack[ProfileSettings],
    ) -> Profile:
        """Create a profile, or change what is named. It keeps copies of the files as they are."""
        given = self.options(source_language, target_language, cast(Settings, settings), keep=True)
        own = given.files, given.formality, given.style, given.ignore, given.meaning
        profile = Profile(name, source_language, target_language, *own)
        clear = [key for key in settings if not getattr(profile, key, True)]
        names = [remove_files] if isinstance(remove_files, str) else remove_files
        return self._ask(Service.change_profile, profile, clear, names)

    def profile(self, name: str) -> Profile:
        return self._ask(Service.get_profile, name)

    def profiles(self) -> list[Profile]:
        return self._ask(Service.list_profiles)

    def delete_profile(self, name: str) -> None:
        self._ask(Service.delete_profile, name)

    def clear_cache(self) -> None:
        """Erase the answers and the files that belong to no profile."""
        self._ask(Service.clear_cache)

    def model(self) -> ModelInfo:
        return self._ask(Service.get_model)

    def describe_files(
        self, source: str = "", target: str = "", **settings: Unpack[Settings]
    ) -> list[FileInfo]:
        return self._ask(Service.describe_files, self.options(source, target, settings))

    def search_memory(
        self,
        text: str,
        source: str = "",
        target: str = "",
        *,
        limit: int = 10,
        **settings: Unpack[Settings],
    ) -> list[Match]:
        return self._ask(Service.search_memory, self.options(source, target, settings), text, limit)

    def concordance(
        self,
        text: str,
        source: str = "",
        target: str = "",
        *,
        limit: int = 50,
        **settings: Unpack[Settings],
    ) -> list[Unit]:
        """The memories' units that have this text on either side."""
        return self._ask(
            Service.search_concordance, self.options(source, target, settings), text, limit
        )

    def search_terms(
        self,
        text: str,
        source: str = "",
        target: str = "",
        *,
        limit: int = 100,
        **settings: Unpack[Settings],
    ) -> list[ListedTerm]:
        return self._ask(Service.search_terms, self.options(source, target, settings), text, limit)

    def change_terms(
        self,
        source: str = "",
        target: str = "",
        *,
        profile: str,
        add: Terms = (),
        remove: Terms = (),
        accept: Terms = (),
        discard: Terms = (),
    ) -> None:
        """`accept` and `discard` are verdicts on mined pairs, and never touch a file's terms."""
        changes = _pairs(add), _pairs(remove), _pairs(accept), _pairs(discard)
        self._ask(Service.change_terms, Options(source, target, profile), *changes)

    def edits(self, source: str = "", target: str = "", *, profile: str) -> list[Edit]:
        """The user's changes to the profile's terms, the newest first."""
        return self._ask(Service.list_edits, Options(source, target, profile))

    def undo_edits(
        self, ids: Sequence[int], source: str = "", target: str = "", *, profile: str
    ) -> None:
        self._ask(Service.undo_edits, Options(source, target, profile), ids)

    def export_terms(self, source: str = "", target: str = "", *, profile: str = "") -> bytes:
        return self._ask(Service.export_terms, Options(source, target, profile))

    def candidates(
        self, source: str = "", target: str = "", *, profile: str = "", limit: int = 100
    ) -> Candidates:
        return self._ask(Service.list_candidates, Options(source, target, profile), limit)

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _translate(self, options: Options, items: Iterable[Item]) -> Iterator[Translation]: ...

    @abstractmethod
    def _translate_document(
        self, options: Options, file: SourceFile, retranslate: bool
    ) -> Generator[Progress | TranslatedDocument]: ...


def _pairs(terms: Terms) -> tuple[TermPair, ...]:
    if isinstance(terms, Mapping):
        return tuple(TermPair(source, target) for source, target in terms.items())
    return tuple(terms)
