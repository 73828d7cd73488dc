"""Where a target has the terms that its source calls for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from termwise.terms.glossary import FoundTerm
from termwise.terms.matcher import Match, Matcher
from termwise.terms.termbase import Termbase
from termwise.text.concept import Status
from termwise.text.segment import Span


@dataclass(frozen=True)
class TermUse:
    term: FoundTerm
    allowed: tuple[Match[str], ...]
    forbidden: tuple[Match[str], ...]
    excused: int = 0
    """The places in the source that call for no term: a repetition, another part of speech."""
    is_doubtful: bool = False
    """If the term is missing, the translation may still be right. Repair leaves it alone."""

    @property
    def shortfall(self) -> int:
        """How many more times the source has the term than the target."""
        places = len({match.span.start for match in self.allowed})
        return max(len(self.term.spans) - self.excused - places, 0) if self.term.is_enforced else 0

    @property
    def is_missing(self) -> bool:
        return self.shortfall > 0


@lru_cache(maxsize=1024)
def _matcher(targets: frozenset[str], language: str) -> Matcher[str]:
    return Matcher.of(language, ((text, text) for text in sorted(targets)))


def find_uses(terms: Sequence[FoundTerm], target: str, language: str) -> list[TermUse]:
    allowed = {text for term in terms for text in term.allowed}
    forbidden = {text for term in terms for text in term.forbidden}
    found = _matcher(frozenset(allowed | forbidden), language).find(target, with_inner=True)
    # What a dictionary merely offers does not excuse a forbidden word.
    demanded = {text for term in terms if term.is_enforced for text in term.allowed}
    good = [match for match in found if match.value in demanded]
    unexcused = forbidden - demanded
    suspects = (m for m in found if m.value in unexcused and not m.is_inner)
    bad = [match for match in suspects if not _explained(match, good)]
    clean = (m for m in found if not any(other.span.contains(m.span) for other in bad))
    of_clean, of_bad = _by_value(clean), _by_value(bad)
    return [
        TermUse(
            term,
            _kept(term.text, target) if term.status is Status.KEEP else of_clean(term.allowed),
            of_bad(term.forbidden),
        )
        for term in terms
    ]


def _by_value(matches: Iterable[Match[str]]) -> Callable[[list[str]], tuple[Match[str], ...]]:
    """Looks up those of some terms, in their first order."""
    listed, numbers = list(matches), defaultdict(list)
    for number, match in enumerate(listed):
        numbers[match.value].append(number)
    return lambda values: tuple(listed[n] for n in sorted(n for v in values for n in numbers[v]))


def term_links(uses: Sequence[TermUse], source: str, target: str) -> list[tuple[Span, Span]]:
    """Each term's places in the target, with the nearest of its places in the source."""
    links = []
    for use in uses:
        free = list(use.term.spans)
        for there in list({m.span.start: m.span for m in use.allowed}.values())[: len(free)]:
            drifts = [abs(here.start / len(source) - there.start / len(target)) for here in free]
            links.append((free.pop(drifts.index(min(drifts))), there))
    return links


def _explained(suspect: Match[str], good: Sequence[Match[str]]) -> bool:
    """It is part of an allowed term, or no closer a form of the forbidden word than of that."""
    return any(
        match.span.contains(suspect.span)
        and (match.span != suspect.span or match.is_exact >= suspect.is_exact)
        for match in good
    )


def _kept(text: str, target: str) -> tuple[Match[str], ...]:
    edge = r"[\p{Cased}\p{N}]"
    pattern = rf"(?<!{edge})" + r"\s+".join(map(regex.escape, text.split())) + rf"(?!{edge})"
    return tuple(Match(Span(*m.span()), text, True) for m in regex.finditer(pattern, target))


def find_banned(
    termbases: Sequence[Termbase], target: str, uses: Sequence[TermUse]
) -> list[Match[str]]:
    """Words that a termbase forbids whatever the source says."""
    good = [match for use in uses if use.term.is_enforced for match in use.allowed]
    found = (match for termbase in termbases for match in termbase.banned.find(target))
    return [match for match in found if not _explained(match, good)]
