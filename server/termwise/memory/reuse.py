"""A person's earlier translation of the same sentence, fitted to this one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex
from rapidfuzz.distance import Levenshtein

from termwise.memory import codes, numbers
from termwise.memory.memory import ConfirmedMemory, Memory, plain
from termwise.store.units import Context, Unit
from termwise.text.languages import Pair, with_region
from termwise.text.segment import Segment

_FILE, _OTHER_REGION, _CONFIRMED = range(3)


@dataclass(frozen=True)
class Reuse:
    target: Segment
    """With this segment's codes, numbers and outer space."""
    unit: Unit
    is_adapted: bool
    rivals: tuple[str, ...] = ()
    """Other translations, which neither the context nor the date rules out."""


@dataclass(frozen=True)
class _Candidate:
    unit: Unit
    fitted: codes.Fitted | None
    has_same_numbers: bool
    authority: int
    agreement: tuple[bool, int, bool]

    @property
    def is_exact(self) -> bool:
        return self.has_same_numbers and self.fitted is not None and not self.fitted.is_adapted

    @property
    def standing(self) -> tuple[object, ...]:
        return self.has_same_numbers, self.authority, self.agreement, self.is_exact

    def is_newer_than(self, other: _Candidate) -> bool:
        """A confirmed segment without a date is from before they had one."""
        is_known = bool(other.unit.date) or other.authority != _FILE
        return is_known and self.unit.date > other.unit.date


def best_match(
    memories: Sequence[Memory],
    source: Segment,
    languages: Pair,
    context: Context,
    is_spelt_out: numbers.IsSpeltOut,
    other_numbers: bool = True,
) -> Reuse | None:
    """What the user confirmed goes before the files. Then the context decides, then the date."""
    leading, inner, trailing = source.stripped()
    found = [
        c
        for memory in memories
        for c in _candidates(memory, inner, languages, context, other_numbers)
    ]
    found.sort(key=lambda candidate: (candidate.standing, candidate.unit.date), reverse=True)

    def usable() -> Iterator[tuple[_Candidate, Segment]]:
        in_doubt: set[str] = set()  # what a better unit has superseded does not stand in for it
        for one in found:
            old = plain(one.unit.source)
            target = one.fitted and numbers.swapped(
                old, one.fitted.target, plain(inner), languages, is_spelt_out
            )
            if not target:
                in_doubt.add(old)
            elif one.is_exact or old not in in_doubt:
                yield one, target

    if not (first := next(others := usable(), None)):
        return None
    best, target = first
    rivals: dict[str, None] = {}
    for other, text in others:
        if other.standing != best.standing:
            break
        if plain(text) != plain(target) and not best.is_newer_than(other):
            rivals[plain(text)] = None
    whole = Segment.of(leading, *target.parts, trailing)
    return Reuse(whole, best.unit, not best.is_exact, tuple(rivals))


def is_translated(memories: Sequence[Memory], source: Segment) -> bool:
    units = (u for own in memories for u in own.same_but_for_numbers(source, other_numbers=False))
    return any(plain(unit.source) == plain(source) for unit in units)


def depends_on_context(memories: Sequence[Memory], source: Segment) -> bool:
    units = [unit for memory in memories for unit in memory.same_but_for_numbers(source)]
    return len({unit.target for unit in units}) > 1 and any(unit.context for unit in units)


def _candidates(
    memory: Memory, source: Segment, languages: Pair, here: Context, other_numbers: bool
) -> Iterator[_Candidate]:
    units = memory.same_but_for_numbers(source, other_numbers)
    wanted = numbers.in_text(plain(source))
    has_default = any(not unit.context.keys for unit in units)
    for unit in units:
        there = unit.context
        has_key = not set(there.keys).isdisjoint(here.keys)
        sides = ((there.before, here.before), (there.after, here.after))
        neighbours = sum(not _comparable(a).isdisjoint(_comparable(b)) for a, b in sides)
        is_for_elsewhere = bool(there.keys) and not has_key
        authority = _FILE
        if isinstance(memory, ConfirmedMemory) and not (is_for_elsewhere and here.keys):
            is_own = with_region(memory.languages.target) == with_region(languages.target)
            authority = _CONFIRMED if is_own else _OTHER_REGION
        yield _Candidate(
            unit,
            codes.fitted(unit, source),
            numbers.in_text(plain(unit.source)) == wanted,
            authority,
            (has_key, neighbours, not (is_for_elsewhere and has_default)),
        )


def _comparable(neighbours: Sequence[str]) -> set[str]:
    return {"".join(plain(text).split()) for text in neighbours}


def with_names_swapped(source: str, target: str, text: str) -> str:
    """A guess at the translation of `text`: what `target` took over from `source` is exchanged."""
    old, new = (regex.findall(r"\w+|\S", one) for one in (source, text))
    edits = Levenshtein.editops(old, new)
    swaps = {old[edit.src_pos]: new[edit.dest_pos] for edit in edits if edit.tag == "replace"}
    return regex.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), target)
