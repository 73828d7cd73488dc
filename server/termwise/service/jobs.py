"""From what a request names to what translation needs: its profile, files and memories."""

import asyncio
from dataclasses import replace
from functools import lru_cache

from termwise.base.errors import InputError
from termwise.mining import mined
from termwise.service import limits
from termwise.service.memories import Memories
from termwise.service.requests import Options
from termwise.service.resources import Resources
from termwise.store.profile import Profile
from termwise.store.store import Store
from termwise.terms.dictionary import commonest_words
from termwise.terms.glossary import pair_key
from termwise.terms.morphology import morphology
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair
from termwise.translation.brief import Formality
from termwise.translation.setup import Setup


class Jobs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.resources = Resources(store)
        self.memories = Memories(store)
        self.defaults = Options()
        """The profile, languages and files of requests that name no profile."""
        self._own_terms = lru_cache(maxsize=64)(self._read_own_terms)
        self._prepared: set[Pair] = set()

    def resolved(self, asked: Options) -> Options:
        """With what the request leaves open filled in from its profile."""
        if not asked.profile:
            asked = _completed(replace(asked, profile=self.defaults.profile), self.defaults)
        if asked.profile:
            asked = _completed(asked, self._store.profile(asked.profile))
        limits.check_style(asked.formality, asked.style)
        return asked

    def _read_own_terms(
        self, profile: str, pair: Pair, _revision: object
    ) -> tuple[Termbase, frozenset[tuple[str, str]]]:
        terms, discarded = self._store.own_terms.read(profile, pair)
        return Termbase.of(terms, pair), frozenset(map(pair_key, discarded))

    async def job(
        self, options: Options, waits_for_mining: bool = False, aligner: str = mined.ALIGNERS[0]
    ) -> Setup:
        """Reads the files that resolved options name. Needs no model."""
        pair, files = languages_of(options), options.files
        if pair not in self._prepared:  # loading a language's words would hold up every caller
            await asyncio.to_thread(lambda: list(map(morphology, pair)))
            self._prepared.add(pair)
        if options.is_bare:
            return Setup(pair, repairs=False, priority=options.priority)
        revision = self._store.revision() if options.profile else None
        own, discarded = self._own_terms(options.profile, pair, revision)
        termbases = [await self.resources.termbase(file, pair) for file in files.termbases]
        dictionaries = [await self.resources.dictionary(file, pair) for file in files.dictionaries]
        trusted = [await self.resources.memory(file, pair) for file in files.memories]
        doubted = [await self.resources.memory(file, pair, True) for file in files.drafts]
        confirmed = self.memories.all_confirmed(options.profile, pair) if options.profile else []
        hints = await self.memories.hints(trusted, pair, waits_for_mining, aligner)
        frequent = next(
            filter(None, (h.frequent_words for h in hints)), frozenset(options.frequent_words)
        )
        return Setup(
            pair,
            [*options.glossaries, *([own] if own.pairs else []), *termbases],
            dictionaries,
            [*confirmed, *trusted, *doubted],
            [own.pairs for own in hints],
            frequent or (commonest_words(pair.source) if dictionaries else frozenset()),
            Formality(options.formality) if options.formality else None,
            options.style,
            repairs=not options.no_repair,
            priority=options.priority,
            discarded=discarded,
            typical=next(filter(None, (own.demonstrations for own in hints)), ()),
        ).with_own_demonstrations()


def languages_of(options: Options) -> Pair:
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
