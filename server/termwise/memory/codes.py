"""Putting a segment's tags into an earlier translation, where no place has to be guessed."""

from itertools import takewhile
from typing import NamedTuple

import regex

from termwise.store.units import Unit
from termwise.text import tagged
from termwise.text.segment import Code, Kind, Part, Segment
from termwise.text.words import NUMBER

# An imported code's stand-in. Its native markup is another file's.
_STAND_IN = regex.compile(r"</?[gx]\d+/?>")


class Fitted(NamedTuple):
    target: Segment
    is_adapted: bool


def fitted(unit: Unit, source: Segment) -> Fitted | None:
    """`source` has the unit's words. None if one of its tags has no certain place."""
    old = tagged.parse(unit.source.strip())
    target = tagged.parse_translation(unit.target.strip(), old)
    if _layout(old) == _layout(source):
        return _swapped(old, target, source)
    head, inner, tail = _peeled(source)
    old, target = _peeled(old)[1], _without(target, set(old.codes) - set(_peeled(old)[1].codes))
    if not inner.codes and all(code.id in old.pair_ids for code in old.codes):
        old, target = inner, _without(target, {c for c in target.codes if c.id in target.pair_ids})
    if _layout(old) != _layout(inner):
        return None
    own = _swapped(old, target, inner).target.stripped()[1]
    return Fitted(Segment.of(*head, *own.parts, *tail), is_adapted=True)


def _swapped(old: Segment, target: Segment, source: Segment) -> Fitted:
    """One for one. A tag that the translator left out stays out, for the checks to report."""
    natives: dict[Part, Code] = dict(zip(old.codes, source.codes, strict=True))
    foreign = [
        code for code in target.codes if code not in natives and _STAND_IN.match(code.markup)
    ]
    missing = [code for code in old.codes if code not in target.codes]
    # A link that was translated has other markup, but is the same tag.
    if len({c.id for c in foreign}) == 1 and [c.kind for c in foreign] == [c.kind for c in missing]:
        natives |= {own: natives[other] for own, other in zip(foreign, missing, strict=True)}
        foreign = []
    parts = (natives.get(part, part) for part in _without(target, set(foreign)).parts)
    return Fitted(Segment.of(*parts), is_adapted=bool(foreign))


def _without(segment: Segment, codes: set[Code]) -> Segment:
    """A lone code may be all that parts two words."""
    parts: list[Part] = []
    for span, part in segment.located():
        if part not in codes:
            parts.append(part)
        elif regex.fullmatch(r"[\w\p{P}] \w", segment.flat[max(span.start - 1, 0) : span.end + 1]):
            parts.append(" ")
    return Segment.of(*parts)


def _peeled(segment: Segment) -> tuple[list[Part], Segment, list[Part]]:
    """The codes and spaces around the whole text, and the text."""

    def outer(parts: tuple[Part, ...]) -> list[Part]:
        return list(takewhile(lambda part: isinstance(part, Code) or part.isspace(), parts))

    head, tail = outer(segment.parts), outer(segment.parts[::-1])
    around = {*head, *tail}
    # The half of a pair whose other half is in the text belongs to the text.
    inside = {code.id for code in segment.codes if code not in around}
    head, tail = (
        list(takewhile(lambda part: isinstance(part, str) or part.id not in inside, side))
        for side in (head, tail)
    )
    text = Segment(segment.parts[len(head) : len(segment.parts) - len(tail)])
    before, inner, after = text.stripped()
    return [*head, before], inner, [after, *reversed(tail)]


def _layout(segment: Segment) -> list[tuple[Kind | None, int]]:
    """Each code's role, and how many signs come before it. A number counts as one."""
    return [
        (
            part.kind if part.id in segment.pair_ids else None,
            len("".join(NUMBER.sub("0", segment.flat[: span.start]).split())),
        )
        for span, part in segment.located()
        if isinstance(part, Code)
    ]
