"""A profile's terms as a person works with them: search, correct, review, export."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from termwise.base.errors import InputError
from termwise.formats.terms import tbx_writer
from termwise.memory.memory import Memory
from termwise.mining import mined
from termwise.service import limits
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.own_terms import OwnTerms
from termwise.terms.glossary import pair_key
from termwise.terms.termbase import Termbase
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair
from termwise.text.words import fold
from termwise.translation.item import Item


@dataclass(frozen=True)
class Candidate:
    source: str
    target: str
    evidence: str
    examples: tuple[str, ...]


@dataclass
class Terminology:
    """Corrections are the profile's own terms, which go before its unchanged files."""

    store: OwnTerms
    profile: str
    languages: Pair
    files: Sequence[tuple[str, Termbase]]
    memories: list[Memory]
    is_mining: bool

    @staticmethod
    async def of(service: Service, asked: Options) -> "Terminology":
        options, pair = service.jobs.resolved(asked), service.languages(asked)
        resources = service.jobs.resources
        files = [(f.name, await resources.termbase(f, pair)) for f in options.files.termbases]
        memories = [await resources.memory(file, pair) for file in options.files.memories]
        is_mining = service.jobs.memories.is_mining(memories, pair)
        return Terminology(
            service.store.own_terms, options.profile, pair, files, memories, is_mining
        )

    def _own(self) -> tuple[Termbase, frozenset[TermPair]]:
        terms, discarded = self.store.read(self.profile, self.languages)
        return Termbase(self.languages, terms), discarded

    def _in_force(self, text: str, limit: int | None) -> Iterator[tuple[TermPair, str]]:
        own, discarded = self._own()
        settled = {pair_key(pair) for pair in (*own.pairs, *discarded)}
        yield from ((pair, "") for pair in own.search(text, len(own.pairs)))
        for name, termbase in self.files:
            pairs = termbase.pairs if limit is None else termbase.search(text, limit + len(settled))
            yield from ((pair, name) for pair in pairs if pair_key(pair) not in settled)

    def search(self, text: str, limit: int) -> list[tuple[TermPair, str]]:
        """Each pair with the name of its file."""
        return list(islice(self._in_force(text, limit), limit))

    def as_tbx(self) -> bytes:
        pairs = (pair for pair, _ in self._in_force("", None))
        concepts = groupby(pairs, lambda pair: (pair.source, pair.part_of_speech, pair.definition))
        entries = (tbx_writer.Entry(list(alike)) for _, alike in concepts)
        return tbx_writer.write(entries, self.languages, "Exported from a Termwise profile.")

    def _known(self, source: str) -> list[TermPair]:
        """What the deciding termbase has for exactly this source term."""
        for termbase in (self._own()[0], *(termbase for _, termbase in self.files)):
            found = (termbase.pairs[match.value] for match in termbase.sources.find(source))
            same = (p for p in found if fold(p.source) == fold(source) and p.status != Status.HINT)
            if pairs := list(dict.fromkeys(same)):
                return pairs
        return []

    def change(self, added: Sequence[TermPair], removed: Sequence[TermPair]) -> None:
        """A term's other translations come along, since its own terms now hide the file's."""
        if not self.profile:
            raise InputError("terms belong to a profile; choose one")
        limits.check_item(Item("", added))
        added = Termbase.of(added, self.languages).pairs
        changed = {pair_key(pair) for pair in (*added, *removed)}
        others = [p for new in added for p in self._known(new.source) if pair_key(p) not in changed]
        preferred = {fold(pair.source) for pair in added if pair.status is Status.PREFERRED}
        others = [
            replace(pair, status=Status.ADMITTED)
            if pair.status is Status.PREFERRED and fold(pair.source) in preferred
            else pair
            for pair in others
        ]
        self.store.change(self.profile, self.languages, [*reversed(others), *added], removed)

    def to_review(self, limit: int) -> list[Candidate]:
        """Mined pairs on which neither the translator nor a termbase has decided."""
        own, discarded = self._own()
        settled = {pair_key(pair) for pair in (*own.pairs, *discarded)}
        termbases = [termbase for _, termbase in self.files]

        def is_open(candidate: Candidate) -> bool:
            if (key := pair_key(TermPair(candidate.source, candidate.target))) in settled:
                return False
            settled.add(key)
            found = (t.pairs[m.value] for t in termbases for m in t.sources.find(candidate.source))
            return all(pair_key(pair) != key or pair.status is Status.HINT for pair in found)

        return list(islice(filter(is_open, self._candidates()), limit))

    def _candidates(self) -> Iterator[Candidate]:
        for _, termbase in self.files:
            for pair in termbase.described_hints():
                evidence, _, example = pair.definition.partition(": ")
                yield Candidate(pair.source, pair.target, evidence, ("", example))
        for memory in self.memories:
            for one in found.pairs if (found := mined.stored(memory)) else ():
                if one.count > 1:
                    evidence = f"score {one.score:.2f}, in {one.count:,} units"
                    yield Candidate(one.source, one.target, evidence, tuple(one.example))
