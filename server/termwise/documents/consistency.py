"""A term with several allowed translations keeps one of them through a document."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from termwise.checks.finding import TERM_INCONSISTENT
from termwise.formats.content import Slot
from termwise.text.concept import Status, TermPair
from termwise.text.segment import Segment
from termwise.translation.item import Passage
from termwise.translation.result import Outcome, Result, TermResult

Check = Callable[[Segment, Segment], Result]
Synonyms = tuple[TermPair, ...]

_ALLOWED = (Status.PREFERRED, Status.ADMITTED)
_MOST_EXISTING = 5000


def _choices(result: Result) -> Iterator[tuple[Synonyms, TermResult]]:
    """The terms that had a choice. Another sense of the word is no synonym."""
    for term in result.terms:
        senses = [(p.part_of_speech, p.definition) for p in term.pairs if p.target == term.target]
        synonyms = tuple(
            pair
            for pair in term.pairs
            if pair.status in _ALLOWED and (pair.part_of_speech, pair.definition) in senses
        )
        if len(synonyms) > 1 and term.outcome in (Outcome.USED, Outcome.REPAIRED):
            yield synonyms, term


def deviations(
    results: Mapping[Passage, Result], kept: Sequence[Slot], check: Check
) -> list[tuple[Passage, Passage]]:
    """Each item that strays, and the same with the document's choices as its own terms.

    What people wrote decides, then the termbase's preference, then the majority.
    """
    by_people: defaultdict[Synonyms, Counter[str]] = defaultdict(Counter)
    by_model: defaultdict[Synonyms, Counter[str]] = defaultdict(Counter)
    for result in results.values():
        for synonyms, term in _choices(result):
            (by_people if result.origin.is_match else by_model)[synonyms][term.target] += 1
    for slot in kept[:_MOST_EXISTING] if by_model else ():
        if slot.target:
            for synonyms, term in _choices(check(slot.source, slot.target)):
                by_people[synonyms][term.target] += 1

    def chosen(synonyms: Synonyms) -> TermPair:
        def rank(pair: TermPair) -> tuple[int, bool, int]:
            count = by_model[synonyms][pair.target]
            is_preferred = count > 0 and pair.status is Status.PREFERRED
            return by_people[synonyms][pair.target], is_preferred, count

        return max(synonyms, key=rank)

    found = []
    for item, result in results.items():
        wanted = [(chosen(synonyms), term) for synonyms, term in _choices(result)]
        if not result.origin.is_match and any(p.target != t.target for p, t in wanted):
            banned = [p for _, term in wanted for p in term.pairs if p.status is Status.FORBIDDEN]
            settled = {pair.source for pair, _ in wanted}
            others = [pair for pair in item.terms if pair.source not in settled]
            found.append((item, item._replace(terms=(*(p for p, _ in wanted), *banned, *others))))
    return found


def better(first: Result, second: Result, asked: Passage) -> Result:
    """The second, unless it has a fault that the first lacks; then the first, with a finding."""
    if second.target.parts and set(second.findings) <= set(first.findings):
        return second
    strays = (
        TERM_INCONSISTENT.finding(f'"{term.source}" is "{pair.target}" elsewhere')
        for synonyms, term in _choices(first)
        for pair in asked.terms
        if pair in synonyms and pair.target != term.target
    )
    return replace(first, findings=(*first.findings, *strays))
