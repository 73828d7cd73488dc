"""A profile's terms in force: its files, and the corrections over them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from termwise.base.errors import InputError
from termwise.memory.memory import Memory
from termwise.mining import mined
from termwise.service import limits
from termwise.service.requests import Candidate, ListedTerm
from termwise.store.own_terms import OwnTerms
from termwise.terms.glossary import pair_key
from termwise.terms.termbase import Termbase
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair
from termwise.text.words import fold


@dataclass
class Terminology:
    """Corrections are the profile's own terms, which go before its unchanged files."""

    store: OwnTerms
    profile: str
    languages: Pair
    files: Sequence[tuple[str, Termbase]]

    def _own(self) -> tuple[Termbase, frozenset[TermPair]]:
        terms, discarded = self.store.read(self.profile, self.languages)
        return Termbase(self.languages, terms), discarded

    def in_force(self, text: str, limit: int | None) -> Iterator[ListedTerm]:
        own, discarded = self._own()
        settled = {pair_key(pair) for pair in (*own.pairs, *discarded)}
        yield from (ListedTerm(pair, "") for pair in own.search(text, len(own.pairs)))
        for name, termbase in self.files:
            pairs = termbase.pairs if limit is None else termbase.search(text, limit + len(settled))
            yield from (ListedTerm(pair, name) for pair in pairs if pair_key(pair) not in settled)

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
        limits.check_segment("", added)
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

    def to_review(self, memories: Sequence[Memory], limit: int) -> list[Candidate]:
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

        return list(islice(filter(is_open, self._candidates(memories)), limit))

    def _candidates(self, memories: Sequence[Memory]) -> Iterator[Candidate]:
        for _, termbase in self.files:
            for pair in termbase.guesses():
                yield Candidate(
                    pair.source, pair.target, f"score {pair.score:.2f}", ("", pair.definition)
                )
        for memory in memories:
            for one in found.pairs if (found := mined.stored(memory)) else ():
                if one.count > 1:
                    evidence = f"score {one.score:.2f}, in {one.count:,} units"
                    yield Candidate(one.source, one.target, evidence, tuple(one.example))
