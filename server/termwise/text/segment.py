"""Text with inline codes: the one type that every part passes on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple


class Span(NamedTuple):
    """Code points from `start` up to, but without, `end`."""

    start: int
    end: int

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: Span) -> bool:
        return self.start <= other.start and other.end <= self.end

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Kind(Enum):
    OPEN = "open"
    CLOSE = "close"
    STANDALONE = "standalone"


@dataclass(frozen=True)
class Code:
    """Formatting or a placeholder. The halves of a pair share an id; either may be absent."""

    kind: Kind
    id: int
    markup: str = ""


Part = str | Code


@dataclass(frozen=True)
class Segment:
    parts: tuple[Part, ...] = ()

    @staticmethod
    def of(*parts: Part) -> Segment:
        """Build a segment with neighbouring texts joined and empty ones dropped."""
        joined: list[Part] = []
        texts: list[str] = []
        for part in parts:
            if not isinstance(part, str):
                joined += ("".join(texts), part) if texts else (part,)
                texts.clear()
            elif part:
                texts.append(part)
        if texts:
            joined.append("".join(texts))
        return Segment(tuple(joined))

    @cached_property
    def codes(self) -> tuple[Code, ...]:
        return tuple(part for part in self.parts if isinstance(part, Code))

    @cached_property
    def pair_ids(self) -> frozenset[int]:
        """The ids of which both halves are here."""
        opened = {code.id for code in self.codes if code.kind is Kind.OPEN}
        return frozenset(c.id for c in self.codes if c.kind is Kind.CLOSE and c.id in opened)

    @cached_property
    def text(self) -> str:
        """The text without its codes."""
        return "".join(part for part in self.parts if isinstance(part, str))

    @cached_property
    def markup(self) -> str:
        """The text with each code in its native form."""
        return "".join(part if isinstance(part, str) else part.markup for part in self.parts)

    @cached_property
    def flat(self) -> str:
        """The text to search in: a code without a partner is a space, since it parts words."""
        return "".join(map(self._flattened, self.parts))

    def _flattened(self, part: Part) -> str:
        if isinstance(part, str):
            return part
        return "" if part.id in self.pair_ids else " "

    def located(self) -> Iterator[tuple[Span, Part]]:
        """Each part with its place in `flat`."""
        offset = 0
        for part in self.parts:
            end = offset + len(self._flattened(part))
            yield Span(offset, end), part
            offset = end

    def enclosed(self) -> dict[int, Span]:
        """What each pair encloses, by id, as a span of `flat`."""
        at = {(p.kind, p.id): span.start for span, p in self.located() if isinstance(p, Code)}
        return {id_: Span(at[Kind.OPEN, id_], at[Kind.CLOSE, id_]) for id_ in sorted(self.pair_ids)}

    def markup_span(self, wanted: Span) -> Span:
        """Where a span of `flat` lies in `markup`."""
        start = end = offset = 0
        for span, part in self.located():
            if isinstance(part, str):
                if span.start <= wanted.start:
                    start = offset + wanted.start - span.start
                if span.start < wanted.end:
                    end = offset + wanted.end - span.start
            offset += len(part if isinstance(part, str) else part.markup)
        return Span(start, end)

    def split(self, offsets: Iterable[int]) -> list[Segment]:
        """Cut at ascending offsets of `flat`. A code at a cut stays with the text it touches."""
        cuts = list(offsets)[::-1]
        pieces: list[list[Part]] = [[]]
        for span, part in self.located():
            if isinstance(part, Code):
                if cuts and cuts[-1] <= span.start and part.kind is not Kind.CLOSE:
                    cuts.pop()
                    pieces.append([])
                pieces[-1].append(part)
                continue
            done = 0
            while cuts and cuts[-1] < span.end:
                cut = max(cuts.pop() - span.start, 0)
                pieces[-1].append(part[done:cut])
                pieces.append([])
                done = cut
            pieces[-1].append(part[done:])
        return [Segment.of(*piece) for piece in pieces]

    def with_texts(self, change: Callable[[str], str]) -> Segment:
        return Segment.of(*(change(part) if isinstance(part, str) else part for part in self.parts))

    def stripped(self) -> tuple[str, Segment, str]:
        """The space before it, the rest, and the space after it."""
        first, *rest = self.parts or ("",)
        start = first.removesuffix(first.lstrip()) if isinstance(first, str) else ""
        *rest, last = first.lstrip() if isinstance(first, str) else first, *rest
        end = last.removeprefix(last.rstrip()) if isinstance(last, str) else ""
        return start, Segment.of(*rest, last.rstrip() if isinstance(last, str) else last), end

    def is_well_nested(self) -> bool:
        open_ids: list[int] = []
        for code in self.codes:
            if code.id not in self.pair_ids:
                continue
            if code.kind is Kind.OPEN:
                open_ids.append(code.id)
            elif not open_ids or open_ids.pop() != code.id:
                return False
        return not open_ids
