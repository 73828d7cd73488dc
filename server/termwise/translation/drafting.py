"""Asks the model about one masked piece of text, and judges what comes back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from termwise.checks import literals
from termwise.checks.completeness import expected_length
from termwise.checks.review import Review
from termwise.engines.base import Generator, Request
from termwise.engines.guard import defuse
from termwise.engines.models.catalogue import Thresholds
from termwise.terms.glossary import FoundTerm
from termwise.terms.termbase import Termbase
from termwise.text.segment import Segment
from termwise.translation.brief import Brief, Hint
from termwise.translation.masking import parse_answer
from termwise.translation.prompts import STYLES
from termwise.translation.setup import Setup
from termwise.translation.tidying import tidy

_LOOP_CHARACTERS = 32


@dataclass(frozen=True)
class Draft:
    answer: str
    """With the model's tags. Empty if the model gave nothing whole."""
    segment: Segment
    review: Review


@dataclass(frozen=True)
class Drafter:
    generator: Generator
    setup: Setup
    source: Segment
    terms: Sequence[FoundTerm]
    brief: Brief
    inline: Termbase
    """Given for this very segment, so their sense is not in doubt."""

    @property
    def thresholds(self) -> Thresholds:
        return self.setup.model.thresholds

    def request(self, answer_start: str = "", max_tokens: int | None = None) -> Request:
        prompt = replace(
            STYLES[self.setup.model.prompt_style](self.brief), answer_start=answer_start
        )
        hinted = sum(len(hint.targets[0]) for hint in self.brief.hints)
        longest = round(2 * expected_length(self.brief.text, self.setup.languages)) + hinted + 40
        # A small vocabulary may spend a token on each byte of a character.
        most = max_tokens or min(3 * longest, 3000)
        likely = "" if max_tokens or answer_start else self.brief.likely_answer
        runs_away = partial(_runs_away, self.brief.text, longest)
        return Request(prompt, most, self.setup.priority, runs_away, likely)

    async def draft(self) -> Draft:
        answer = await self.generator.complete(self.request())
        # In a chat, a model may go on with the list that a source announces.
        line, is_ended, _ = answer.text.lstrip().partition("\n")
        return self.judge(answer.text if answer.is_complete else line * bool(is_ended))

    async def alone(self, words: str, hints: tuple[Hint, ...] = ()) -> str:
        """Some words translated alone: to recognise them in an answer, never to paste them in."""
        brief = Brief(self.setup.languages, defuse(words), hints)
        draft = await replace(self, source=Segment.of(words), terms=(), brief=brief).draft()
        return draft.segment.text.rstrip(".")

    def judge(self, answer: str) -> Draft:
        """Misplaced tags are not held against an answer: they can be placed without the model."""
        allowed = [target for term in self.terms for target in term.allowed]
        answer = tidy(answer, self.source.markup, self.setup.languages, allowed)
        segment = parse_answer(answer)
        found = self.setup.review(self.source, segment, self.terms, self.inline)
        faults = [fault for fault in found.faults if fault.id != literals.tags.id]
        return Draft(answer, segment, Review(found.uses, faults))


def _runs_away(source: str, longest: int, answer: str) -> bool:
    """It is far too long, or repeats its end more often than the source repeats anything."""
    if len(answer) > longest:
        return True
    repeats = answer.count(answer[-_LOOP_CHARACTERS:])
    if repeats < 3:
        return False
    size = max(_LOOP_CHARACTERS * len(source) // longest // 2, 1)
    stretches = Counter(source[start : start + size] for start in range(len(source)))
    return repeats > 1 + max(stretches.values(), default=0)
