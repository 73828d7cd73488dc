"""The service behind the command line, the Python API, gRPC and HTTP alike."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from termwise.base.concurrency import in_order
from termwise.base.errors import InputError, OverloadError, TermwiseError
from termwise.engines import selection
from termwise.engines.base import Engine, Priority
from termwise.engines.selection import Selection
from termwise.formats.memories import tmx_writer
from termwise.memory.memory import ConfirmedMemory
from termwise.mining import mined
from termwise.service import limits
from termwise.service.admission import Admission
from termwise.service.generation import CachedGenerator
from termwise.service.jobs import Jobs, languages_of
from termwise.service.metrics import Metrics
from termwise.service.prefetch import Prefetcher
from termwise.service.requests import ModelInfo, Options
from termwise.service.shared_work import SharedWork
from termwise.store.answers import Answers
from termwise.store.database import default_home
from termwise.store.profile import Profile
from termwise.store.store import Store
from termwise.store.units import Unit
from termwise.terms.dictionary import commonest_words
from termwise.terms.termbase import Termbase
from termwise.text import languages, tagged
from termwise.text.languages import Pair
from termwise.translation import pipeline
from termwise.translation.item import Item
from termwise.translation.result import Origin, TermResult, Translation, found_term
from termwise.translation.setup import Setup

Requests = AsyncIterable[tuple[Options, Item]] | Iterable[tuple[Options, Item]]

_WATCH_SECONDS, _RESTART_SECONDS = 0.25, 5


class Service:
    def __init__(
        self,
        model: str | Selection | None = None,
        engine: str | None = None,
        home: Path | None = None,
    ) -> None:
        self.home = home or default_home()
        self.store = Store(self.home)
        self.jobs = Jobs(self.store)
        self.metrics = Metrics()
        self.waits_for_mining = True
        """A server does not: until mining is done, it translates without the mined hints."""
        self._answers = Answers(self.home, self.store.has_profile)
        self._model, self._engine = model, engine
        self._selecting = asyncio.Lock()
        self.admission = Admission(self._start_engine)
        self._work = SharedWork(self.admission)
        self._prefetcher = Prefetcher()
        self._in_work: Counter[Priority] = Counter()

    async def close(self) -> None:
        await self._prefetcher.close()
        await self._work.close()
        await self.admission.close()
        await self.jobs.memories.close()
        self._answers.close()
        self.store.close()

    @property
    def selected(self) -> Selection | None:
        return self._model if isinstance(self._model, Selection) else None

    async def selection(self) -> Selection:
        """Downloads the model if need be, but does not load it."""
        async with self._selecting:
            if not isinstance(self._model, Selection):
                self._model = await selection.select(self._model, self._engine)
            return self._model

    async def _start_engine(self) -> Engine:
        engine = await (await self.selection()).start()
        engine.on_tokens = self.metrics.count_tokens
        return engine

    async def keep_engine_running(self) -> None:
        """A server brings a dead engine back without waiting for a request."""
        while True:
            with suppress(TermwiseError):
                await self.admission.engine()
            await asyncio.sleep(_RESTART_SECONDS if self.admission.failure else _WATCH_SECONDS)

    async def model_info(self) -> ModelInfo:
        """Loads the model."""
        chosen, engine = await self.selection(), await self.admission.engine()
        model = chosen.model
        return ModelInfo(
            model.name, engine.name, model.prompt_style, model.languages, chosen.notice
        )

    async def set_defaults(self, defaults: Options) -> None:
        """The profile, languages and files of requests that name no profile."""
        self.jobs.defaults = defaults
        self.store.pinned = {file.sha256 for file in defaults.files.all()}
        resolved = self.jobs.resolved(Options())
        if resolved.source_language and resolved.target_language:
            job = await self.jobs.job(resolved)
            await asyncio.to_thread(commonest_words, job.languages.target)  # for the first repair

    def languages(self, asked: Options) -> Pair:
        return languages_of(self.jobs.resolved(asked))

    async def job(self, asked: Options, aligner: str = mined.ALIGNERS[0]) -> Setup:
        return await self.jobs.job(self.jobs.resolved(asked), self.waits_for_mining, aligner)

    async def confirm(self, asked: Options, unit: Unit) -> None:
        """On the disk when this returns."""
        for text in (unit.source, unit.target):
            limits.check_length("the segment", text, limits.LONGEST_SEGMENT)
            if not tagged.parse(text).text.strip():
                raise InputError("a confirmed segment needs a source and a target")
        await asyncio.to_thread(self._confirmed(asked).add, unit)

    def export_memory(self, asked: Options) -> Iterator[bytes]:
        units = (unit for _, unit in self._confirmed(asked).units.after())
        return tmx_writer.write(units, self.languages(asked))

    def _confirmed(self, asked: Options) -> ConfirmedMemory:
        options = self.jobs.resolved(asked)
        if not options.profile:  # or one customer's sentences would serve every unnamed job
            raise InputError("confirmed segments belong to a profile; name one")
        return self.jobs.memories.confirmed(options.profile, languages_of(options))

    async def generator(self, options: Options) -> CachedGenerator:
        answers = None if options.no_cache else self._answers
        profile = options.profile or self.jobs.defaults.profile
        chosen = self.selected or await self.selection()
        return CachedGenerator(chosen, self._work, answers, profile)

    async def look_up_terms(self, options: Options, item: Item) -> list[TermResult]:
        limits.check_item(item)
        job, source = await self.jobs.job(self.jobs.resolved(options)), tagged.parse(item.text)
        terms = job.find(source.flat, Termbase.of(item.terms, job.languages))
        return [found_term(term, source) for term in terms]

    def check_room(self, priority: Priority) -> None:
        """Only new calls are refused, so that a document which has begun also ends."""
        if self._in_work[priority] >= limits.MOST_QUEUED[priority]:
            self.metrics.refusals.inc()
            raise OverloadError("the server has too many segments waiting; try again later")

    async def translate(
        self, options: Options, item: Item, on_preview: Callable[[str], None] | None = None
    ) -> Translation:
        self.check_room(options.priority)
        return await self.translate_admitted(options, item, on_preview)

    async def translate_admitted(
        self, options: Options, item: Item, on_preview: Callable[[str], None] | None = None
    ) -> Translation:
        """One segment of a call for which there was room."""
        limits.check_item(item)
        priority, start = options.priority, time.perf_counter()
        self._in_work[priority] += 1
        try:
            with self.metrics.queued.labels(priority.name.lower()).track_inprogress():
                result = await self._translate(options, item, on_preview)
        finally:
            self._in_work[priority] -= 1
        self.metrics.record(result, priority, time.perf_counter() - start)
        return result

    async def _translate(
        self, options: Options, item: Item, on_preview: Callable[[str], None] | None
    ) -> Translation:
        job, generator = await self.job(options), await self.generator(options)
        generator.on_preview = on_preview
        model = generator.selection.model
        job = replace(job, model=model)
        before, after = (tagged.parse(text).text for text in (item.before, item.after))
        source = tagged.parse(item.text)
        result = await pipeline.translate(generator, job, source, item.terms, before, after)
        if result.origin.kind != "model":
            return result
        kind = "model" if generator.used_engine else "cache"
        notices = _notices(generator.selection, job.languages)
        return replace(result, origin=Origin(kind, model.name, model.prompt_style, notices))

    def translate_many(self, requests: Requests) -> AsyncGenerator[Translation, None]:
        """In the requests' order."""
        has_begun = False

        async def translate(request: tuple[Options, Item]) -> Translation:
            nonlocal has_begun
            if not has_begun:
                self.check_room(request[0].priority)
                has_begun = True
            return await self.translate_admitted(*request)

        return in_order(translate, requests, pipeline.SEGMENTS_AT_ONCE)

    def prefetch(self, options: Options, items: Sequence[Item]) -> None:
        """Returns at once. A later request for one of these joins the work or finds it done."""
        if not options.no_cache:
            later = replace(options, priority=Priority.PREFETCH)
            self._prefetcher.add(partial(self.translate_admitted, later), items)

    async def save_profile(self, profile: Profile) -> Profile:
        """A profile that states its languages has its files read first, so faults show now."""
        limits.check_length("the profile's name", profile.name, limits.LONGEST_PROFILE_NAME)
        limits.check_style(profile.formality, profile.style)
        if not profile.name.strip():
            raise InputError("a profile needs a name")
        source, target = (
            tag and languages.parse(tag)
            for tag in (profile.source_language, profile.target_language)
        )
        if source and target:
            await self.jobs.job(Options(source, target, files=profile.files))
        saved = self.store.save_profile(
            replace(profile, source_language=source, target_language=target)
        )
        self.jobs.resources.forget_deleted()
        return saved

    def delete_profile(self, name: str) -> None:
        self.store.profile(name)
        self._answers.forget(name)  # first, so that a deletion which is cut short can be repeated
        self.store.delete_profile(name)
        self.jobs.resources.forget_deleted()


def _notices(chosen: Selection, pair: Pair) -> tuple[str, ...]:
    model = chosen.model
    unknown = [tag for tag in pair if languages.primary(tag) not in model.languages]
    names = " or ".join(map(languages.english_name, unknown))
    warning = f"{model.name} is not known to handle {names}" if model.languages and unknown else ""
    return tuple(filter(None, (chosen.notice, warning)))
