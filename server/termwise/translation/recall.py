"""What the memories contribute to a prompt. Where one contradicts the termbase, it loses."""

from collections.abc import Sequence
from dataclasses import replace

from termwise.checks import numbers
from termwise.checks.completeness import expected_length
from termwise.checks.register import strays
from termwise.engines.guard import defuse
from termwise.memory import similar
from termwise.memory.memory import plain, without_numbers
from termwise.memory.reuse import with_names_swapped
from termwise.store.units import Unit
from termwise.terms.glossary import FoundTerm, find_terms
from termwise.terms.termbase import Termbase
from termwise.terms.uses import find_banned, find_uses
from termwise.text.concept import Status
from termwise.text.languages import Pair
from termwise.translation.brief import Brief, Example, hints_for
from termwise.translation.setup import Setup

_SPECULATION_SCORE = 70


def with_memories(brief: Brief, setup: Setup, text: str, terms: Sequence[FoundTerm]) -> Brief:
    """The closest unit goes last, next to the text itself."""
    if not setup.memories:
        return brief
    pairs = (pair for term in terms if term.status is not Status.HINT for pair in term.pairs)
    demanded = Termbase(setup.languages, tuple(pairs))

    def obeys_termbase(source: str, target: str) -> bool:
        uses = find_uses(find_terms(source, [demanded]), target, setup.languages.target)
        is_wrong = any(use.is_missing or use.forbidden for use in uses)
        return not is_wrong and not find_banned(setup.termbases, target, uses)

    def keeps_register(example: Example) -> bool:
        return not strays(example.source, example.target, setup.languages, setup.formality)

    def is_usable(unit: Unit) -> bool:
        source, target = plain(unit.source), plain(unit.target)
        # A match that could not be adapted shows how a person words this very sentence.
        is_match = not unit.is_machine and without_numbers(source) == without_numbers(text)
        is_sound = is_match or is_well_aligned(source, target, setup.languages)
        return is_sound and obeys_termbase(source, target)

    matches = similar.choose(setup.memories, text, is_usable)
    examples = tuple(
        Example(defuse(plain(unit.source)), defuse(plain(unit.target)), setup.languages.target)
        for _, unit in reversed(matches)
    )
    typical = [e for e in setup.typical if keeps_register(e) and obeys_termbase(e.source, e.target)]
    shown = tuple(map(_with_hints_taken, typical) if setup.termbases else typical)
    # Examples show the words in use. Beside them, mined hints make the translation worse.
    hints = hints_for([term for term in terms if not (examples and _is_mined(term, setup))])
    brief = replace(brief, hints=hints, similar=examples)
    if matches and matches[0].score >= _SPECULATION_SCORE:
        closest = examples[-1]
        likely = with_names_swapped(closest.source, closest.target, text)
        brief = replace(brief, likely_answer=likely)
    return replace(brief, demonstrations=shown or brief.demonstrations)


def _is_mined(term: FoundTerm, setup: Setup) -> bool:
    return any(term.pairs[0] in pairs.look_up(term.pairs[0].source) for pairs in setup.mined)


def is_well_aligned(source: str, target: str, languages: Pair) -> bool:
    """A unit that lacks a part on one side would teach the model to leave parts out."""
    ratio = (len(target) + 10) / (expected_length(source, languages) + 10)
    return 0.75 < ratio < 1.8 and not any(numbers.differences(source, target, languages))


def _with_hints_taken(example: Example) -> Example:
    """Beside a termbase, no example may show that a hint can be ignored."""
    written = example.target.lower()
    return replace(
        example, hints=tuple(h for h in example.hints if h.targets[0].lower() in written)
    )
