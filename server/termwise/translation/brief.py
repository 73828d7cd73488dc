"""All that a prompt may say about one piece of text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from termwise.engines.guard import defuse
from termwise.terms.glossary import FoundTerm
from termwise.text.languages import Formality, Pair

_MOST_TRANSLATIONS_A_HINT = 3


class Hint(NamedTuple):
    source: str
    targets: tuple[str, ...]


def hints_for(terms: Sequence[FoundTerm]) -> tuple[Hint, ...]:
    return tuple(
        Hint(defuse(term.text), tuple(map(defuse, term.allowed[:_MOST_TRANSLATIONS_A_HINT])))
        for term in terms
        if term.allowed
    )


@dataclass(frozen=True)
class Example:
    source: str
    target: str
    target_language: str
    hints: tuple[Hint, ...] = ()


@dataclass(frozen=True)
class Brief:
    """Every text in it is one line, free of control tokens."""

    languages: Pair
    text: str
    hints: tuple[Hint, ...] = ()
    has_tags: bool = False
    demonstrations: tuple[Example, ...] = ()
    """In place of the built-in ones, unless the text has tags."""
    similar: tuple[Example, ...] = ()
    """From a memory, the closest last."""
    likely_answer: str = ""
    """The target of a close match."""
    formality: Formality | None = None
    style: str = ""
    before: str = ""
    after: str = ""
    note: str = ""
    insisted: tuple[str, ...] = ()
    """Target terms that an earlier answer left out."""
    insists_on_register: bool = False
