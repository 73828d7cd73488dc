"""The service behind the command line, the Python API and gRPC alike."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from termwise import languages
from termwise.concurrency import in_order
from termwise.engines import selection
from termwise.engines.base import Engine
from termwise.engines.selection import Selection
from termwise.errors import InputError
from termwise.formats import tagged, tmx_writer
from termwise.languages import Pair
from termwise.memory.memory import ConfirmedMemory
from termwise.mining import mined
from termwise.service import limits
from termwise.service.admission import Admission
from termwise.service.generation import CachedGenerator
from termwise.service.memories import Memories
from termwise.service.requests import ModelInfo, Options
from termwise.service.resources import Resources
from termwise.store.answers import Answers
from termwise.store.database import default_home
from termwise.store.profile import Profile
from termwise.store.store import Store
from termwise.store.units import Unit
from termwise.terms.dictionary import commonest_words
from termwise.terms.termbase import Termbase
from termwise.translation import pipeline
from termwise.translation.brief import Formality
from termwise.translation.item import Item
from termwise.translation.job import Job
from termwise.translation.result import Origin, TermResult, Translation, found_term

Requests = AsyncIterable[tuple[Options, Item]] | Iterable[tuple[Options, Item]]


class Service:
    def __init__(
        self,
        model: str | Selection | None = None,
        engine: str | None = None,
        home: Path | None = None,
    ) -> None:
        home = home or default_home()
        self.store = Store(home)
        self.resources = Resources(self.store)
        self.waits_for_mining = True
        """A server does not: until mining is done, it translates without the mined hints."""
        self._memories = Memories(self.store)
        self._defaults = Options()
        self._answers = Answers(home)
        self._model, self._engine = model, engine
        self._selecting = asyncio.Lock()
        self._admission = Admission(self._start_engine)

    async def close(self) -> None:
        await self._admission.close()
        await self._memories.close()
        self._answers.close()
        self.store.close()

    async def selection(self) -> Selection:
        """Downloads the model if need be, but does not load it."""
        async with self._selecting:
            if not isinstance(self._model, Selection):
                self._model = await selection.select(self._model, self._engine)
            return self._model

    async def _start_engine(self) -> Engine:
        return await (await self.selection()).start()

    async def model_info(self) -> ModelInfo:
        """Loads the model."""
        chosen, engine = await self.selection(), await self._admission.engine()
        model = chosen.model
        return ModelInfo(
            model.name, engine.name, model.prompt_style, model.languages, chosen.notice
        )

    async def set_defaults(self, defaults: Options) -> None:
        """The profile, languages and files of requests that name no profile."""
        self._defaults = defaults
        resolved = self.resolved(Options())
        if resolved.source_language and resolved.target_language:
            await self._job(resolved)

    def resolved(self, asked: Options) -> Options:
        """With what the request leaves open filled in from its profile."""
        if not asked.profile:
            asked = _completed(replace(asked, profile=self._defaults.profile), self._defaults)
        if asked.profile:
            asked = _completed(asked, self.store.profile(asked.profile))
        limits.check_style(asked.formality, asked.style)
        return asked

    def languages(self, asked: Options) -> Pair:
        return _languages(self.resolved(asked))

    async def job(self, asked: Options, aligner: str = mined.ALIGNERS[0]) -> Job:
        """Reads the files that a request names. Needs no model."""
        return await self._job(self.resolved(asked), self.waits_for_mining, aligner)

    async def _job(
        self, options: Options, waits_for_mining: bool = False, aligner: str = mined.ALIGNERS[0]
    ) -> Job:
        pair, files = _languages(options), options.files
        termbases = [await self.resources.termbase(file, pair) for file in files.termbases]
        dictionaries = [await self.resources.dictionary(file, pair) for file in files.dictionaries]
        imported = [await self.resources.memory(file, pair) for file in files.memories]
        hints = await self._memories.hints(imported, pair, waits_for_mining, aligner)
        frequent = next((words for _, words in hints if words), frozenset(options.frequent_words))
        return Job(
            pair,
            termbases,
            dictionaries,
            [*self._memories.all_confirmed(options.profile, pair), *imported],
            [dictionary for dictionary, _ in hints],
            frequent or (commonest_words(pair.source) if dictionaries or hints else frozenset()),
            Formality(options.formality) if options.formality else None,
            options.style,
            repairs=not options.no_repair,
            priority=options.priority,
        ).with_own_demonstrations()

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
        options = self.resolved(asked)
        if not options.profile:  # or one customer's sentences would serve every unnamed job
            raise InputError("confirmed segments belong to a profile; name one")
        return self._memories.confirmed(options.profile, _languages(options))

    async def generator(self, options: Options) -> CachedGenerator:
        answers = None if options.no_cache else self._answers
        profile = options.profile or self._defaults.profile
        return CachedGenerator(await self.selection(), self._admission, answers, profile)

    async def look_up_terms(self, options: Options, item: Item) -> list[TermResult]:
        limits.check_item(item)
        job, source = await self._job(self.resolved(options)), tagged.parse(item.text)
        terms = job.find(source.flat, Termbase.of(item.terms, job.languages))
        return [found_term(term, source) for term in terms]

    async def translate(self, options: Options, item: Item) -> Translation:
        limits.check_item(item)
        job, generator = await self.job(options), await self.generator(options)
        model = generator.selection.model
        job = replace(job, prompt_style=model.prompt_style)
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
        return in_order(
            lambda request: self.translate(*request), requests, pipeline.SEGMENTS_AT_ONCE
        )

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
            await self._job(Options(source, target, files=profile.files))
        return self.store.save_profile(
            replace(profile, source_language=source, target_language=target)
        )

    def delete_profile(self, name: str) -> None:
        self.store.delete_profile(name)
        self.resources.forget()
        self._answers.forget(name)


def _languages(options: Options) -> Pair:
    if not options.source_language or not options.target_language:
        raise InputError("the source and target languages are needed (--from, --to)")
    return Pair.parse(options.source_language, options.target_language)


def _completed(asked: Options, base: Options | Profile) -> Options:
    return replace(
        asked,
        source_language=asked.source_language or base.source_language,
        target_language=asked.target_language or base.target_language,
        files=asked.files + base.files,
        formality=asked.formality or base.formality,
        style=asked.style or base.style,
    )


def _notices(chosen: Selection, pair: Pair) -> tuple[str, ...]:
    model = chosen.model
    unknown = [tag for tag in pair if languages.primary(tag) not in model.languages]
    names = " or ".join(map(languages.english_name, unknown))
    warning = f"{model.name} is not known to handle {names}" if model.languages and unknown else ""
    return tuple(filter(None, (chosen.notice, warning)))
