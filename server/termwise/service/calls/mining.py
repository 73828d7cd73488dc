"""Mining term pairs for review."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from termwise.base.concurrency import gathered
from termwise.base.errors import InputError
from termwise.formats.memories import memories
from termwise.mining import mined
from termwise.mining.induction import MinedPair
from termwise.service.calls.segments import SegmentCalls
from termwise.service.requests import Options
from termwise.store.units import Unit
from termwise.text.languages import Pair
from termwise.translation.pipeline import SEGMENTS_AT_ONCE


class MiningCalls(SegmentCalls):
    async def mine_memory(
        self, options: Options, aligner: str, min_count: int
    ) -> tuple[Pair, list[MinedPair]]:
        """Where a language is not given, the memory states it."""
        resources, (file,) = self._runtime.resources, self._allowed(options).files.memories
        named = memories.completed_languages(
            resources.source(file), options.source_language, options.target_language
        )
        memory = await resources.memory(file, languages := Pair.parse(*named))
        await mined.mine(memory, languages, aligner)
        found = mined.stored(memory, aligner)
        if not (pairs := [p for p in (found.pairs if found else ()) if p.count >= min_count]):
            raise InputError(f"{file.name}: no pair occurs in {min_count} or more confirmed units")
        return languages, pairs

    async def mine_corpus(
        self,
        options: Options,
        document: Path,
        corpus: Sequence[Path],
        encoder: str | None,
        vectors: tuple[Path, Path] | None,
        tell: Callable[[str], None],
    ) -> tuple[Pair, list[MinedPair]]:
        """Candidates for the document's rare words that nothing in `options` covers."""
        from termwise.mining import unknown_words

        setup = await self._runtime.setups.make(self.resolved(options), waits_for_mining=True)
        work = partial(unknown_words.mine, setup, document, corpus, encoder, vectors, tell)
        return setup.languages, await asyncio.to_thread(work)

    async def synthesise(
        self,
        profile: str,
        pairs: Sequence[MinedPair],
        languages: Pair,
        each: int,
        show: Callable[[int, int], None],
    ) -> list[Unit]:
        """Corpus sentences translated back. One with a finding is left out."""
        from termwise.mining import unknown_words

        items = list(unknown_words.to_translate_back(pairs, each))
        translate = partial(
            self._translate_item, Options(languages.target, languages.source, profile)
        )
        results = await gathered(translate, items, SEGMENTS_AT_ONCE, show)
        return [Unit(r.target, r.source, is_machine=True) for r in results if not r.findings]
