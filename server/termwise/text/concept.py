"""A termbase entry: its terms and their statuses."""

from dataclasses import dataclass
from enum import StrEnum

from termwise.text.languages import Pair, match_pair
from termwise.text.words import searchable


class Status(StrEnum):
    PREFERRED = "preferred"
    ADMITTED = "admitted"
    FORBIDDEN = "forbidden"
    KEEP = "keep"
    HINT = "hint"


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    language: str
    status: Status = Status.ADMITTED
    part_of_speech: str = ""
    definition: str = ""
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Concept:
    """One meaning, with its terms in any number of languages."""

    terms: tuple[Term, ...]

    def sides(self, pair: Pair) -> tuple[list[Term], list[Term]]:
        """The source terms and the target terms."""
        source, target = match_pair(pair, (term.language for term in self.terms))
        return (
            [term for term in self.terms if term.language == source],
            [term for term in self.terms if term.language == target],
        )


@dataclass(frozen=True, slots=True)
class TermPair:
    """A source term with one of its translations, whose status this is."""

    source: str
    target: str
    status: Status = Status.ADMITTED
    part_of_speech: str = ""
    definition: str = ""
    score: float | None = None
    """Of a hint that mining guessed: how likely it is right."""

    @property
    def searched(self) -> str:
        """What a search by a person looks through."""
        return searchable(f"{self.source}\n{self.target}")
