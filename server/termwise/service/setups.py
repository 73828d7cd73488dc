"""From what a request names to what translation needs: its profile, files and memories."""

import asyncio
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

from termwise.base.errors import InputError
from termwise.checks.register import usual_register
from termwise.engines.models.catalogue import Model
from termwise.formats.content import Brought
from termwise.memory.memory import Memory, plain
from termwise.mining import mined
from termwise.service import limits
from termwise.service.borrowed import Borrowed
from termwise.service.memories import Memories
from termwise.service.requests import Options
from termwise.service.resources import Resources
from termwise.service.terminology import Terminology
from termwise.store.profile import File, Profile
from termwise.store.store import Store
from termwise.terms.dictionary import commonest_words
from termwise.terms.morphology import morphology
from termwise.terms.termbase import Termbase
from termwise.text.concept import TermPair
from termwise.text.languages import Formality, Pair, match_pair
from termwise.text.rules import rules
from termwise.translation.setup import Setup

_MOST_KEPT = 64
_UNITS_FOR_REGISTER = 500


class Setups:
    def __init__(self, store: Store, resources: Resources, memories: Memories) -> None:
        self._store, self._resources, self._memories = store, resources, memories
        self.defaults = Options()
        """The profile, languages and files of requests that name no profile."""
        self.waits_for_mining = True
        """A server does not: until mining is done, it translates without the mined hints."""
        self._made: dict[Hashable, asyncio.Future[Setup]] = {}
        self._state: object = None

    def resolved(self, asked: Options) -> Options:
        """With what the request leaves open filled in from its profile."""
        if not asked.profile and not asked.job:
            asked = self.with_defaults(asked)
        limits.check_ignored(asked.ignore)
        if asked.profile:
            asked = _completed(asked, self._store.profile(asked.profile))
        limits.check_style(asked.formality, asked.style)
        return asked

    def with_defaults(self, asked: Options) -> Options:
        return _completed(replace(asked, profile=self.defaults.profile), self.defaults)

    async def current(self, asked: Options, model: Model | None = None) -> Setup:
        """Made once, and again only if a profile, a term or a memory has changed since."""
        state = (
            self._store.revision(),
            self._memories.mined_count,
            self.defaults,
            self.waits_for_mining,
        )
        if state != self._state or len(self._made) > _MOST_KEPT:
            self._state, self._made = state, {}
        key = asked, model, self._memories.confirmed_pairs(asked.profile or self.defaults.profile)
        making = self._made.get(key)
        if making is None or (making.done() and (making.cancelled() or making.exception())):
            work = self.make(self.resolved(asked), self.waits_for_mining and bool(model), model)
            making = self._made[key] = asyncio.ensure_future(work)
        return await asyncio.shield(making)

    def forget(self) -> None:
        self._made = {}

    async def borrowing(self, asked: Options, brought: Brought, pair: Pair) -> Options:
        """With the files that a document brings."""
        if not any(brought):
            return asked
        borrowed = await asyncio.to_thread(Borrowed.read, brought, pair, asked.files)
        self.forget()  # or the files of many documents would stay in memory
        return replace(asked, borrowed=borrowed)

    async def make(
        self,
        options: Options,
        waits_for_mining: bool = False,
        model: Model | None = None,
        aligner: str = mined.ALIGNERS[0],
    ) -> Setup:
        """Reads the files that resolved options name."""
        pair, files = languages_of(options), options.files
        await asyncio.to_thread(lambda: list(map(morphology, pair)))  # slow, the first time
        bare = Setup(
            pair,
            model=model or Model(""),
            repairs=False,
            priority=options.priority,
            profile=options.profile,
        )
        if options.is_bare:
            return bare
        terminology = await self.terminology(options)
        overlay = terminology.overlay()
        first = [Termbase.of(self._glossary(options, id_), pair) for id_ in options.glossaries]
        borrowed, of_files = options.borrowed or Borrowed(files), terminology.termbases
        place = len(borrowed.named.termbases)
        termbases = overlay.over([*of_files[:place], *borrowed.termbases, *of_files[place:]])
        dictionaries = [await self._resources.dictionary(file, pair) for file in files.dictionaries]
        confirmed, trusted, doubted = await self.memories(options)
        hints = await self._memories.hints(trusted, pair, waits_for_mining, aligner)
        place = len(borrowed.named.memories)
        trusted[place:place] = borrowed.memories
        doubted += borrowed.drafts
        frequent = next(
            filter(None, (h.frequent_words for h in hints)), frozenset(options.frequent_words)
        )
        return replace(
            bare,
            termbases=[*first, *termbases],
            dictionaries=dictionaries,
            memories=[*confirmed, *trusted, *doubted],
            mined=[own.pairs for own in hints],
            frequent_words=frequent
            or (commonest_words(pair.source) if dictionaries else frozenset()),
            formality=await asyncio.to_thread(_register, options, [*confirmed, *trusted]),
            ignored=frozenset(options.ignore),
            meaning=options.meaning,
            style=options.style,
            repairs=not options.no_repair,
            discarded=overlay.discarded,
            typical=next(filter(None, (own.demonstrations for own in hints)), ()),
        ).with_own_demonstrations()

    async def terminology(self, options: Options) -> Terminology:
        await self.settle_edits(options.profile)
        return await self._terminology(
            options.profile, languages_of(options), options.files.termbases
        )

    async def _terminology(self, profile: str, pair: Pair, files: tuple[File, ...]) -> Terminology:
        named = [(file.name, await self._resources.termbase(file, pair)) for file in files]
        return Terminology(self._store.edits(profile), pair, named)

    async def settle_edits(self, profile: str) -> None:
        """Ends the migration from format 2, which needs the files that the edits were made to."""
        for pair in self._store.edits(profile).inherited_languages():
            files = self._store.profile(profile).files.termbases
            with suppress(InputError):  # until the file is mended, the rows count as they are
                (await self._terminology(profile, pair, files)).settle_inherited()

    async def memories(self, options: Options) -> tuple[list[Memory], list[Memory], list[Memory]]:
        """The confirmed segments, the memories, and those that count as unconfirmed."""
        pair, files = languages_of(options), options.files
        trusted = [await self._resources.memory(file, pair) for file in files.memories]
        doubted = [await self._resources.memory(file, pair, True) for file in files.drafts]
        return [*self._memories.all_confirmed(options.profile, pair)], trusted, doubted

    def _glossary(self, options: Options, id_: str) -> list[TermPair]:
        pair = languages_of(options)
        for own, entries in self._store.glossaries(options.profile).get(id_).entries.items():
            if match_pair(pair, own) == own:
                return [TermPair(source, target) for source, target in entries.items()]
        raise InputError(f"the glossary has no entries from {pair.source} to {pair.target}")


def languages_of(options: Options) -> Pair:
    if not options.source_language or not options.target_language:
        error = InputError("the source and target languages are needed")
        raise error.advising("add --from and --to", "choose both")
    return Pair.parse(options.source_language, options.target_language)


def _register(options: Options, memories: list[Memory]) -> Formality | None:
    """What the user chose, else what the memories' translators use, else the formal."""
    pair = languages_of(options)
    if options.formality or not rules(pair.target).address:
        return Formality(options.formality) if options.formality else None
    newest = (m.units.after(m.units.last_id() - _UNITS_FOR_REGISTER) for m in memories)
    texts = (
        (plain(u.source), plain(u.target)) for own in newest for _, u in own if not u.is_machine
    )
    return usual_register(texts, pair) or Formality.FORMAL


def _completed(asked: Options, base: Options | Profile) -> Options:
    return replace(
        asked,
        source_language=asked.source_language or base.source_language,
        target_language=asked.target_language or base.target_language,
        files=asked.files + base.files,
        formality=asked.formality or base.formality,
        style=asked.style or base.style,
        ignore=tuple(dict.fromkeys(asked.ignore + base.ignore)),
        meaning=asked.meaning or base.meaning,
    )
