"""Several termbases as one: which terms a text has, and which termbase decides."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from termwise.terms.matcher import Matcher
from termwise.terms.termbase import Layer, Termbase
from termwise.text.concept import Status, TermPair
from termwise.text.segment import Span
from termwise.text.words import fold

ENFORCED = (Status.KEEP, Status.PREFERRED, Status.ADMITTED)
_LONGEST_ACRONYM = 4


def term_key(source: str) -> str:
    """Case tells two terms apart only in a short acronym: IT is not "it"."""
    is_acronym = source.isupper() and 1 < len(source) <= _LONGEST_ACRONYM
    return source if is_acronym else fold(source)


def pair_key(pair: TermPair) -> tuple[str, str]:
    return term_key(pair.source), fold(pair.target)


def hint_key(pair: TermPair) -> tuple[str, str]:
    """Mining and dictionaries know no case."""
    return fold(pair.source), fold(pair.target)


def is_name_beside(pair: TermPair, word: str) -> bool:
    """A name is not the common word that it is spelt like: Windows, windows."""
    return pair.status is Status.KEEP and pair.source[0].isupper() and word.islower()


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
        return self.status in ENFORCED

    @property
    def has_rival_senses(self) -> bool:
        return len({(pair.part_of_speech, pair.definition) for pair in self.pairs}) > 1

    @property
    def allowed(self) -> list[str]:
        if self.status is Status.KEEP:
            return [self.text]
        wanted = ENFORCED if self.is_enforced else (Status.HINT,)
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
    closeness: int
    layer: Layer

    @property
    def only_forbids(self) -> bool:
        return self.pairs[0].status is Status.FORBIDDEN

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
    firm = [c for c in candidates if c.layer is not Layer.BELOW and c.pairs[0].status in ENFORCED]
    winners: dict[Span, _Candidate] = {}
    covering: defaultdict[int, set[Span]] = defaultdict(set)
    for one in sorted(candidates, key=_Candidate.precedence):
        if one.layer is Layer.BELOW and _displaces(one, firm, termbases[0].languages.target):
            continue
        # A mere prohibition hides none of the shorter terms in it.
        rivals = {span for at in range(*one.span) for span in covering[at]} - {one.span}
        if all(winners[rival].only_forbids for rival in rivals):
            winners[one.span] = _joined(winners[one.span], one) if one.span in winners else one
            for at in range(*one.span):
                covering[at].add(one.span)
    spans: defaultdict[tuple[TermPair, ...], list[Span]] = defaultdict(list)
    for span in sorted(winners):
        spans[winners[span].pairs].append(span)
    return [FoundTerm(found[0].of(text), tuple(found), pairs) for pairs, found in spans.items()]


def _displaces(gap_filler: _Candidate, firm: Sequence[_Candidate], language: str) -> bool:
    """It does not if it is longer and has the firm term in it, as Sicherheitsventil has Ventil."""

    def honours(other: _Candidate) -> bool:
        allowed = Matcher.of(language, ((p.target, p) for p in other.pairs if p.status in ENFORCED))
        is_longer = gap_filler.span != other.span and gap_filler.span.contains(other.span)
        return is_longer and all(allowed.find(pair.target) for pair in gap_filler.pairs)

    return not all(honours(other) for other in firm if other.span.overlaps(gap_filler.span))


def _joined(first: _Candidate, later: _Candidate) -> _Candidate:
    """The user's terms, and a termbase that only forbids, leave the rest to the next one."""
    own, other = first.pairs[0], later.pairs[0]
    if first.layer is Layer.ABOVE:
        is_same_term = term_key(own.source) == term_key(other.source)
        is_closer = later.closeness > first.closeness and not is_same_term
        if other.status in ENFORCED and (is_closer or is_name_beside(other, own.source)):
            return later
        is_looser = later.closeness < first.closeness and not is_same_term
        if not first.only_forbids and (is_looser or other.status is Status.HINT):
            return first
    elif not first.only_forbids:
        return first
    settled = {fold(pair.target) for pair in first.pairs}
    rest = [pair for pair in later.pairs if fold(pair.target) not in settled]
    layer = first.layer if later.only_forbids and later.layer is Layer.FILE else later.layer
    return replace(first, pairs=_best_first([*first.pairs, *rest]), layer=layer)


def _best_first(pairs: list[TermPair]) -> tuple[TermPair, ...]:
    order = (*ENFORCED, Status.HINT, Status.FORBIDDEN)
    return tuple(sorted(pairs, key=lambda pair: order.index(pair.status)))


def _candidates(text: str, termbase: Termbase, rank: int) -> list[_Candidate]:
    by_span: defaultdict[Span, list[tuple[int, int, TermPair]]] = defaultdict(list)
    for match, pair in termbase.find(text):
        seen = match.span.of(text)
        if is_name_beside(pair, seen) or (pair.status is Status.KEEP and not match.is_exact):
            continue
        closeness = match.is_exact + (seen == pair.source and seen.isupper())
        by_span[match.span].append((closeness, match.value, pair))
    candidates = []
    for span, found in by_span.items():
        closest = max(closeness for closeness, _, _ in found)
        pairs = {index: pair for closeness, index, pair in found if closeness == closest}
        best_first = _best_first([pairs[index] for index in sorted(pairs)])
        candidates.append(_Candidate(span, rank, best_first, closest, termbase.layer))
    return candidates
