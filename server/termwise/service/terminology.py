"""A profile's terms in force: its files, and the user's edits over them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from termwise.base.errors import NotFoundError
from termwise.memory.memory import Memory
from termwise.mining import mined
from termwise.service import limits
from termwise.service.requests import Candidate, ListedTerm
from termwise.store.edits import Edit, EditKind, EditLog
from termwise.terms.glossary import find_terms, hint_key, pair_key, term_key
from termwise.terms.overlay import Overlay
from termwise.terms.termbase import Termbase
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair

_TYPED = (EditKind.ADDED, EditKind.REMOVED)


@dataclass
class Terminology:
    log: EditLog
    languages: Pair
    files: Sequence[tuple[str, Termbase]]

    def edits(self) -> list[Edit]:
        return self.log.read(self.languages)

    def overlay(self) -> Overlay:
        return Overlay(self.edits(), self.languages)

    @property
    def termbases(self) -> list[Termbase]:
        return [termbase for _, termbase in self.files]

    def in_force(self, text: str, limit: int | None) -> Iterator[ListedTerm]:
        overlay, hidden = self.overlay(), 2 * len(self.edits())
        layers = overlay.over(self.termbases)

        def fills_a_gap(pair: TermPair) -> bool:
            return any(p is pair for term in find_terms(pair.source, layers) for p in term.pairs)

        added, accepted = (
            [pair for pair in own if text.casefold() in pair.searched]
            for own in (overlay.added, overlay.accepted)
        )
        yield from (ListedTerm(pair, "") for pair in chain(added, filter(fills_a_gap, accepted)))
        for name, termbase in self.files:
            pairs = termbase.pairs if limit is None else termbase.search(text, limit + hidden)
            yield from (ListedTerm(left, name) for left in map(overlay.applied, pairs) if left)

    def _in_files(self, pair: TermPair) -> list[TermPair]:
        """This pair as the files have it, hints aside."""
        found = (
            own
            for termbase in self.termbases
            for own in (
                (p for _, p in termbase.find(pair.source))
                if pair.source
                else termbase.without_source()
            )
        )
        return [p for p in found if pair_key(p) == pair_key(pair) and p.status is not Status.HINT]

    def _removal(self, pair: TermPair) -> tuple[EditKind, TermPair]:
        if found := self._in_files(pair):
            return EditKind.REMOVED, next((p for p in found if p.status is pair.status), found[0])
        return EditKind.DISCARDED, replace(pair, status=Status.HINT)

    def change(
        self,
        added: Sequence[TermPair],
        removed: Sequence[TermPair],
        accepted: Sequence[TermPair],
        discarded: Sequence[TermPair],
    ) -> None:
        """A pair has one edit. A verdict on a mined pair never replaces what the user typed."""
        limits.check_segment("", (*added, *accepted))
        added, removed, accepted, discarded = (
            Termbase.of(pairs, self.languages).pairs
            for pairs in (added, removed, accepted, discarded)
        )
        overlay = self.overlay()
        new: dict[tuple[str, str], tuple[EditKind, TermPair] | None] = {}
        for kind, status, pairs in (
            (EditKind.DISCARDED, Status.HINT, discarded),
            (EditKind.ACCEPTED, Status.ADMITTED, accepted),
        ):
            for pair in pairs:
                if not (old := overlay.edit_of(pair)) or old.kind not in _TYPED:
                    new[pair_key(pair)] = kind, replace(pair, status=status)
        for pair in removed:
            was = old.kind if (old := overlay.edit_of(pair)) else None
            removal = self._removal(pair)
            is_own = was is EditKind.ADDED or (
                was is EditKind.ACCEPTED and removal[0] is EditKind.DISCARDED
            )
            if was is not EditKind.REMOVED or removal[0] is was:
                new[pair_key(pair)] = None if is_own else removal
        new |= {pair_key(pair): (EditKind.ADDED, pair) for pair in added}
        replaced = [edit.id for edit in self.edits() if pair_key(edit.pair) in new]
        self.log.change(self.languages, filter(None, new.values()), replaced)

    def undo(self, ids: Sequence[int]) -> None:
        if unknown := set(ids) - {edit.id for edit in self.edits()}:
            raise NotFoundError(f"this profile has no edit number {min(unknown)}")
        self.log.change(self.languages, (), ids)

    def settle_inherited(self) -> None:
        """Format 2 kept a copy of an added term's other translations, and knew no discarding.

        A row is such a copy if the files have it and a later row has the same source.
        """
        kept: list[Edit] = []
        inherited = self.log.read(self.languages, only_inherited=True)
        later: dict[str, set[Status]] = {}
        for edit in inherited:
            pair = edit.pair
            if edit.kind is EditKind.REMOVED:
                kept.append(Edit(edit.id, *self._removal(pair)))
                continue
            statuses = later.setdefault(term_key(pair.source), set())
            originals = [pair] * bool(statuses)
            if Status.PREFERRED in statuses and pair.status is Status.ADMITTED:
                originals.append(replace(pair, status=Status.PREFERRED))
            if not pair.source or set(originals).isdisjoint(self._in_files(pair)):
                kept.append(edit)
                statuses.add(pair.status)
        self.log.settle(kept, {edit.id for edit in inherited} - {edit.id for edit in kept})

    def to_review(self, memories: Sequence[Memory], limit: int) -> list[Candidate]:
        """Mined pairs on which neither the translator nor a termbase has decided."""
        settled = {hint_key(edit.pair) for edit in self.edits()}

        def is_open(candidate: Candidate) -> bool:
            if (key := hint_key(TermPair(candidate.source, candidate.target))) in settled:
                return False
            settled.add(key)
            found = (p for t in self.termbases for _, p in t.find(candidate.source))
            return all(hint_key(pair) != key or pair.status is Status.HINT for pair in found)

        return list(islice(filter(is_open, self._candidates(memories)), limit))

    def _candidates(self, memories: Sequence[Memory]) -> Iterator[Candidate]:
        for termbase in self.termbases:
            for pair in termbase.guesses():
                yield Candidate(
                    pair.source, pair.target, f"score {pair.score:.2f}", ("", pair.definition)
                )
        for memory in memories:
            for one in found.pairs if (found := mined.stored(memory)) else ():
                if one.count > 1:
                    evidence = f"score {one.score:.2f}, in {one.count:,} units"
                    yield Candidate(one.source, one.target, evidence, tuple(one.example))
