"""What a check looks at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from termwise.checks.number_pairs import NumberPairs
from termwise.terms.termbase import Termbase
from termwise.terms.uses import TermUse
from termwise.text.concept import Status
from termwise.text.languages import Formality, Pair
from termwise.text.literals import without_literals
from termwise.text.segment import Segment
from termwise.text.words import NUMBER


@dataclass(frozen=True)
class Subject:
    source: Segment
    target: Segment
    languages: Pair
    uses: Sequence[TermUse] = ()
    termbases: Sequence[Termbase] = ()
    """They may forbid words outright."""
    formality: Formality | None = None

    @cached_property
    def prose(self) -> tuple[str, str]:
        """Both texts without literals, and without terms that bring or lose digits: "COVID-19"."""
        source, target = without_literals(self.source.flat), without_literals(self.target.flat)
        for use in self.uses:
            if use.allowed and (
                use.term.status is Status.KEEP
                or NUMBER.findall(use.term.text) != NUMBER.findall(use.allowed[0].value)
            ):
                source = source.replace(use.term.text, "_")
                target = target.replace(use.allowed[0].span.of(self.target.flat), "_")
        return source, target

    @cached_property
    def numbers(self) -> NumberPairs:
        return NumberPairs(*self.prose, self.languages)
