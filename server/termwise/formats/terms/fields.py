"""What the fields of a termbase mean, under the names that standards and vendors give them."""

import unicodedata
from collections.abc import Collection, Iterable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import regex

from termwise.formats.terms import statuses
from termwise.formats.terms.reading import Reading, quoted
from termwise.formats.terms.vocabulary import clean, lexicon
from termwise.text.concept import Status, Term

Field = tuple[str, str]

OWN_STATUS_NOTE = "Termwise status: "
"""TBX-Basic has no field for keep and hint, so they are written as a note."""
OWN_SCORE_NOTE = "Termwise score: "

_SCORE = regex.compile(r"0([.,]\d+)?|1([.,]0+)?")
# Earlier releases wrote a guess's score into its definition.
_SCORED_DEFINITION = regex.compile(r"score (\d\.\d+)(?:, [\d,]+ times in the corpus)?: ?(.*)")


class Role(StrEnum):
    STATUS = "status"
    FLAGS = "flags"
    TICK = "tick"
    """Its name is a status, and its value yes or no."""
    COMMENT = "comment"
    DEFINITION = "definition"
    PART_OF_SPEECH = "part_of_speech"
    SCORE = "score"


class Meaning(NamedTuple):
    name: str
    role: Role
    kinds: frozenset[str] = frozenset()
    """Of the words in a tick's name."""


@lru_cache(maxsize=1024)
def field_key(name: str) -> str:
    return regex.sub(r"^x-|[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def role_of(kinds: Collection[str]) -> Role | None:
    """By the kinds of the words in a field's name. An unknown word has the empty kind."""
    if any(
        kind in kinds for kind in ("other", "class", "")
    ):  # as "process status", which has values of its own
        return Role.FLAGS if "status" in kinds or "flags" in kinds else None
    if role := next((role for role in Role if role in kinds), None):
        return role
    return Role.TICK if statuses.meaning(set(kinds) - {"neutral", "hint"}) else None


@lru_cache(maxsize=1024)
def _meaning(name: str) -> Meaning | None:
    words = lexicon("header", "status").scan(regex.sub(r"(?i)^x-|^\{.*\}", "", name))
    kinds = frozenset(word.kind for word in words)
    role = None if "source" in kinds else role_of(kinds)  # a definition's source is no definition
    return Meaning(name, role, kinds) if role else None


def named(fields: Iterable[Field]) -> Iterable[tuple[Meaning, str]]:
    """The fields of an XML file that say something about a term."""
    for name, value in fields:
        for note, role in ((OWN_STATUS_NOTE, Role.STATUS), (OWN_SCORE_NOTE, Role.SCORE)):
            if value.startswith(note):
                yield Meaning(name, role), clean(value.removeprefix(note))
                break
        else:
            if meaning := _meaning(name):
                yield meaning, clean(value)


def _status_of(meaning: Meaning, value: str, term: str, reading: Reading | None) -> Status | None:
    """`reading` is given where the status matters, so that an unclear one is an error."""
    if meaning.role is Role.FLAGS:
        return statuses.of_flags(value)
    if meaning.role is Role.TICK:
        return _ticked(meaning, value, term, reading)
    if meaning.role is not Role.STATUS or statuses.is_blank(value):
        return None
    status = statuses.of_status(value, term)
    if reading and status is None:
        raise reading.unclear(
            f"the status {quoted(value)} in {quoted(meaning.name)} is unclear; change it to "
            "preferred, admitted, forbidden, do not translate or hint, or empty it"
        )
    if reading and status is not None and value.lower() != status:
        reading.note(f"Read as {status}, by the status", value)
    return status


def _remarked(
    value: str, term: str, reading: Reading | None, is_untranslated: bool
) -> Status | None:
    if not statuses.may_say_something(value, term):
        return None
    status = statuses.of_remark(value, term)
    if status is Status.KEEP and not is_untranslated:
        return None  # it is about a part, as the name in "AquaJet pump"
    if reading and status not in (None, Status.ADMITTED):
        reading.note(f"The comment is taken as the status {status}", value)
    elif reading and status is None and statuses.warns(value):
        reading.note("The comment forbids nothing, as it may be about another word", value)
    return status


def _ticked(meaning: Meaning, value: str, term: str, reading: Reading | None) -> Status | None:
    answer = statuses.answer(value)
    if answer is not None or value == term:
        return statuses.meaning(meaning.kinds, is_denied=answer is False)
    status = statuses.of_flags(value)
    restricts = statuses.meaning(meaning.kinds) in (Status.FORBIDDEN, Status.KEEP)
    if reading and restricts and status is None and not statuses.is_blank(value):
        raise reading.unclear(
            f"{quoted(value)} in {quoted(meaning.name)} is unclear; change it to yes or no"
        )
    return status


def make_term(
    text: str,
    language: str,
    fields: Iterable[tuple[Meaning, str]],
    reading: Reading | None,
    status: Status | None = None,
    *,
    is_untranslated: bool = False,
) -> Term:
    """`fields` run from the term's own to its entry's. The strictest status among them holds."""
    found = [status]
    part_of_speech = definition = score = ""
    reading = reading if reading and reading.is_target(language) else None
    for meaning, value in fields:
        if not value:
            continue
        if meaning.role is Role.PART_OF_SPEECH:
            part_of_speech = part_of_speech or value.lower()
        elif meaning.role is Role.DEFINITION:
            definition = definition or value
        elif meaning.role is Role.SCORE:
            score = value
        elif meaning.role is Role.COMMENT:
            found.append(_remarked(value, text, reading, is_untranslated))
        else:
            found.append(_status_of(meaning, value, text, reading))
    status = statuses.strictest(found) or Status.ADMITTED
    if definition and (scored := _SCORED_DEFINITION.match(definition)):
        score, definition = scored.groups()
    is_guess = status is Status.HINT and _SCORE.fullmatch(score)
    likelihood = float(score.replace(",", ".")) if is_guess else None
    return Term(text, language, status, part_of_speech, definition, likelihood)
