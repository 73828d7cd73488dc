"""What the segments of a call share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from termwise.checks.review import Review, review
from termwise.engines.base import Priority
from termwise.engines.models.catalogue import Model
from termwise.memory.memory import Memory
from termwise.terms.dictionary import Dictionary, find_hints
from termwise.terms.glossary import FoundTerm, find_terms, hint_key
from termwise.terms.guesses import without_doubtful
from termwise.terms.senses import likeliest_sense_first
from termwise.terms.termbase import Termbase
from termwise.text.languages import Formality, Pair
from termwise.text.segment import Segment, Span
from termwise.translation.brief import Example, hints_for
from termwise.translation.demonstrations import demonstrations


@dataclass(frozen=True)
class Setup:
    languages: Pair
    termbases: Sequence[Termbase] = ()
    dictionaries: Sequence[Dictionary] = ()
    memories: Sequence[Memory] = ()
    """The most trusted first."""
    mined: Sequence[Dictionary] = ()
    frequent_words: frozenset[str] = frozenset()
    formality: Formality | None = None
    style: str = ""
    model: Model = field(default_factory=lambda: Model(""))
    profile: str = ""
    ignored: frozenset[str] = frozenset()
    """The ids of the checks that are switched off."""
    meaning: bool = False
    """Each result is also judged for its meaning, and gets a risk."""
    repairs: bool = True
    priority: Priority = Priority.DOCUMENT
    demonstrations: tuple[Example, ...] = ()
    """In place of the built-in ones."""
    typical: tuple[Example, ...] = ()
    """Demonstrations from a memory, which go before any other."""
    discarded: frozenset[tuple[str, str]] = frozenset()
    """The hints that the translator has turned down, by `hint_key`."""

    def with_own_demonstrations(self) -> Setup:
        """With a dictionary's own hints, from which the model learns how far to trust them."""
        if not self.dictionaries:
            return self

        def hinted(example: Example) -> Example:
            own = example.hints if self.termbases else ()
            starts = [example.source.find(hint.source) for hint in own]
            taken = [Span(at, at + len(hint.source)) for at, hint in zip(starts, own, strict=True)]
            found = find_hints(example.source, self.dictionaries, self.frequent_words, taken)
            return replace(example, hints=own + hints_for(found) or example.hints)

        informal = self.formality is Formality.INFORMAL
        shown = demonstrations(self.languages, False, informal)
        return replace(self, demonstrations=tuple(map(hinted, shown)))

    def _without_discarded(self, term: FoundTerm) -> FoundTerm:
        return replace(
            term, pairs=tuple(p for p in term.pairs if hint_key(p) not in self.discarded)
        )

    def review(
        self, source: Segment, target: Segment, terms: Sequence[FoundTerm], inline: Termbase
    ) -> Review:
        termbases = [inline, *self.termbases]
        return review(
            source, target, self.languages, terms, termbases, self.formality, self.ignored
        )

    def find(self, text: str, inline: Termbase) -> list[FoundTerm]:
        """The terms in a text, and dictionary hints for the words between them."""
        terms = [
            likeliest_sense_first(term, text, self.languages.source)
            for term in find_terms(text, [inline, *self.termbases])
        ]
        terms = [kept for term in terms if (kept := without_doubtful(term)).pairs]
        taken = [span for term in terms for span in term.spans]
        hints = find_hints(text, [*self.mined, *self.dictionaries], self.frequent_words, taken)
        wanted = [kept for hint in hints if (kept := self._without_discarded(hint)).pairs]
        return sorted([*terms, *wanted], key=lambda term: term.spans[0])
