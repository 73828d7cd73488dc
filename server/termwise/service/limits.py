"""What a request may hold."""

from collections.abc import Iterable

from termwise.base.errors import InputError
from termwise.checks.finding import CHECKS, NO_TRANSLATION
from termwise.engines.base import Priority
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Formality
from termwise.translation.item import Item, Passage

LONGEST_SEGMENT = 20_000
LONGEST_STYLE = 1_000
LONGEST_TERM = 500
LONGEST_PROFILE_NAME = 200
MOST_PREFETCHED = 256
MOST_QUEUED = {Priority.INTERACTIVE: 512, Priority.PREFETCH: 1024, Priority.DOCUMENT: 4096}


def check_length(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {limit:,}")


def checked(item: Item) -> Passage:
    check_segment(item.text, item.terms)
    return item.parsed()


def check_segment(text: str, terms: Iterable[TermPair] = ()) -> None:
    check_length("the segment", text, LONGEST_SEGMENT)
    for term in terms:
        check_length("a term", max(term.source, term.target, key=len), LONGEST_TERM)
        lacks_source = not term.source.strip() and term.status != Status.FORBIDDEN
        if lacks_source or (not term.target.strip() and term.status != Status.KEEP):
            raise InputError("a term needs a source and a target")


def check_ignored(ids: Iterable[str]) -> None:
    known = [id_ for id_ in CHECKS if id_ != NO_TRANSLATION.id]
    if unknown := [id_ for id_ in ids if id_ not in known]:
        raise InputError(f"there is no check {unknown[0]!r} to ignore: use {', '.join(known)}")


def check_style(formality: str, style: str) -> None:
    check_length("the style instruction", style, LONGEST_STYLE)
    if formality and formality not in tuple(Formality):
        raise InputError(f"unknown formality {formality!r}: use formal or informal")
