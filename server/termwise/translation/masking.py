"""A segment as the model sees it: one line, with short tags for codes, and the way back."""

from collections.abc import Iterator, Sequence

import regex

from termwise.engines.guard import CONTROL
from termwise.text.segment import Code, Kind, Part, Segment
from termwise.text.tagged import short_code

_TAG = regex.compile(r"<\s*(/?)\s*([gx])\s*(\d{1,4})\s*/?\s*>")


class Masked:
    """Codes at the edges need no model. Control tokens and `protected` texts become codes."""

    def __init__(self, source: Segment, protected: Sequence[str] = ()) -> None:
        self._literal_ids: set[int] = set()
        self._next_id = max((code.id for code in source.codes), default=0) + 1
        wholes = (rf"(?<!\w){regex.escape(text)}(?!\w)" for text in protected)
        pattern = regex.compile("|".join([CONTROL.pattern, *wholes])) if protected else CONTROL
        parts = [piece for part in source.parts for piece in self._shielded(part, pattern)]
        self._head, inner, self._tail = _peel(Segment.of(*parts))
        paired = inner.pair_ids if inner.is_well_nested() else frozenset()
        numbers: dict[object, int] = {}
        self._natives: dict[Code, Code] = {}
        shown: list[Part] = []
        for part in inner.parts:
            if isinstance(part, str):
                shown.append(part)
                continue
            is_paired = part.id in paired
            number = numbers.setdefault(part.id if is_paired else object(), len(numbers) + 1)
            tag = short_code(part.kind if is_paired else Kind.STANDALONE, number)
            self._natives[tag] = part
            # Line breaks sit between words, and the model must see them as two.
            shown += [" ", tag, " "] if part.markup.isspace() else [tag]
        self.segment = Segment.of(*shown)

    def _shielded(self, part: Part, pattern: regex.Pattern[str]) -> Iterator[Part]:
        if isinstance(part, Code):
            yield part
            return
        done = 0
        for match in pattern.finditer(part):
            yield part[done : match.start()]
            yield Code(Kind.STANDALONE, self._next_id, match[0])
            self._literal_ids.add(self._next_id)
            self._next_id += 1
            done = match.end()
        yield part[done:]

    def has_its_codes(self, answer: Segment) -> bool:
        """Each once, well nested, and no pair emptied."""
        own = self.segment
        if sorted(map(repr, answer.codes)) != sorted(map(repr, own.codes)):
            return False
        if not answer.is_well_nested():
            return False
        return all(
            bool(span.of(answer.flat).strip()) == bool(own.enclosed()[id_].of(own.flat).strip())
            for id_, span in answer.enclosed().items()
        )

    def restore(self, answer: Segment) -> Segment:
        """`answer` must have its codes."""
        inner = [part if isinstance(part, str) else self._natives[part] for part in answer.parts]
        for index, part in enumerate(inner):
            if isinstance(part, Code) and part.markup.isspace():
                for side, strip in ((index - 1, str.rstrip), (index + 1, str.lstrip)):
                    if 0 <= side < len(inner) and isinstance(text := inner[side], str):
                        inner[side] = strip(text, " ")
        return Segment.of(
            *(
                part.markup if isinstance(part, Code) and part.id in self._literal_ids else part
                for part in (*self._head, *inner, *self._tail)
            )
        )


def parse_answer(answer: str) -> Segment:
    parts: list[Part] = []
    done = 0
    for match in _TAG.finditer(answer):
        closes, letter, number = match.groups()
        kind = Kind.STANDALONE if letter == "x" else Kind.CLOSE if closes else Kind.OPEN
        parts += [answer[done : match.start()], short_code(kind, int(number))]
        done = match.end()
    return Segment.of(*parts, answer[done:])


def blank_tags(answer: str) -> str:
    """Spaces for tags, so that offsets stay the same."""
    return _TAG.sub(lambda match: " " * len(match[0]), answer)


def _peel(segment: Segment) -> tuple[list[Part], Segment, list[Part]]:
    """Take off outer space, pairs around everything, and lone codes that are not in a sentence."""
    head: list[Part] = []
    tail: list[Part] = []
    parts = list(segment.parts)

    def is_lone(part: Part) -> bool:
        return isinstance(part, Code) and part.id not in segment.pair_ids

    while parts:
        start, inner, end = Segment.of(*parts).stripped()
        head, parts, tail = [*head, start], list(inner.parts), [end, *tail]
        if not parts:
            break
        first, last, rest = parts[0], parts[-1], inner.text
        if is_lone(first) and not regex.match(r" \p{Ll}", rest):  # not "<x/> was saved"
            head.append(parts.pop(0))
        elif is_lone(last) and not regex.search(r"\p{L} $", rest):  # not "Saved as <x/>"
            tail.insert(0, parts.pop())
        elif _is_pair(first, last):
            head.append(parts.pop(0))
            tail.insert(0, parts.pop())
        else:
            break
    return head, Segment.of(*parts), tail


def _is_pair(first: Part, last: Part) -> bool:
    if isinstance(first, str) or isinstance(last, str):
        return False
    return first.id == last.id and (first.kind, last.kind) == (Kind.OPEN, Kind.CLOSE)
