"""Files by their hash, read once for each language pair."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from termwise.base.errors import EngineError
from termwise.formats.source import SourceFile
from termwise.memory.memory import Memory, imported
from termwise.store.files import StoredFiles
from termwise.store.profile import File
from termwise.terms.dictionary import Dictionary
from termwise.terms.stored import StoredTermbase, compiled
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair

_MOST_LOADED = 256


class Resources:
    def __init__(self, files: StoredFiles) -> None:
        self._files = files
        self.local: dict[str, SourceFile] = {}
        self._loaded: OrderedDict[tuple[str, str, str, Pair], asyncio.Future[Any]] = OrderedDict()

    def source(self, file: File) -> SourceFile:
        if file.sha256 in self.local and not self._files.has(file.sha256):
            return replace(self.local[file.sha256], sha256=file.sha256)
        return SourceFile(*self._files.locate(file))

    def _kept[T](self, read: Callable[[Path | None], T], file: File, *names: str) -> T:
        """On the disk for the next time, or in memory if the disk is full."""
        try:
            return read(self._files.import_folder(file) / "_".join(names))
        except EngineError, OSError:
            return read(None)

    async def termbase(self, file: File, languages: Pair) -> StoredTermbase:
        def read(source: SourceFile) -> StoredTermbase:
            return self._kept(partial(compiled, source, languages), file, "terms", *languages)

        return await self._once("termbase", read, file, languages)

    async def dictionary(self, file: File, languages: Pair) -> Dictionary:
        def read(source: SourceFile) -> Dictionary:
            pairs = Termbase.read(source, languages).pairs
            source.check_is_unchanged()
            return Dictionary(pairs, languages.target)

        return await self._once("dictionary", read, file, languages)

    async def memory(self, file: File, languages: Pair, is_unconfirmed: bool = False) -> Memory:
        def read(source: SourceFile) -> Memory:
            own = partial(imported, source, languages, is_unconfirmed=is_unconfirmed)
            return self._kept(own, file, *["draft"] * is_unconfirmed, *languages)

        return await self._once("draft" if is_unconfirmed else "memory", read, file, languages)

    def forget_deleted(self) -> list[Memory]:
        """Returns the memories among them."""
        gone = [k for k in self._loaded if k[0] not in self.local and not self._files.has(k[0])]
        loaded = (_result(self._loaded.pop(key)) for key in gone)
        return [one for one in loaded if isinstance(one, Memory)]

    def close(self) -> None:
        for one in map(_result, self._loaded.values()):
            if isinstance(one, Memory):
                one.release()

    async def _once[T](
        self, role: str, read: Callable[[SourceFile], T], file: File, languages: Pair
    ) -> T:
        source = self.source(file)
        key = (file.sha256, role, source.suffix, languages)
        loading = self._loaded.pop(key, None)
        if loading is None or (loading.done() and not _is_usable(_result(loading))):
            loading = asyncio.ensure_future(asyncio.to_thread(read, source))
        self._loaded[key] = loading
        if len(self._loaded) > _MOST_LOADED:
            self._loaded.popitem(last=False)
        loaded: T = await asyncio.shield(loading)
        return loaded


def _result(loading: asyncio.Future[Any]) -> object:
    has_one = loading.done() and not loading.cancelled() and not loading.exception()
    return loading.result() if has_one else None


def _is_usable(loaded: object) -> bool:
    """Another process may have deleted a file that has since been uploaded again."""
    return loaded is not None and not getattr(loaded, "is_deleted", False)
