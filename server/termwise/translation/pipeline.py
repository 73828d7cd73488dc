"""The way of one segment: hints, prompt, generation, check, repair."""

from collections.abc import Sequence

from termwise.checks import numbers
from termwise.checks.finding import MEMORY_AMBIGUOUS, NO_TRANSLATION
from termwise.checks.review import Review
from termwise.engines.base import Chunk, Generator, Request
from termwise.memory.reuse import Reuse, best_match
from termwise.terms.termbase import Termbase
from termwise.text import tagged
from termwise.text.concept import TermPair
from termwise.text.languages import Pair
from termwise.text.segment import Segment
from termwise.text.words import NUMBER
from termwise.translation.attempts import Attempt, Attempts
from termwise.translation.item import Passage
from termwise.translation.pieces import pieces
from termwise.translation.result import Origin, Result, used_term
from termwise.translation.setup import Setup

# Enough to fill a GPU's batch.
SEGMENTS_AT_ONCE = 256
_NOTHING_WHOLE = NO_TRANSLATION.finding("the model's answer was empty or cut off")
_MOST_RIVALS_SHOWN = 3


async def translate(generator: Generator, setup: Setup, passage: Passage) -> Result:
    source = passage.source
    run = _Run(generator, setup, passage)
    done = run.reused(source) or await run.joined(source, pieces(source, setup.languages.source))
    findings = [_NOTHING_WHOLE] if done.review.has(NO_TRANSLATION) else done.review.findings
    return Result(
        source,
        done.target,
        tuple(findings),
        tuple(used_term(use, source, done.target, done.repaired) for use in done.review.uses),
        run.whole_origin(),
    )


class _NeedsModelError(Exception):
    """Ends a run at its first request."""


class _NoModel:
    can_continue = False

    async def complete(self, request: Request) -> Chunk:  # noqa: ARG002
        raise _NeedsModelError

    async def score(self, request: Request, continuation: str) -> None:  # noqa: ARG002
        raise _NeedsModelError


async def without_model(setup: Setup, passage: Passage) -> Result | None:
    """The result for a match, or for a text with nothing to translate."""
    try:
        return await translate(_NoModel(), setup, passage)
    except _NeedsModelError:
        return None


def _is_spelt_out(number: str, text: str, language: str) -> bool:
    return not any(numbers.differences(number, NUMBER.sub(" ", text), Pair(language, language)))


def check(setup: Setup, source: Segment, target: Segment, terms: Sequence[TermPair] = ()) -> Result:
    """Anyone's translation, judged as our own are."""
    inline = Termbase.of(terms, setup.languages)
    found = setup.find(source.flat, inline)
    checked = setup.review(source, target, found, inline)
    uses = tuple(used_term(use, source, target, ()) for use in checked.uses)
    return Result(source, target, tuple(checked.findings), uses, Origin("file"))


class _Run(Attempts):
    def __init__(self, generator: Generator, setup: Setup, passage: Passage) -> None:
        super().__init__(generator, setup, passage)
        self._matches: list[Reuse] = []

    def reused(self, source: Segment) -> Attempt | None:
        """A person's translation stands, with whatever the checks find."""
        setup, place = self._setup, self._passage.place
        if not setup.memories or not source.text.strip():
            return None
        match = best_match(setup.memories, source, setup.languages, place, _is_spelt_out)
        if match is None:
            return None
        checked = self._review(source, match.target)
        if match.is_adapted and self._was_damaged(match, checked):
            return None
        if match.rivals and MEMORY_AMBIGUOUS.id not in setup.ignored:
            others = " and ".join(f'"{text}"' for text in match.rivals[:_MOST_RIVALS_SHOWN])
            doubt = MEMORY_AMBIGUOUS.finding(f"the memory also has {others}")
            checked = Review(checked.uses, [*checked.faults, doubt])
        self._matches.append(match)
        return Attempt(match.target, checked)

    def _was_damaged(self, match: Reuse, checked: Review) -> bool:
        """The adaptation brought a kind of fault that the person's own unit does not have."""
        if not checked.faults:
            return False
        source = tagged.parse(match.unit.source)
        own = self._review(source, tagged.parse_translation(match.unit.target, source))
        return not {fault.id for fault in checked.faults} <= {fault.id for fault in own.faults}

    def whole_origin(self) -> Origin:
        """A segment is a match only if the model had no part in it."""
        if self.origin == "model" or not self._matches:
            return Origin(self.origin)
        kind = "adapted" if any(match.is_adapted for match in self._matches) else "memory"
        if len(self._matches) > 1:
            return Origin(kind)
        unit = self._matches[0].unit
        return Origin(kind, author=unit.author, date=unit.date, context=unit.context)
