"""A paragraph as the sentences that are translated, and a translation as the file's codes again."""

from collections import Counter

import regex

from termwise.text import tagged
from termwise.text.segment import Code, Kind, Part, Segment
from termwise.text.sentences import sentence_starts

_OWN_TAG = regex.compile(r"(</?[gx]\d+/?>)")
_MAY_END_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}…].*\w", regex.S)
_INNER_SPACE = regex.compile(r"(?<tag><g\d+>)(?<space> +)|(?<space> +)(?<tag></g\d+>)")


def sentences(paragraph: Segment, language: str) -> list[Segment]:
    """A pair may span sentences only whole. Otherwise they stay together, and it stays a pair."""
    text = paragraph.flat
    if not _MAY_END_SENTENCE.search(text):
        return [paragraph]
    cuts = sentence_starts(text, language)
    if cuts and paragraph.pair_ids:
        starts, ends = {0, *cuts}, {len(text[:cut].rstrip()) for cut in (*cuts, len(text))}
        for start, end in paragraph.enclosed().values():
            is_whole = start in starts and len(text[:end].rstrip()) in ends
            cuts = [cut for cut in cuts if is_whole or not start < cut < end]
    return paragraph.split(cuts) if cuts else [paragraph]


class Coded:
    """A sentence with numbered tags, so that two with the same words are the same text."""

    def __init__(self, sentence: Segment) -> None:
        self._sentence = sentence
        self._natives: dict[str, Part] = {}
        self._head, parts, self._tail = _peeled(sentence)
        if all(isinstance(part, str) for part in parts):
            self.text = "".join(map(str, parts))
            return
        numbers: dict[object, int] = {}
        paired = sentence.pair_ids if sentence.is_well_nested() else frozenset()

        def tag(native: Part) -> str:
            is_half = isinstance(native, Code) and native.id in paired
            key = native.id if isinstance(native, Code) and is_half else object()
            kind = native.kind if isinstance(native, Code) and is_half else Kind.STANDALONE
            written = tagged.short_tag(kind, numbers.setdefault(key, len(numbers) + 1))
            self._natives[written] = native
            return written

        self.text = "".join(
            _OWN_TAG.sub(lambda lookalike: tag(lookalike[0]), p) if isinstance(p, str) else tag(p)
            for p in parts
        )

    def restore(self, target: str) -> Segment | None:
        """None if its codes would damage the file."""
        if not self._natives:
            return Segment.of(*self._head, target, *self._tail)
        pieces = _OWN_TAG.split(_INNER_SPACE.sub(self._space_outside, target))
        if Counter(pieces[1::2]) != Counter(self._natives.keys()):
            return None
        parts = (self._natives[piece] if n % 2 else piece for n, piece in enumerate(pieces))
        restored = Segment.of(*self._head, *parts, *self._tail)
        if self._sentence.is_well_nested():
            return restored if restored.is_well_nested() else None
        return restored if restored.codes == self._sentence.codes else None

    def _space_outside(self, found: "regex.Match[str]") -> str:
        """Markdown's emphasis does not survive a space at its inner edge."""
        if found[0] in self.text:
            return found[0]
        return f" {found['tag']}" if found[0].startswith("<") else f"{found['tag']} "


def _peeled(sentence: Segment) -> tuple[list[Part], list[Part], list[Part]]:
    """Without outer space, and without the halves of pairs that go on in another sentence."""
    parts = list(sentence.parts)
    sides: list[list[Part]] = [[], []]
    for side, edge, strip in zip(sides, (0, -1), (str.lstrip, str.rstrip), strict=True):
        while parts:
            part = parts[edge]
            if isinstance(part, str) and (kept := strip(part)):
                side.append(part.removeprefix(kept) if edge else part.removesuffix(kept))
                parts[edge] = kept
                break
            if isinstance(part, Code) and (
                part.kind is Kind.STANDALONE or part.id in sentence.pair_ids
            ):
                break
            side.append(parts.pop(edge))
    return sides[0], parts, sides[1][::-1]
