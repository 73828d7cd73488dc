"""Whether a target has the terms that its source calls for."""

from collections.abc import Iterator

from termwise.checks.finding import Check, Message, Severity, graded
from termwise.checks.subject import Subject
from termwise.terms.uses import TermUse, find_banned
from termwise.text.concept import Status


def _shortfalls(subject: Subject, of_kept: bool) -> Iterator[tuple[TermUse, str]]:
    for use in subject.uses:
        if (use.term.status is Status.KEEP) is of_kept:
            yield from [(use, " each time" if len(use.term.spans) > 1 else "")] * use.shortfall


@Check("keep-changed", Severity.ERROR, "A do-not-translate term was changed")
def keep_changed(subject: Subject) -> Iterator[str]:
    for use, each in _shortfalls(subject, of_kept=True):
        yield f'"{use.term.text}" must stay as it is{each}'


@Check(
    "term-missing",
    Severity.ERROR,
    "The target has an allowed translation less often than the source has the term",
)
def term_missing(subject: Subject) -> Iterator[Message]:
    for use, each in _shortfalls(subject, of_kept=False):
        allowed = " or ".join(f'"{text}"' for text in use.term.allowed)
        yield graded(f'"{use.term.text}" should be {allowed}{each}', not use.is_doubtful)


@Check("term-forbidden", Severity.ERROR, "The target has a forbidden term")
def term_forbidden(subject: Subject) -> Iterator[Message]:
    for use in subject.uses:
        for match in use.forbidden:
            yield graded(f'"{match.value}" is forbidden for "{use.term.text}"', not match.is_part)
    told = {match.value for use in subject.uses for match in use.forbidden}
    for match in find_banned(subject.termbases, subject.target.flat, subject.uses):
        if match.value not in told:
            yield graded(f'"{match.value}" is forbidden', not match.is_part)
