"""A person's earlier translation of the same sentence, or of a close one, fitted to this one."""

from collections.abc import Iterator, Sequence

import regex
from rapidfuzz.distance import Levenshtein

from termwise.alignment.codes import place_codes
from termwise.memory.memory import Memory, plain
from termwise.store.units import Unit
from termwise.text import tagged
from termwise.text.languages import Pair
from termwise.text.rules import rules
from termwise.text.segment import Code, Part, Segment
from termwise.text.words import NUMBER


def exact_matches(memories: Sequence[Memory], source: Segment, pair: Pair) -> Iterator[Segment]:
    """With this segment's codes, numbers and outer space. The caller must still check them."""
    text, (leading, inner, trailing) = plain(source), source.stripped()
    units = [unit for memory in memories for unit in memory.same_but_for_numbers(source)]
    for unit in sorted(units, key=lambda unit: plain(unit.source) != text):
        changes = _changed_numbers(plain(unit.source), text, pair)
        target = _with_codes(unit, inner)
        if changes is not None and (fitted := _with_numbers(target, changes)):
            yield Segment.of(leading, *fitted.parts, trailing)


def with_names_swapped(source: str, target: str, text: str) -> str:
    """A guess at the translation of `text`: what `target` took over from `source` is exchanged."""
    old, new = (regex.findall(r"\w+|\S", one) for one in (source, text))
    edits = Levenshtein.editops(old, new)
    swaps = {old[edit.src_pos]: new[edit.dest_pos] for edit in edits if edit.tag == "replace"}
    return regex.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), target)


def _changed_numbers(old: str, new: str, pair: Pair) -> dict[str, str] | None:
    """None where swapping the digits alone might not do."""
    pairs = set(zip(NUMBER.findall(old), NUMBER.findall(new), strict=True))
    changes = {before: after for before, after in pairs if before != after}
    if changes and (len(dict(pairs)) != len(pairs) or rules(pair.target).has_many_plurals):
        return None
    ordinal = rules(pair.source).ordinal or "(?!)"
    for before, after in changes.items():
        # 1st and 3rd, one and many, and March and April need other words.
        is_counting = regex.search(rf"(?<!\d){regex.escape(before)}({ordinal}|\. \p{{L}})", old)
        if is_counting or {before, after} & {"0", "1"} or _shape(before) != _shape(after):
            return None
    return changes


def _shape(number: str) -> str:
    return regex.sub(r"\d+", "0", number)


def _with_numbers(target: Segment, changes: dict[str, str]) -> Segment | None:
    """Each number keeps the target's own separators."""
    new_digits = {tuple(regex.findall(r"\d+", old)): new for old, new in changes.items()}
    unseen = set(new_digits)

    def swap(number: "regex.Match[str]") -> str:
        groups = tuple(regex.findall(r"\d+", number[0]))
        if groups not in new_digits:
            return number[0]
        unseen.discard(groups)
        digits = iter(regex.findall(r"\d+", new_digits[groups]))
        return regex.sub(r"\d+", lambda _: next(digits), number[0])

    swapped = target.with_texts(lambda text: NUMBER.sub(swap, text))
    return None if unseen else swapped


def _with_codes(unit: Unit, source: Segment) -> Segment:
    """Codes in the same places are swapped one for one. Otherwise they are placed anew."""
    old = tagged.parse(unit.source.strip())
    target = tagged.parse_translation(unit.target.strip(), old)
    if _layout(old) == _layout(source) and set(target.codes) == set(old.codes):
        natives: dict[Part, Code] = dict(zip(old.codes, source.codes, strict=True))
        return Segment.of(*(natives.get(part, part) for part in target.parts))
    return place_codes(source, plain(unit.target))


def _layout(segment: Segment) -> list[tuple[object, int]]:
    """Each code's role, and how many letters come before it."""
    return [
        (
            part.id in segment.pair_ids and part.kind,
            sum(map(str.isalpha, segment.flat[: span.start])),
        )
        for span, part in segment.located()
        if isinstance(part, Code)
    ]
