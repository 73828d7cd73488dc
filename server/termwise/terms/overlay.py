"""A user's edits, laid over the customer's termbases as those are today."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from termwise.store.edits import Edit, EditKind
from termwise.terms.glossary import ENFORCED, hint_key, is_name_beside, pair_key, term_key
from termwise.terms.matcher import Match
from termwise.terms.termbase import Layer, Termbase
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair
from termwise.text.words import fold


class Overlay:
    def __init__(self, edits: Sequence[Edit], languages: Pair) -> None:
        """`edits` has the newest first."""
        self._languages = languages
        newest = {pair_key(edit.pair): edit for edit in reversed(edits)}
        self._edits = {key: e for e in edits if newest[key := pair_key(e.pair)] is e}
        self.accepted = self._of_kind(EditKind.ACCEPTED)
        self.discarded = frozenset(
            hint_key(pair)
            for kind in (EditKind.DISCARDED, EditKind.REMOVED)
            for pair in self._of_kind(kind)
            if pair.status is not Status.FORBIDDEN
        )
        """The hints that are not to be offered."""
        self.added: list[TermPair] = []
        self._by_source: defaultdict[str, list[TermPair]] = defaultdict(list)
        for pair in self._of_kind(EditKind.ADDED):
            self.added.append(self._demoted(pair))
            self._by_source[term_key(pair.source)].append(pair)
        self._banned = {fold(pair.target) for pair in self._by_source[""]}

    def _of_kind(self, kind: EditKind) -> list[TermPair]:
        return [edit.pair for edit in self._edits.values() if edit.kind is kind]

    def _demoted(self, pair: TermPair) -> TermPair:
        """A term has one preferred translation: the one that the user chose last."""
        own = self._by_source.get(term_key(pair.source), ())
        is_second = pair.status is Status.PREFERRED and any(p.status is pair.status for p in own)
        return replace(pair, status=Status.ADMITTED) if is_second else pair

    def edit_of(self, pair: TermPair) -> Edit | None:
        return self._edits.get(pair_key(pair))

    def applied(self, pair: TermPair) -> TermPair | None:
        """What is left of a file's pair."""
        edit, forbids = self.edit_of(pair), pair.status is Status.FORBIDDEN
        if pair.status is Status.HINT and (edit or hint_key(pair) in self.discarded):
            return None
        if edit and edit.kind is EditKind.ADDED:
            return None
        # Who removed a translation has not allowed it, should the next file forbid it.
        is_removed = edit and edit.kind is EditKind.REMOVED
        if edit and is_removed and forbids == (edit.pair.status is Status.FORBIDDEN):
            return None
        if fold(pair.target) in self._banned:
            return replace(pair, status=Status.FORBIDDEN)
        own = self._by_source.get(term_key(pair.source), ())
        if pair.status is Status.KEEP and any(
            p.status in ENFORCED and not is_name_beside(pair, p.source) for p in own
        ):
            return None
        return self._demoted(pair)

    def over(self, files: Sequence[Termbase]) -> list[Termbase]:
        """The termbases in force, in their order of authority."""
        if not self._edits:
            return list(files)
        added = Termbase(self._languages, self.added, layer=Layer.ABOVE)
        firm = [added, *(_Edited(file, self) for file in files)]
        allowed = [p for p in self.accepted if not any(t.banned.find(p.target) for t in firm)]
        layers = (*firm, Termbase(self._languages, allowed, layer=Layer.BELOW))
        return [termbase for termbase in layers if termbase.pairs]


class _Edited(Termbase):
    def __init__(self, file: Termbase, overlay: Overlay) -> None:
        super().__init__(file.languages, file.pairs)
        self._file, self._applied = file, overlay.applied

    def find(self, text: str) -> Iterator[tuple[Match[int], TermPair]]:
        return ((m, left) for m, pair in self._file.find(text) if (left := self._applied(pair)))

    def without_source(self) -> Iterable[TermPair]:
        return filter(None, map(self._applied, self._file.without_source()))
