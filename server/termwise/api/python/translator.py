"""Termwise in the caller's process."""

import asyncio
import threading
from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Awaitable,
    Generator,
    Iterable,
    Iterator,
)
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Unpack

from termwise.api.python.frontend import Frontend
from termwise.api.python.settings import Method, Settings
from termwise.base.concurrency import with_updates
from termwise.base.errors import InputError
from termwise.documents.result import Progress, Row, TranslatedDocument
from termwise.formats.source import SourceFile
from termwise.service.requests import Options
from termwise.service.service import ModelChoice, Service
from termwise.store.profile import File
from termwise.text.languages import Pair
from termwise.translation.item import Item
from termwise.translation.result import Translation


class Translator(Frontend):
    """Loads the model when it is first needed. `home` is the store's folder."""

    def __init__(
        self,
        model: ModelChoice = None,
        engine: str | None = None,
        home: Path | str | None = None,
    ) -> None:
        super().__init__()
        self.service = Service.open(model, engine, Path(home) if home else None)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def begin[T](self, work: Awaitable[T]) -> Future[T]:
        """Start work on the service, which has an event loop of its own."""

        async def awaited() -> T:
            return await work

        return asyncio.run_coroutine_threadsafe(awaited(), self._loop)

    def run[T](self, work: Awaitable[T]) -> T:
        future = self.begin(work)
        try:
            return future.result()
        finally:
            future.cancel()

    def serve_by_default(self, source: str, target: str, **settings: Unpack[Settings]) -> None:
        """Use these for requests that name no profile. Files are taken as they are now."""
        asked = self.options(source, target, settings, keep=True)
        self.run(self.service.set_defaults(asked))

    def _hand_over(self, source: SourceFile, file: File, keep: bool) -> File:
        async def chunks() -> AsyncIterator[bytes]:
            for chunk in source.chunks():
                yield chunk

        if not keep:
            self.service.lend_file(file, source)
        elif not self._ask(Service.has_file, file.sha256):
            return self._ask(Service.upload, file.name, chunks())
        return file

    def _ask[**P, T](self, method: Method[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        return self.run(method(self.service, *arguments, **named))

    def _translate(self, options: Options, items: Iterable[Item]) -> Iterator[Translation]:
        async def requests() -> AsyncIterator[tuple[Options, Item]]:
            remaining = iter(items)  # the caller's iterator may block
            while item := await asyncio.to_thread(next, remaining, None):
                yield options, item

        return self.iterate(self.service.translate_many(requests()))

    def _translate_document(
        self, options: Options, file: SourceFile, retranslate: bool
    ) -> Generator[Progress | TranslatedDocument]:
        work = partial(self.service.translate_document, options, file, retranslate)
        return self.iterate(with_updates(work))

    def check_document(
        self,
        file: str | Path,
        source_language: str = "",
        target_language: str = "",
        **settings: Unpack[Settings],
    ) -> tuple[Pair, list[Row]]:
        """The languages and the checked segments of a bilingual file or a TMX. Needs no model."""
        (checked,) = self.check_documents([file], source_language, target_language, **settings)
        if isinstance(checked, InputError):
            raise checked
        return checked

    def check_documents(
        self,
        files: Iterable[str | Path],
        source_language: str = "",
        target_language: str = "",
        **settings: Unpack[Settings],
    ) -> list[tuple[Pair, list[Row]] | InputError]:
        """Also against each other. For a file that cannot be read, its error is given."""
        options = self.options(source_language, target_language, settings)
        return self.run(self.service.check_documents(options, list(map(SourceFile.at, files))))

    def iterate[T](self, results: AsyncGenerator[T]) -> Generator[T]:
        try:
            while result := self.run(anext(results, None)):
                yield result
        except GeneratorExit:
            if not self._loop.is_closed():
                self.run(results.aclose())
            raise

    def close(self) -> None:
        if self._loop.is_closed():
            return
        self.run(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _shut_down(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            # Without asyncio's own task that connects a new child's pipes, its start never ends.
            if "SubprocessTransport" not in getattr(task.get_coro(), "__qualname__", ""):
                task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._loop.shutdown_asyncgens()
        await self.service.close()
