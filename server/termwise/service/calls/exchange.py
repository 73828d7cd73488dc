"""What a job needs beside its translation: a quote, the way to a CAT tool and back, learning."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from termwise.base.errors import InputError, told
from termwise.documents import analysis, exchange, learning
from termwise.documents.result import TranslatedDocument
from termwise.documents.totals import Analysis, Extracted, Learned
from termwise.formats import registry
from termwise.formats.bilingual import extracted
from termwise.formats.content import Brought, ChooseLanguages
from termwise.formats.memories import memories
from termwise.formats.memories.properties import iso_date
from termwise.formats.source import SourceFile
from termwise.memory.memory import plain
from termwise.service import limits
from termwise.service.borrowed import Borrowed
from termwise.service.calls.documents import _in, _Languages
from termwise.service.detection import detect
from termwise.service.requests import Options
from termwise.service.runtime import Calls
from termwise.store.profile import Files
from termwise.store.units import Unit
from termwise.text import languages
from termwise.text.languages import Pair
from termwise.translation import pipeline
from termwise.translation.setup import Setup

_MEMORIES = (*memories.SUFFIXES, ".jsonl")
_UNITS_TO_DETECT = 500
_LEAST_TO_DETECT = 200


class ExchangeCalls(Calls):
    """None of these needs a model."""

    async def extract(self, options: Options, file: SourceFile) -> Extracted:
        """A document of one language as XLIFF, untranslated."""
        choose = _Languages(options, self.resolved(options), file).choose
        file = await asyncio.to_thread(_held, file)
        return await asyncio.to_thread(lambda: exchange.extract(registry.read(file, choose), file))

    async def merge(self, xliff: SourceFile, original: SourceFile) -> TranslatedDocument:
        """The original with the XLIFF's targets. A row's label is its unit's id."""

        def merged() -> TranslatedDocument:
            returned, file = extracted.read(xliff), _held(original)
            exchange.check_original(returned, file)
            if not all(returned.languages):
                raise xliff.error("it no longer says which languages it is in")
            pair = Pair.parse(*returned.languages)
            content = registry.read(file, lambda *_: pair)
            return exchange.merge(content, file, returned, partial(pipeline.check, Setup(pair)))

        return await asyncio.to_thread(merged)

    async def learn(self, options: Options, file: SourceFile) -> Learned:
        """A bilingual file into the profile's memory, whole or not at all."""
        known = self.resolved(options)
        if not known.profile:
            raise InputError("a memory belongs to a profile; name one")
        choose = _Languages(options, known, file).choose
        pair, found = await asyncio.to_thread(_read_units, file, choose, options, known)
        now = iso_date(datetime.now(UTC))
        units = [
            unit._replace(date=unit.date or now)
            for unit in found
            if unit and max(len(unit.source), len(unit.target)) <= limits.LONGEST_SEGMENT
        ]
        if units:
            self.resolved(options)  # the profile may have been deleted meanwhile
            memory = self._runtime.memories.confirmed(known.profile, pair)
            await asyncio.to_thread(lambda: memory.add_all(learning.gathered(units)))
        drafts = sum(unit.is_machine for unit in units)
        return Learned(*pair, len(units) - drafts, drafts, len(found) - len(units))

    async def analyse(self, options: Options, files: Sequence[SourceFile]) -> list[Analysis]:
        """Repetitions count across the files, in their order. A bad file stops no other."""
        known, seen, counted = self.resolved(options), analysis.Seen(), []
        for file in files:
            choose = _Languages(options, known, file).choose
            try:
                content = await asyncio.to_thread(registry.read, file, choose)
                brought = Brought(memories=content.brought.memories)
                inside = await asyncio.to_thread(Borrowed.read, brought, content.languages, Files())
            except InputError as error:
                counted.append(Analysis(file.name, error=told(error, names_flags=False)))
                continue
            confirmed, trusted, _ = await self._runtime.setups.memories(
                _in(replace(known, files=replace(known.files, drafts=())), content.languages)
            )
            own = [*confirmed, *inside.memories, *trusted]
            counted.append(await asyncio.to_thread(analysis.analyse, file.name, content, own, seen))
        return counted


def _held(file: SourceFile) -> SourceFile:
    """Read once, so that its hash is that of the text, even if it is saved meanwhile."""
    return replace(file, content=file.data())


def _read_units(
    file: SourceFile, choose: ChooseLanguages, asked: Options, known: Options
) -> tuple[Pair, list[Unit | None]]:
    if file.suffix in _MEMORIES:
        named = known.source_language, known.target_language
        pair = choose(*memories.completed_languages(file, *named))
        return pair, list(memories.read(file, pair))

    stated: list[str] = []

    def as_stated(source: str, target: str) -> Pair:
        stated.extend((source, target))
        _check_languages(file, (source, target), pair := choose(source, target))
        return pair

    content = registry.read(file, as_stated)
    if not content.is_bilingual:
        raise file.error("it has one language; learn from XLIFF, PO, TMX or .jsonl files")
    units = list(learning.units_of(content))
    if not (asked.target_language or languages.standardize(stated[1])):
        _check_assumed(file, units, content.languages.target)
    return content.languages, units


def _check_assumed(file: SourceFile, units: list[Unit | None], language: str) -> None:
    """The profile's language is a guess, and a wrong one would spoil the memory for good."""
    text = " ".join(plain(unit.target) for unit in units[:_UNITS_TO_DETECT] if unit)
    if len(text) > _LEAST_TO_DETECT and (found := detect(text, language)[0]) != language:
        raise file.error(
            f"it does not state its language, and seems to be in {found}, not {language}; "
            "name the target language"
        )


def _check_languages(file: SourceFile, stated: Iterable[str], pair: Pair) -> None:
    for own, chosen in zip(map(languages.standardize, stated), pair, strict=True):
        if own and languages.primary(own) != languages.primary(chosen):
            raise file.error(f"it says that its language is {own}, not {chosen}")
