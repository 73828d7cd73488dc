"""Several termbases as one: which terms a text has, and which termbase decides."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from termwise.terms.termbase import Termbase
from termwise.text.concept import Status, TermPair
from termwise.text.segment import Span
from termwise.text.words import fold

_ENFORCED = (Status.KEEP, Status.PREFERRED, Status.ADMITTED)


def pair_key(pair: TermPair) -> tuple[str, str]:
    return fold(pair.source), fold(pair.target)


@dataclass(frozen=True)
class FoundTerm:
    """A source term in a text, with all that the deciding termbase says of it."""

    text: str
    """As it first stands in the text."""
    spans: tuple[Span, ...]
    pairs: tuple[TermPair, ...]
    """The best translation first."""

    @property
    def status(self) -> Status:
        return self.pairs[0].status

    @property
    def is_enforced(self) -> bool:
        return self.status in _ENFORCED

    @property
    def has_rival_senses(self) -> bool:
        return len({(pair.part_of_speech, pair.definition) for pair in self.pairs}) > 1

    @property
    def allowed(self) -> list[str]:
        if self.status is Status.KEEP:
            return [self.text]
        wanted = _ENFORCED if self.is_enforced else (Status.HINT,)
        return list(dict.fromkeys(pair.target for pair in self.pairs if pair.status in wanted))

    @property
    def forbidden(self) -> list[str]:
        """What one concept forbids and a competing one allows is allowed."""
        allowed = set(map(fold, self.allowed))
        targets = (pair.target for pair in self.pairs if pair.status is Status.FORBIDDEN)
        return [target for target in dict.fromkeys(targets) if fold(target) not in allowed]


@dataclass(frozen=True)
class _Candidate:
    span: Span
    rank: int
    pairs: tuple[TermPair, ...]

    def precedence(self) -> tuple[bool, int, int, int]:
        is_hint = self.pairs[0].status is Status.HINT
        return is_hint, self.span.start - self.span.end, self.rank, self.span.start


def find_terms(text: str, termbases: Sequence[Termbase]) -> list[FoundTerm]:
    """In text order. Where terms overlap the longest wins, then the first termbase."""
    candidates = [
        candidate
        for rank, termbase in enumerate(termbases)
        for candidate in _candidates(text, termbase, rank)
    ]
    taken: list[Span] = []
    spans: defaultdict[tuple[TermPair, ...], list[Span]] = defaultdict(list)
    winners: dict[Span, _Candidate] = {}
    for candidate in sorted(candidates, key=_Candidate.precedence):
        winner = winners.get(candidate.span)
        if winner and winner.pairs[0].status is Status.FORBIDDEN:
            winners[candidate.span] = _completed(winner, candidate)
        elif not any(candidate.span.overlaps(span) for span in taken):
            taken.append(candidate.span)
            winners[candidate.span] = candidate
    for span in sorted(winners):
        spans[winners[span].pairs].append(span)
    return [FoundTerm(found[0].of(text), tuple(found), pairs) for pairs, found in spans.items()]


def _completed(prohibition: _Candidate, later: _Candidate) -> _Candidate:
    """A termbase that only forbids leaves the choice among the rest to the next one."""
    forbidden = {fold(pair.target) for pair in prohibition.pairs}
    rest = [pair for pair in later.pairs if fold(pair.target) not in forbidden]
    return replace(prohibition, pairs=_best_first([*rest, *prohibition.pairs]))


def _best_first(pairs: list[TermPair]) -> tuple[TermPair, ...]:
    order = (*_ENFORCED, Status.HINT, Status.FORBIDDEN)
    return tuple(sorted(pairs, key=lambda pair: order.index(pair.status)))


def _candidates(text: str, termbase: Termbase, rank: int) -> list[_Candidate]:
    by_span: defaultdict[Span, list[tuple[int, int]]] = defaultdict(list)
    for match in termbase.sources.find(text):
        pair, seen = termbase.pairs[match.value], match.span.of(text)
        # A name is not the common word that it is spelt like: Windows, windows.
        if pair.status is Status.KEEP and pair.source[0].isupper() and seen.islower():
            continue
        if pair.status is Status.KEEP and not match.is_exact:
            continue
        closeness = match.is_exact + (seen == pair.source and seen.isupper())
        by_span[match.span].append((closeness, match.value))
    candidates = []
    for span, found in by_span.items():
        closest = max(found)[0]
        indexes = sorted({index for closeness, index in found if closeness == closest})
        candidates.append(_Candidate(span, rank, _best_first([termbase.pairs[i] for i in indexes])))
    return candidates
