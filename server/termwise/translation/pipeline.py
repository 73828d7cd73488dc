"""The way of one segment: hints, prompt, generation, check, repair."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace

from termwise.checks import completeness, literals, numbers
from termwise.checks.finding import CHECKS, NO_TRANSLATION
from termwise.checks.review import Review, review
from termwise.checks.terms import keep_changed
from termwise.engines.base import Generator
from termwise.engines.guard import defuse
from termwise.memory.reuse import exact_matches
from termwise.terms.glossary import FoundTerm
from termwise.terms.termbase import Termbase
from termwise.text.concept import Status, TermPair
from termwise.text.literals import PLACEHOLDER, URL, without_literals
from termwise.text.segment import Segment
from termwise.text.words import NUMBER
from termwise.translation.acceptance import fixes_something, loses_nothing
from termwise.translation.brief import Brief, hints_for
from termwise.translation.code_repair import with_codes_placed
from termwise.translation.drafting import Drafter
from termwise.translation.item import Passage
from termwise.translation.masking import Masked
from termwise.translation.pieces import halves, join, pieces, sentences
from termwise.translation.recall import with_memories
from termwise.translation.result import Origin, Result, used_term
from termwise.translation.setup import Setup
from termwise.translation.term_repair import repair_terms

# Enough to fill a GPU's batch.
SEGMENTS_AT_ONCE = 256
_CONTEXT_CHARACTERS = 300
_BROKEN = (
    NO_TRANSLATION,
    completeness.untranslated,
    completeness.omission,
    completeness.repetition,
    completeness.chatter,
)
_LITERALS = (literals.placeholders, literals.urls, numbers.numbers, keep_changed)
_NOTHING_WHOLE = NO_TRANSLATION.finding("the model's answer was empty or cut off")


@dataclass(frozen=True)
class _Attempt:
    target: Segment
    review: Review
    repaired: frozenset[str] = frozenset()


async def translate(generator: Generator, setup: Setup, passage: Passage) -> Result:
    source, terms, before, after = passage
    brief = Brief(
        setup.languages,
        text="",
        demonstrations=setup.demonstrations,
        formality=setup.formality,
        style=defuse(setup.style),
        before=defuse(before[-_CONTEXT_CHARACTERS:]),
        after=defuse(after[:_CONTEXT_CHARACTERS]),
    )
    run = _Run(generator, setup, Termbase.of(terms, setup.languages), brief)
    done = run.reused(source) or await run.joined(source, pieces(source, setup.languages.source))
    findings = [_NOTHING_WHOLE] if done.review.has(NO_TRANSLATION) else done.review.findings
    return Result(
        source,
        done.target,
        tuple(findings),
        tuple(used_term(use, source, done.target, done.repaired) for use in done.review.uses),
        Origin(run.origin),
    )


def check(setup: Setup, source: Segment, target: Segment, terms: Sequence[TermPair] = ()) -> Result:
    """Anyone's translation, judged as our own are."""
    inline = Termbase.of(terms, setup.languages)
    found = setup.find(source.flat, inline)
    checked = review(source, target, setup.languages, found, [inline, *setup.termbases])
    uses = tuple(used_term(use, source, target, ()) for use in checked.uses)
    return Result(source, target, tuple(checked.findings), uses, Origin("file"))


