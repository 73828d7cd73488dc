"""What stays the same from one segment of a job to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from termwise.engines.base import Priority
from termwise.languages import Pair
from termwise.terms.dictionary import Dictionary, find_hints
from termwise.terms.glossary import FoundTerm, find_terms
from termwise.terms.senses import likeliest_sense_first
from termwise.terms.termbase import Termbase
from termwise.translation.brief import Formality


@dataclass(frozen=True)
class Job:
    languages: Pair
    termbases: Sequence[Termbase] = ()
    dictionaries: Sequence[Dictionary] = ()
    frequent_words: frozenset[str] = frozenset()
    formality: Formality | None = None
    style: str = ""
    prompt_style: str = "dipmt"
    repairs: bool = True
    priority: Priority = Priority.DOCUMENT

    def find(self, text: str, inline: Termbase) -> list[FoundTerm]:
        """The terms in a text, and dictionary hints for the words between them."""
        terms = [
            likeliest_sense_first(term, text, self.languages.source)
            for term in find_terms(text, [inline, *self.termbases])
        ]
        taken = [span for term in terms for span in term.spans]
        hints = find_hints(text, self.dictionaries, self.frequent_words, taken)
        return sorted([*terms, *hints], key=lambda term: term.spans[0])
