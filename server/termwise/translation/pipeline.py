"""The way of one segment: hints, prompt, generation, check, repair."""

from collections.abc import Sequence

from termwise.checks.finding import NO_TRANSLATION
from termwise.engines.base import Generator
from termwise.memory.reuse import exact_matches
from termwise.terms.termbase import Termbase
from termwise.text.concept import TermPair
from termwise.text.segment import Segment
from termwise.translation.attempts import Attempt, Attempts
from termwise.translation.item import Passage
from termwise.translation.pieces import pieces
from termwise.translation.result import Origin, Result, used_term
from termwise.translation.setup import Setup

# Enough to fill a GPU's batch.
SEGMENTS_AT_ONCE = 256
_NOTHING_WHOLE = NO_TRANSLATION.finding("the model's answer was empty or cut off")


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
        Origin(run.origin),
    )


def check(setup: Setup, source: Segment, target: Segment, terms: Sequence[TermPair] = ()) -> Result:
    """Anyone's translation, judged as our own are."""
    inline = Termbase.of(terms, setup.languages)
    found = setup.find(source.flat, inline)
    checked = setup.review(source, target, found, inline)
    uses = tuple(used_term(use, source, target, ()) for use in checked.uses)
    return Result(source, target, tuple(checked.findings), uses, Origin("file"))


class _Run(Attempts):
    def reused(self, source: Segment) -> Attempt | None:
        """An exact match from a memory, if one passes the checks."""
        if source.text.strip():
            for target in exact_matches(self._setup.memories, source, self._setup.languages):
                if not (checked := self._review(source, target)).faults:
                    self.origin = "model" if self.origin == "model" else "memory"
                    return Attempt(target, checked)
        return None