class _Run:
    def __init__(self, generator: Generator, setup: Setup, inline: Termbase, brief: Brief) -> None:
        self._generator, self._setup, self._inline, self._brief = generator, setup, inline, brief
        self._found: dict[str, list[FoundTerm]] = {}
        self.origin = "source"

    def _terms(self, source: Segment) -> list[FoundTerm]:
        if source.flat not in self._found:
            self._found[source.flat] = self._setup.find(source.flat, self._inline)
        return self._found[source.flat]

    def _review(self, source: Segment, target: Segment) -> Review:
        termbases = [self._inline, *self._setup.termbases]
        return review(source, target, self._setup.languages, self._terms(source), termbases)

    def reused(self, source: Segment) -> _Attempt | None:
        """An exact match from a memory, if one passes the checks."""
        if source.text.strip():
            for target in exact_matches(self._setup.memories, source, self._setup.languages):
                if not (checked := self._review(source, target)).faults:
                    self.origin = "model" if self.origin == "model" else "memory"
                    return _Attempt(target, checked)
        return None

    async def joined(self, source: Segment, parts: list[Segment]) -> _Attempt:
        """Translate `parts`, which make up `source`. If one has no translation, none has."""
        if len(parts) == 1:
            return await self._best(source)

        async def attempt(part: Segment) -> _Attempt:
            return self.reused(part) or await self._best(part)

        attempts = await asyncio.gather(*map(attempt, parts))
        if any(attempt.review.has(NO_TRANSLATION) for attempt in attempts):
            return _Attempt(Segment(), self._review(source, Segment()))
        target = join([attempt.target for attempt in attempts], self._setup.languages.target)
        whole = self._review(source, target)
        # One piece's fault can vanish in the whole, as a term does that another piece has.
        own = Counter(fault for attempt in attempts for fault in attempt.review.faults)
        faults = own | Counter(fault for fault in whole.faults if CHECKS[fault.id] not in _BROKEN)
        return _Attempt(
            target,
            Review(whole.uses, list(faults.elements())),
            frozenset(term for attempt in attempts for term in attempt.repaired),
        )

    async def _best(self, source: Segment) -> _Attempt:
        best = await self._attempt(source)
        if self._setup.repairs:
            async for other in self._second_attempts(source, best.review):
                if fixes_something(other.review, best.review) and (
                    best.review.has(*_BROKEN) or loses_nothing(other.target.flat, best.target.flat)
                ):
                    return other
        return best

    async def _second_attempts(self, source: Segment, first: Review) -> AsyncIterator[_Attempt]:
        if first.has(*_BROKEN):
            if len(parts := sentences(source, self._setup.languages.source)) > 1:
                yield await self.joined(source, parts)
            else:
                yield await self._attempt(source, other_prompt=True)
                if first.has(NO_TRANSLATION) and len(parts := halves(source)) > 1:
                    yield await self.joined(source, parts)
        elif first.has(*_LITERALS) and (protected := _literals(source, first)):
            yield await self._attempt(source, protected=protected)

    async def _attempt(
        self, source: Segment, protected: Sequence[str] = (), other_prompt: bool = False
    ) -> _Attempt:
        masked = Masked(source, protected)
        shown, terms = masked.segment, self._terms(masked.segment)
        if not _has_words_to_translate(shown.flat, terms):
            return _Attempt(source, Review(self._review(source, source).uses, []))
        self.origin = "model"
        hints, has_tags = hints_for(terms), bool(shown.codes)
        brief = replace(self._brief, text=shown.markup, hints=hints, has_tags=has_tags)
        if other_prompt:  # decoding is greedy, so only another prompt gives another answer
            brief = replace(brief, hints=(), has_tags=has_tags or not hints, before="", after="")
        else:
            brief = with_memories(brief, self._setup, shown.flat, terms)
            hints = brief.hints
        drafter = Drafter(self._generator, self._setup, shown, terms, brief)
        draft = first = await drafter.draft()
        if self._setup.repairs and draft.answer and not draft.review.has(completeness.untranslated):
            drafter = replace(drafter, brief=replace(brief, hints=hints))
            draft = await repair_terms(drafter, draft, self._inline.pairs)
        answer = draft.segment
        # A protected number that is only placed by guess would hide that its clause is gone.
        if not answer.text.strip() or (protected and not masked.has_its_codes(answer)):
            return _Attempt(Segment(), self._review(source, Segment()))
        if not masked.has_its_codes(answer):
            answer = await with_codes_placed(drafter, draft)
        target = masked.restore(answer)
        repaired = (use.term.text for use in first.review.uses if use.is_missing or use.forbidden)
        is_judged = (source, target) == (shown, draft.segment) and not source.codes
        is_judged &= all(pair.source for pair in self._inline.pairs)  # none forbids outright
        checked = draft.review if is_judged else self._review(source, target)
        return _Attempt(target, checked, frozenset(repaired))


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
