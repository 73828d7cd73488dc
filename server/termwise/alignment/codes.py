"""Puts a source's codes into a translation that lacks them: always all, always well nested."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from termwise.alignment.locate import Alignment
from termwise.text.segment import Code, Kind, Part, Segment, Span
from termwise.text.words import tokens


@dataclass
class _Node:
    """A pair with what it encloses, or a code on its own."""

    opening: Code
    span: Span
    closing: Code | None = None
    children: list[_Node] = field(default_factory=list)


def _tree(source: Segment) -> list[_Node]:
    paired = source.pair_ids if source.is_well_nested() else frozenset()
    levels: list[list[_Node]] = [[]]
    for span, part in source.located():
        if isinstance(part, str):
            continue
        if part.id in paired and part.kind is Kind.CLOSE:
            levels.pop()
            node = levels[-1][-1]
            node.closing, node.span = part, Span(node.span.start, span.end)
            continue
        levels[-1].append(_Node(part, span))
        if part.id in paired:
            levels.append(levels[-1][-1].children)
    return levels[0]


class _Placer:
    def __init__(
        self,
        source: str,
        target: str,
        known: Sequence[tuple[Span, Span]],
        renderings: Mapping[int, str],
    ) -> None:
        self._source, self._target = source, target
        self._alignment = Alignment(source, target, known)
        self._renderings = renderings
        self._tokens = [token.span for token in tokens(target)]

    def fill(self, nodes: list[_Node], within: Span, room: Span) -> Iterator[Part]:
        """The target's `room` with `nodes`, which lie `within` the source, put in."""
        spans = self._choose_spans(nodes, within, room)
        floor = room.start
        for index, node in enumerate(nodes):
            if index not in spans:
                floor = self._choose_gap(node, within, Span(floor, room.end), list(spans.values()))
                spans[index] = Span(floor, floor)
        done = room.start
        for index in sorted(spans, key=lambda index: (spans[index], index)):
            node, span = nodes[index], spans[index]
            before = self._target[done : span.start]
            done = span.end
            if node.closing:
                inside = self.fill(node.children, node.span, span)
                yield from (before, node.opening, *inside, node.closing)
            else:
                yield from self._spaced(before, node, span.start)
        yield self._target[done : room.end]

    def _choose_spans(self, nodes: list[_Node], within: Span, room: Span) -> dict[int, Span]:
        """The surest pair chooses first."""
        options = []
        for index, node in enumerate(nodes):
            enclosed = node.span.of(self._source).strip()
            if not node.closing or not enclosed:
                continue
            if enclosed == within.of(self._source).strip():
                return {index: room}
            rendering = self._renderings.get(node.opening.id)
            places = self._alignment.places(node.span, [rendering] if rendering else [])
            options += [(place, index) for place in places if room.contains(place.span)]
        spans: dict[int, Span] = {}
        for place, index in sorted(options, reverse=True):
            if index not in spans and not any(map(place.span.overlaps, spans.values())):
                spans[index] = place.span
        return spans

    def _choose_gap(self, node: _Node, within: Span, room: Span, taken: list[Span]) -> int:
        before = self._source[within.start : node.span.start].strip()
        after = self._source[node.span.end : within.end].strip()
        if not before or not after:
            return room.end if before else room.start
        wanted = self._alignment.project(node.span.start)

        def cost(gap: int) -> float:
            left, right = self._target[:gap].strip()[-1:], self._target[gap:].strip()[:1]
            marks = ((before[-1], left), (after[0], right))
            same_marks = sum(own == seen for own, seen in marks if not own.isalpha())
            return abs(gap - wanted) - 25 * same_marks + 20 * self._target.startswith("-", gap - 1)

        gaps = [
            gap
            for gap in (room.start, *(token.start for token in self._tokens), room.end)
            if room.start <= gap <= room.end and not any(s.start < gap < s.end for s in taken)
        ]
        return min(gaps, key=cost)

    def _spaced(self, before: str, node: _Node, gap: int) -> list[Part]:
        """A lone code has a space on the sides where it has one in the source."""
        space_before = self._source[: node.span.start].endswith(" ")
        space_after = self._source[node.span.end :].startswith(" ")
        starts_word = self._target[gap : gap + 1].isalnum()
        at_edge = gap == 0 or not (before or self._target[gap - 1].isalnum())
        return [
            before.rstrip(" "),
            " " if space_before and not at_edge else "",
            node.opening,
            " " if space_after and (starts_word or before.endswith(" ")) else "",
        ]


def place_codes(
    source: Segment,
    target: str,
    known: Sequence[tuple[Span, Span]] = (),
    renderings: Mapping[int, str] | None = None,
) -> Segment:
    """`known` links spans of both texts; `renderings` translate what each pair encloses."""
    if not source.codes or not target.strip():
        return Segment.of(target, *source.codes)
    placer = _Placer(source.flat or " ", target, known, renderings or {})
    whole_source, whole_target = Span(0, len(source.flat)), Span(0, len(target))
    return Segment.of(*placer.fill(_tree(source), whole_source, whole_target))
