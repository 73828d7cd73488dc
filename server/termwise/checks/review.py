"""Every check, on one segment."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from termwise.checks import (
    completeness,
    language,
    literals,
    negation,
    numbers,
    register,
    typing_slips,
)
from termwise.checks import terms as term_checks
from termwise.checks.finding import CHECKS, NO_TRANSLATION, Check, Finding, Severity
from termwise.checks.subject import Subject
from termwise.terms.doubts import weighed
from termwise.terms.glossary import FoundTerm
from termwise.terms.termbase import Termbase
from termwise.terms.uses import TermUse, find_uses
from termwise.text.languages import Formality, Pair
from termwise.text.segment import Segment

ALL = "all"
"""In place of an id, from a file that switches every check off."""
_IN_ORDER = [
    check
    for module in (
        term_checks,
        literals,
        numbers,
        completeness,
        language,
        negation,
        typing_slips,
        register,
    )
    for check in CHECKS.values()
    if check.find and check.find.__module__ == module.__name__
]


@dataclass(frozen=True)
class Review:
    uses: list[TermUse]
    faults: list[Finding]
    """A finding for each place where something is wrong."""

    @property
    def findings(self) -> list[Finding]:
        return list(dict.fromkeys(self.faults))

    def has(self, *checks: Check) -> bool:
        return any(finding.id == check.id for finding in self.faults for check in checks)

    def has_error(self, *checks: Check) -> bool:
        """Only this may start a repair that could do harm."""
        return Review([], [f for f in self.faults if f.severity is Severity.ERROR]).has(*checks)


def review(
    source: Segment,
    target: Segment,
    pair: Pair,
    terms: Sequence[FoundTerm] = (),
    termbases: Sequence[Termbase] = (),
    formality: Formality | None = None,
    ignored: Container[str] = (),
) -> Review:
    """`terms` are those found in the source."""
    uses = find_uses(terms, target.flat, pair.target)
    uses = [weighed(use, source.flat, target.flat, pair) for use in uses]
    if source.text.strip() and not target.text.strip() and not literals.is_bracketed_word(target):
        return Review(uses, [NO_TRANSLATION.finding("there is no translation")])
    subject = Subject(source, target, pair, uses, termbases, formality)
    checks = (check for check in _IN_ORDER if check.id not in ignored and ALL not in ignored)
    return Review(uses, [finding for check in checks for finding in check.run(subject)])
