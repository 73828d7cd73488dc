"""What a caller gets for a segment. proto/termwise/v1/termwise.proto describes each field."""

from collections.abc import Container
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from termwise.checks.finding import Finding
from termwise.store.units import NOWHERE, Context
from termwise.terms.glossary import FoundTerm
from termwise.terms.uses import TermUse
from termwise.text.concept import Status, TermPair
from termwise.text.segment import Segment, Span


class Outcome(StrEnum):
    USED = "used"
    REPAIRED = "repaired"
    MISSING = "missing"
    FORBIDDEN = "forbidden"
    UNUSED = "unused"


@dataclass(frozen=True)
class TermResult:
    source: str
    target: str
    status: Status
    source_spans: tuple[Span, ...]
    pairs: tuple[TermPair, ...]
    outcome: Outcome | None = None
    target_spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Origin:
    kind: str
    model: str = ""
    prompt: str = ""
    notices: tuple[str, ...] = ()
    author: str = ""
    date: str = ""
    context: Context = NOWHERE

    @property
    def is_match(self) -> bool:
        """Its words are a person's."""
        return self.kind in ("memory", "adapted")


@dataclass(frozen=True)
class Translation:
    source: str
    target: str
    findings: tuple[Finding, ...]
    terms: tuple[TermResult, ...]
    origin: Origin
    risk: float | None = None

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class Result:
    """A translation behind the door."""

    source: Segment
    target: Segment
    findings: tuple[Finding, ...]
    terms: tuple[TermResult, ...]
    origin: Origin
    risk: float | None = None
    """From 0 to 1: how likely the meaning is wrong. None if that was not judged."""

    def as_text(self) -> Translation:
        return Translation(
            self.source.markup,
            self.target.markup,
            self.findings,
            self.terms,
            self.origin,
            self.risk,
        )


def found_term(term: FoundTerm, source: Segment) -> TermResult:
    spans = tuple(map(source.markup_span, term.spans))
    return TermResult(
        term.text, (term.allowed or term.forbidden)[0], term.status, spans, term.pairs
    )


def used_term(
    use: TermUse, source: Segment, target: Segment, repaired: Container[str]
) -> TermResult:
    found = found_term(use.term, source)
    if use.forbidden or use.is_missing:
        outcome = Outcome.FORBIDDEN if use.forbidden else Outcome.MISSING
    elif use.allowed:
        outcome = Outcome.REPAIRED if use.term.text in repaired else Outcome.USED
    else:
        outcome = Outcome.UNUSED
    spans = sorted({target.markup_span(match.span) for match in use.forbidden or use.allowed})
    written = use.allowed[0].value if use.allowed else found.target
    return TermResult(
        found.source, written, found.status, found.source_spans, found.pairs, outcome, tuple(spans)
    )
