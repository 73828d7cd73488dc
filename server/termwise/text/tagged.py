"""Text in which XML-like tags are inline codes. Nothing else is escaped: `p < 3 & q` is text."""

from collections import defaultdict

import regex

from termwise.text.segment import Code, Kind, Part, Segment

_ATTRIBUTE = r"""\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>/]++)"""
_TAG = regex.compile(rf"<(/?)([A-Za-z][\w:.-]*+)(?:{_ATTRIBUTE})*+\s*+(/?)>")


def parse(text: str) -> Segment:
    """`parse(text).markup` is `text` again."""
    parts: list[Part] = []
    open_ids: defaultdict[str, list[int]] = defaultdict(list)
    done = 0
    for number, tag in enumerate(_TAG.finditer(text), start=1):
        closes, name, is_empty = tag.groups()
        if closes:
            code = Code(Kind.CLOSE, open_ids[name].pop() if open_ids[name] else number, tag[0])
        elif is_empty:
            code = Code(Kind.STANDALONE, number, tag[0])
        else:
            code = Code(Kind.OPEN, number, tag[0])
            open_ids[name].append(number)
        parts += [text[done : tag.start()], code]
        done = tag.end()
    return Segment.of(*parts, text[done:])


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


def write(segment: Segment) -> str:
    """With short tags in place of native codes, which need not look like tags."""
    return "".join(
        part if isinstance(part, str) else short_tag(part.kind, part.id) for part in segment.parts
    )
