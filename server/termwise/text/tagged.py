"""Text in which XML-like tags are inline codes. Nothing else is escaped: `p < 3 & q` is text."""

from collections import defaultdict
from itertools import count

import regex

from termwise.text.segment import Code, Kind, Part, Segment

_ATTRIBUTE = r"""\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>/]++)"""
_TAG = regex.compile(rf"<(/?)([A-Za-z][\w:.-]*+)(?:{_ATTRIBUTE})*+\s*+(/?)>")


def parse(*pieces: Part) -> Segment:
    """`parse(text).markup` is `text` again. Codes among the pieces stay, under new ids."""
    parts: list[Part] = []
    open_ids: defaultdict[str | int, list[int]] = defaultdict(list)
    numbers = count(1)

    def code(kind: Kind, name: str | int, markup: str) -> Code:
        number = next(numbers)
        if kind is Kind.OPEN:
            open_ids[name].append(number)
        elif kind is Kind.CLOSE and open_ids[name]:
            number = open_ids[name].pop()
        return Code(kind, number, markup)

    for piece in pieces:
        if isinstance(piece, Code):
            parts.append(code(piece.kind, piece.id, piece.markup))
            continue
        done = 0
        for tag in _TAG.finditer(piece):
            kind = Kind.CLOSE if tag[1] else Kind.STANDALONE if tag[3] else Kind.OPEN
            parts += [piece[done : tag.start()], code(kind, tag[2], tag[0])]
            done = tag.end()
        parts.append(piece[done:])
    return Segment.of(*parts)


def parse_translation(text: str, source: Segment) -> Segment:
    """Parse a translation so that a tag which the source has too is the source's code."""
    target = parse(text)
    unclaimed = _halves_by_id(source)
    ids: dict[int, int] = {}
    for own_id, halves in _halves_by_id(target).items():
        twin = next((id_ for id_, theirs in unclaimed.items() if theirs == halves), None)
        if twin is not None:
            del unclaimed[twin]
        ids[own_id] = -own_id if twin is None else twin
    return Segment.of(
        *(p if isinstance(p, str) else Code(p.kind, ids[p.id], p.markup) for p in target.parts)
    )


def _halves_by_id(segment: Segment) -> dict[int, list[str]]:
    halves: defaultdict[int, list[str]] = defaultdict(list)
    for code in segment.codes:
        halves[code.id].append(code.markup)
    return dict(halves)


def short_tag(kind: Kind, number: int) -> str:
    return {Kind.OPEN: f"<g{number}>", Kind.CLOSE: f"</g{number}>"}.get(kind, f"<x{number}/>")


def short_code(kind: Kind, number: int) -> Code:
    return Code(kind, number, short_tag(kind, number))


def write(segment: Segment) -> str:
    """With short tags in place of native codes, which need not look like tags."""
    return "".join(
        part if isinstance(part, str) else short_tag(part.kind, part.id) for part in segment.parts
    )
