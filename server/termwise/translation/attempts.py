"""The model's attempts at a segment, until one passes the checks or none is left."""

import asyncio
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace

from termwise.checks import completeness, language, literals, numbers, register
from termwise.checks.finding import CHECKS, NO_TRANSLATION
from termwise.checks.review import Review
from termwise.checks.terms import keep_changed
from termwise.engines.base import Generator
from termwise.engines.guard import defuse
from termwise.terms.glossary import FoundTerm
from termwise.terms.termbase import Termbase
from termwise.text.concept import Status
from termwise.text.literals import PLACEHOLDER, URL, without_literals
from termwise.text.rules import rules
from termwise.text.segment import Segment
from termwise.text.words import NUMBER
from termwise.translation.acceptance import fixes_something, loses_nothing
from termwise.translation.brief import Brief, hints_for
from termwise.translation.code_repair import with_codes_placed
from termwise.translation.drafting import Drafter
from termwise.translation.item import Passage
from termwise.translation.masking import Masked
from termwise.translation.pieces import halves, join, sentences
from termwise.translation.recall import with_memories
from termwise.translation.register_repair import repair_register
from termwise.translation.setup import Setup
from termwise.translation.term_repair import repair_terms

_CONTEXT_CHARACTERS = 300
_BROKEN = (
    NO_TRANSLATION,
    completeness.untranslated,
    language.wrong_language,
    completeness.omission,
    completeness.repetition,
    completeness.chatter,
)
_LITERALS = (literals.placeholders, literals.urls, numbers.numbers, keep_changed)


@dataclass(frozen=True)
class Attempt:
    target: Segment
    review: Review
    repaired: frozenset[str] = frozenset()


