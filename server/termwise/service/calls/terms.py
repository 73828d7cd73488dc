"""A profile's terms as a person works with them: search, correct, review, export."""

import asyncio
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, islice

from termwise.base.errors import InputError
from termwise.formats.terms import tbx_writer
from termwise.service.requests import Candidates, ListedTerm, Options
from termwise.service.runtime import Calls
from termwise.service.terminology import Terminology
from termwise.store.edits import Edit
from termwise.store.glossaries import Glossaries
from termwise.terms.glossary import find_terms
from termwise.text import tagged
from termwise.text.concept import TermPair


class TermCalls(Calls):
    async def _terminology(self, asked: Options) -> Terminology:
        return await self._runtime.setups.terminology(self.resolved(asked))

    async def search_terms(self, options: Options, text: str, limit: int) -> list[ListedTerm]:
        found = (await self._terminology(options)).in_force(text, limit)
        return await asyncio.to_thread(list, islice(found, limit))

    async def _editable(self, options: Options) -> Terminology:
        self._caller.check_unlimited()
        if not self.resolved(options).profile:
            raise InputError("terms belong to a profile; choose one")
        return await self._terminology(options)

    async def change_terms(
        self,
        options: Options,
        added: Sequence[TermPair],
        removed: Sequence[TermPair],
        accepted: Sequence[TermPair] = (),
        discarded: Sequence[TermPair] = (),
    ) -> None:
        (await self._editable(options)).change(added, removed, accepted, discarded)

    async def list_edits(self, options: Options) -> list[Edit]:
        """The newest first."""
        return (await self._terminology(options)).edits()

    async def undo_edits(self, options: Options, ids: Sequence[int]) -> None:
        (await self._editable(options)).undo(ids)

    async def export_terms(self, options: Options) -> bytes:
        terminology = await self._terminology(options)
        pairs = (pair for pair, _ in terminology.in_force("", None))
        concepts = groupby(pairs, lambda pair: (pair.source, pair.part_of_speech, pair.definition))
        entries = (tbx_writer.Entry(list(alike)) for _, alike in concepts)
        note = "Exported from a Termwise profile."
        return await asyncio.to_thread(tbx_writer.write, entries, terminology.languages, note)

    async def list_candidates(self, options: Options, limit: int) -> Candidates:
        terminology, runtime = await self._terminology(options), self._runtime
        pair = terminology.languages
        memories = [
            await runtime.resources.memory(f, pair) for f in self.resolved(options).files.memories
        ]
        is_mining = runtime.memories.is_mining(memories, pair)
        return Candidates(
            await asyncio.to_thread(terminology.to_review, memories, limit), is_mining
        )

    async def read_terms(self, options: Options, text: str | None) -> Iterable[TermPair]:
        """What the termbase files say, in all or of the terms in a text."""
        termbases = (await self._terminology(options)).termbases
        if text is None:
            return chain.from_iterable(termbase.pairs for termbase in termbases)
        return [
            pair for term in find_terms(tagged.parse(text).flat, termbases) for pair in term.pairs
        ]

    async def count_terms(self, options: Options) -> int:
        setup = await self._runtime.setups.current(self._allowed(options))
        return sum(len(termbase.pairs) for termbase in setup.termbases)

    def glossaries(self, options: Options) -> Glossaries:
        """Those that clients of DeepL's API keep in this profile."""
        return self._runtime.store.glossaries(self.resolved(options).profile)
