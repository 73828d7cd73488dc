"""Every check, on one segment."""

from collections.abc import Sequence
from dataclasses import dataclass

from termwise.checks import completeness, literals, numbers
from termwise.checks import terms as term_checks
from termwise.checks.finding import Finding, FindingId
from termwise.checks.terms import TermUse
from termwise.terms.glossary import FoundTerm
from termwise.terms.termbase import Termbase
from termwise.text.concept import Status
from termwise.text.languages import Pair
from termwise.text.segment import Segment
from termwise.text.words import NUMBER


@dataclass(frozen=True)
class Review:
    uses: list[TermUse]
    faults: list[Finding]
    """A finding for each place where something is wrong."""

    @property
    def findings(self) -> list[Finding]:
        return list(dict.fromkeys(self.faults))

    def has(self, *ids: FindingId) -> bool:
        return any(finding.id in ids for finding in self.findings)


def review(
    source: Segment,
    target: Segment,
    pair: Pair,
    terms: Sequence[FoundTerm] = (),
    termbases: Sequence[Termbase] = (),
) -> Review:
    """`terms` are those found in the source; `termbases` may forbid words outright."""
    uses = term_checks.find_uses(terms, target.flat, pair.target)
    if source.text.strip() and not target.text.strip():
        return Review(uses, [Finding(FindingId.NO_TRANSLATION, "there is no translation")])
    source_text, target_text = (literals.without_literals(s.flat) for s in (source, target))
    for use in uses:
        # A term may bring or lose digits and length of its own: "coronavirus", "COVID-19".
        if use.allowed and (use.term.status is Status.KEEP or _changes_digits(use)):
            source_text = source_text.replace(use.term.text, "_")
            target_text = target_text.replace(use.allowed[0].span.of(target.flat), "_")
    return Review(
        uses,
        [
            *term_checks.check(uses, term_checks.find_banned(termbases, target.flat, uses)),
            *literals.check(source, target),
            *numbers.check(source_text, target_text, pair),
            *completeness.check(source_text, target_text, pair),
        ],
    )


def _changes_digits(use: TermUse) -> bool:
    in_source, in_target = (NUMBER.findall(t) for t in (use.term.text, use.allowed[0].value))
    return in_source != in_target