class Attempts(ABC):
    def __init__(self, generator: Generator, setup: Setup, passage: Passage) -> None:
        if passage.ignored:
            setup = replace(setup, ignored=setup.ignored | passage.ignored)
        self._generator, self._setup, self._passage = generator, setup, passage
        self._inline = Termbase.of(passage.terms, setup.languages)
        self._brief = Brief(
            setup.languages,
            text="",
            demonstrations=setup.demonstrations,
            formality=setup.formality,
            style=defuse(setup.style),
            before=defuse(passage.before[-_CONTEXT_CHARACTERS:]),
            after=defuse(passage.after[:_CONTEXT_CHARACTERS]),
            note=defuse(passage.note[-_CONTEXT_CHARACTERS:]),
        )
        self._found: dict[str, list[FoundTerm]] = {}
        self.origin = "source"

    def _terms(self, source: Segment) -> list[FoundTerm]:
        if source.flat not in self._found:
            self._found[source.flat] = self._setup.find(source.flat, self._inline)
        return self._found[source.flat]

    def _review(self, source: Segment, target: Segment) -> Review:
        return self._setup.review(source, target, self._terms(source), self._inline)

    @abstractmethod
    def reused(self, source: Segment) -> Attempt | None:
        """A translation that needs no model."""

    async def joined(self, source: Segment, parts: list[Segment]) -> Attempt:
        """Translate `parts`, which make up `source`. If one has no translation, none has."""
        if len(parts) == 1:
            return await self._best(source)

        async def attempt(part: Segment) -> Attempt:
            return self.reused(part) or await self._best(part)

        attempts = await asyncio.gather(*map(attempt, parts))
        if any(attempt.review.has(NO_TRANSLATION) for attempt in attempts):
            return Attempt(Segment(), self._review(source, Segment()))
        target = join([attempt.target for attempt in attempts], self._setup.languages.target)
        whole = self._review(source, target)
        # One piece's fault can vanish in the whole, as a term does that another piece has.
        own = Counter(fault for attempt in attempts for fault in attempt.review.faults)
        faults = own | Counter(fault for fault in whole.faults if CHECKS[fault.id] not in _BROKEN)
        return Attempt(
            target,
            Review(whole.uses, list(faults.elements())),
            frozenset(term for attempt in attempts for term in attempt.repaired),
        )

    async def _best(self, source: Segment) -> Attempt:
        best = await self._attempt(source)
        if self._setup.repairs:
            async for other in self._second_attempts(source, best.review):
                if fixes_something(other.review, best.review) and (
                    best.review.has(*_BROKEN) or loses_nothing(other.target.flat, best.target.flat)
                ):
                    return other
        return best

    async def _second_attempts(self, source: Segment, first: Review) -> AsyncIterator[Attempt]:
        if first.has(*_BROKEN):
            if len(parts := sentences(source, self._setup.languages.source)) > 1:
                yield await self.joined(source, parts)
            else:
                yield await self._attempt(source, other_prompt=True)
                if first.has(NO_TRANSLATION) and len(parts := halves(source)) > 1:
                    yield await self.joined(source, parts)
        elif first.has_error(*_LITERALS) and (protected := _literals(source, first)):
            yield await self._attempt(source, protected=protected)

    async def _attempt(
        self, source: Segment, protected: Sequence[str] = (), other_prompt: bool = False
    ) -> Attempt:
        masked = Masked(source, protected)
        shown, terms = masked.segment, self._terms(masked.segment)
        if not _has_words_to_translate(shown.flat, terms):
            return Attempt(source, Review(self._review(source, source).uses, []))
        self.origin = "model"
        hints, has_tags = hints_for(terms), bool(shown.codes)
        brief = replace(self._brief, text=shown.markup, hints=hints, has_tags=has_tags)
        if other_prompt:  # decoding is greedy, so only another prompt gives another answer
            brief = replace(brief, before="", after="", note="")
            brief = replace(brief, hints=(), has_tags=has_tags or not hints)
        else:
            brief = with_memories(brief, self._setup, shown.flat, terms)
            hints = brief.hints
        if rules(brief.languages.target).address and register.addresses_reader(
            shown.flat, brief.languages.source
        ):
            brief = replace(brief, insists_on_register=True)  # the examples alone do not decide it
        drafter = Drafter(self._generator, self._setup, shown, terms, brief, self._inline)
        draft = first = await drafter.draft()
        if self._setup.repairs and draft.review.has(register.register):
            drafter, draft = await repair_register(drafter, draft)
        if self._setup.repairs and draft.answer and not draft.review.has(completeness.untranslated):
            if other_prompt:
                drafter = replace(drafter, brief=replace(drafter.brief, hints=hints))
            draft = await repair_terms(drafter, draft)
        answer = draft.segment
        # A protected number that is only placed by guess would hide that its clause is gone.
        if not answer.text.strip() or (protected and not masked.has_its_codes(answer)):
            return Attempt(Segment(), self._review(source, Segment()))
        if not masked.has_its_codes(answer):
            answer = await with_codes_placed(drafter, draft)
        target = masked.restore(answer)
        repaired = (use.term.text for use in first.review.uses if use.is_missing or use.forbidden)
        is_judged = (source, target) == (shown, draft.segment) and not source.codes
        checked = draft.review if is_judged else self._review(source, target)
        return Attempt(target, checked, frozenset(repaired))


def _has_words_to_translate(text: str, terms: Sequence[FoundTerm]) -> bool:
    for term in terms:
        if term.status is Status.KEEP:
            text = text.replace(term.text, " ")
    return any(map(str.isalpha, without_literals(text)))


def _literals(source: Segment, failed: Review) -> list[str]:
    """What can be hidden behind a tag, so that the model cannot change it."""
    found = [*URL.findall(source.flat), *PLACEHOLDER.findall(source.flat)]
    found += [use.term.text for use in failed.uses if use.term.status is Status.KEEP]
    if failed.has(numbers.numbers):
        found += filter(str.isdigit, NUMBER.findall(source.flat))
    return sorted(set(found), key=lambda text: (-len(text), text))
