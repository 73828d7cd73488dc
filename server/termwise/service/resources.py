"""Files by their hash, read once for each language pair."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from termwise.formats.source import SourceFile
from termwise.languages import Pair
from termwise.memory.memory import Memory, imported
from termwise.store.profile import File
from termwise.store.store import Store
from termwise.terms.dictionary import Dictionary
from termwise.terms.termbase import Termbase

T = TypeVar("T")

_MOST_LOADED = 64


class Resources:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._local: dict[str, SourceFile] = {}
        self._loaded: OrderedDict[Hashable, asyncio.Future[Any]] = OrderedDict()

    def add_local(self, file: File, source: SourceFile) -> None:
        """A file that is read where it lies. Only callers in this process can name one."""
        self._local[file.sha256] = source

    def source(self, file: File) -> SourceFile:
        if file.sha256 in self._local and not self._store.has_file(file.sha256):
            return self._local[file.sha256]
        return SourceFile(*self._store.locate(file))

    async def termbase(self, file: File, languages: Pair) -> Termbase:
        return await self._once("termbase", _indexed_termbase, file, languages)

    async def dictionary(self, file: File, languages: Pair) -> Dictionary:
        return await self._once("dictionary", _dictionary, file, languages)

    async def memory(self, file: File, languages: Pair) -> Memory:
        def read(source: SourceFile, _: Pair) -> Memory:
            return imported(
                source, languages, self._store.import_folder(file) / "_".join(languages)
            )

        memory = await self._once("memory", read, file, languages)
        if memory.units.is_deleted:  # deleted with a profile, and since uploaded again
            self.forget()
            return await self._once("memory", read, file, languages)
        return memory

    def forget(self) -> None:
        self._loaded.clear()

    async def _once(
        self, role: str, read: Callable[[SourceFile, Pair], T], file: File, languages: Pair
    ) -> T:
        source = self.source(file)
        key = (role, file.sha256, source.suffix, languages)
        loading = self._loaded.pop(key, None)
        if loading is None or (loading.done() and loading.exception()):
            loading = asyncio.ensure_future(asyncio.to_thread(read, source, languages))
        self._loaded[key] = loading
        if len(self._loaded) > _MOST_LOADED:
            self._loaded.popitem(last=False)
        loaded: T = await asyncio.shield(loading)
        return loaded


def _indexed_termbase(source: SourceFile, languages: Pair) -> Termbase:
    termbase = Termbase.read(source, languages)
    _ = termbase.sources, termbase.banned  # built here, off the event loop
    return termbase


def _dictionary(source: SourceFile, languages: Pair) -> Dictionary:
    return Dictionary(Termbase.read(source, languages).pairs, languages.target)
