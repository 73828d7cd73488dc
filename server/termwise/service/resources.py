"""Files by their hash, read once for each language pair."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from termwise.formats.source import SourceFile
from termwise.memory.memory import Memory, imported
from termwise.store.profile import File
from termwise.store.store import Store
from termwise.terms.dictionary import Dictionary
from termwise.terms.stored import StoredTermbase, compiled
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair

T = TypeVar("T")

_MOST_LOADED = 256


class Resources:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.local: dict[str, SourceFile] = {}
        self._loaded: OrderedDict[tuple[str, str, str, Pair], asyncio.Future[Any]] = OrderedDict()

    def source(self, file: File) -> SourceFile:
        if file.sha256 in self.local and not self._store.has_file(file.sha256):
            return self.local[file.sha256]
        return SourceFile(*self._store.locate(file))

    def _folder(self, file: File, *names: str) -> Path:
        return self._store.import_folder(file) / "_".join(names)

    async def termbase(self, file: File, languages: Pair) -> StoredTermbase:
        def read(source: SourceFile) -> StoredTermbase:
            return compiled(source, languages, self._folder(file, "terms", *languages))

        return await self._once("termbase", read, file, languages)

    async def dictionary(self, file: File, languages: Pair) -> Dictionary:
        def read(source: SourceFile) -> Dictionary:
            return Dictionary(Termbase.read(source, languages).pairs, languages.target)

        return await self._once("dictionary", read, file, languages)

    async def memory(self, file: File, languages: Pair, is_unconfirmed: bool = False) -> Memory:
        def read(source: SourceFile) -> Memory:
            folder = self._folder(file, *["draft"] * is_unconfirmed, *languages)
            return imported(source, languages, folder, is_unconfirmed)

        role = "draft" if is_unconfirmed else "memory"
        memory = await self._once(role, read, file, languages)
        if memory.units.is_deleted:  # deleted by another process, and since uploaded again
            self._forget({file.sha256})
            return await self._once(role, read, file, languages)
        return memory

    def forget_deleted(self) -> None:
        loaded = {sha256 for sha256, *_ in self._loaded} - self.local.keys()
        self._forget({sha256 for sha256 in loaded if not self._store.has_file(sha256)})

    def _forget(self, hashes: set[str]) -> None:
        for key in [key for key in self._loaded if key[0] in hashes]:
            del self._loaded[key]

    async def _once(
        self, role: str, read: Callable[[SourceFile], T], file: File, languages: Pair
    ) -> T:
        source = self.source(file)
        key = (file.sha256, role, source.suffix, languages)
        loading = self._loaded.pop(key, None)
        if loading is None or (loading.done() and loading.exception()):
            loading = asyncio.ensure_future(asyncio.to_thread(read, source))
        self._loaded[key] = loading
        if len(self._loaded) > _MOST_LOADED:
            self._loaded.popitem(last=False)
        loaded: T = await asyncio.shield(loading)
        return loaded
