"""Translating segments."""

import time
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from termwise.base.concurrency import in_order
from termwise.base.errors import OverloadError
from termwise.engines.base import Priority
from termwise.engines.selection import Selection
from termwise.service import limits
from termwise.service.requests import Options
from termwise.service.runtime import Calls
from termwise.terms.dictionary import frequent_in
from termwise.terms.termbase import Termbase
from termwise.text import languages
from termwise.text.languages import Pair
from termwise.translation import pipeline
from termwise.translation.item import Item, Passage
from termwise.translation.result import Origin, Result, TermResult, Translation, found_term
from termwise.translation.setup import Setup

OnPreview = Callable[[str], None] | None


class SegmentCalls(Calls):
    async def translate(
        self, options: Options, item: Item, on_preview: OnPreview = None
    ) -> Translation:
        self._check_room(options.priority)
        return await self._translate_item(options, item, on_preview)

    def translate_many(
        self, requests: AsyncIterable[tuple[Options, Item]]
    ) -> AsyncGenerator[Translation]:
        """In the requests' order."""
        translate: Callable[[Options, Item], Coroutine[Any, Any, Translation]] = self.translate

        async def one(request: tuple[Options, Item]) -> Translation:
            nonlocal translate
            own, translate = translate, self._translate_item  # only the first needs room
            return await own(*request)

        return in_order(one, requests, pipeline.SEGMENTS_AT_ONCE)

    async def prefetch(self, options: Options, items: Sequence[Item]) -> None:
        """A later request for one of these joins the work or finds it done."""
        await self._runtime.setups.current(
            self._allowed(options)
        )  # a bad profile or file shows now
        self.finish_later(options, items)

    def finish_later(self, options: Options, items: Sequence[Item]) -> None:
        if not options.no_cache:
            later = replace(options, priority=Priority.PREFETCH)
            self._runtime.prefetcher.add(partial(self._translate_item, later), items)

    async def look_up_terms(self, options: Options, item: Item) -> list[TermResult]:
        source, terms, *_ = limits.checked(item)
        setup = await self._runtime.setups.current(self._allowed(options))
        found = setup.find(source.flat, Termbase.of(terms, setup.languages))
        return [found_term(term, source) for term in found]

    @staticmethod
    def frequent_words(texts: Iterable[str]) -> tuple[str, ...]:
        """For `Options`, from all the texts of a job."""
        return tuple(sorted(frequent_in(texts)))

    def _check_room(self, priority: Priority) -> None:
        """Only new calls are refused, so that a document which has begun also ends."""
        if self._runtime.in_work[priority] >= limits.MOST_QUEUED[priority]:
            self._runtime.metrics.refusals.inc()
            raise OverloadError("the server has too many segments waiting; try again later")

    async def _translate_item(
        self, options: Options, item: Item, on_preview: OnPreview = None
    ) -> Translation:
        return (
            await self._translate(self._allowed(options), limits.checked(item), on_preview)
        ).as_text()

    async def _translate(
        self, options: Options, passage: Passage, on_preview: OnPreview = None
    ) -> Result:
        runtime, priority, start = self._runtime, options.priority, time.perf_counter()
        runtime.in_work[priority] += 1
        try:
            with runtime.metrics.queued.labels(priority.name.lower()).track_inprogress():
                setup = await self._setup_with_model(options)
                generator = await runtime.model.generator(
                    setup.profile, options.no_cache, on_preview, options.job
                )
                result = await pipeline.translate(generator, setup, passage)
        finally:
            runtime.in_work[priority] -= 1
        if result.origin.kind == "model":
            kind, model = "model" if generator.used_engine else "cache", setup.model
            notices = _notices(generator.selection, setup.languages)
            result = replace(result, origin=Origin(kind, model.name, model.prompt_style, notices))
        runtime.metrics.record(result, priority, time.perf_counter() - start)
        return result

    async def _setup_with_model(self, options: Options) -> Setup:
        host, setups = self._runtime.model, self._runtime.setups
        # A bad file shows before a download.
        model = host.selected or await host.selection((await setups.current(options)).languages)
        setup = await setups.current(options, model.model)
        await host.selection(setup.languages)
        return setup


@lru_cache(maxsize=64)
def _notices(chosen: Selection, pair: Pair) -> tuple[str, ...]:
    model = chosen.model
    names = " or ".join(map(languages.english_name, model.unknown_languages(pair)))
    warning = names and f"{model.name} is not known to handle {names}"
    return tuple(filter(None, (chosen.notice, warning)))
