"""A paragraph as the sentences that are translated, and a translation as the file's codes again."""

from collections import Counter
from collections.abc import Mapping

import regex

from termwise.text import tagged
from termwise.text.segment import Code, Kind, Part, Segment
from termwise.text.sentences import sentence_starts

_OWN_TAG = regex.compile(r"(</?[gx]\d+/?>)")
_MAY_END_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}…].*\w", regex.S)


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
    """A sentence with numbered codes, so that two with the same words are the same segment."""

    def __init__(self, sentence: Segment) -> None:
        self._sentence = sentence
        self._natives: dict[str, Part] = {}
        self._head, parts, self._tail = _peeled(sentence)
        numbers: dict[object, int] = {}
        paired = sentence.pair_ids if sentence.is_well_nested() else frozenset()

        def numbered(native: Part) -> Code:
            half = native if isinstance(native, Code) and native.id in paired else None
            number = numbers.setdefault(half.id if half else object(), len(numbers) + 1)
            code = tagged.short_code(half.kind if half else Kind.STANDALONE, number)
            self._natives[code.markup] = native
            return code

        shown: list[Part] = []
        for part in parts:
            if isinstance(part, Code):
                shown.append(numbered(part))
            else:  # text that looks like one of these codes must not pass for it
                pieces = _OWN_TAG.split(part) if sentence.codes else [part]
                shown += (numbered(piece) if n % 2 else piece for n, piece in enumerate(pieces))
        self.segment = tagged.parse(*shown)

    @property
    def natives(self) -> Mapping[str, Part]:
        """What each numbered code stands for, by its markup."""
        return self._natives

    def restore(self, target: Segment) -> Segment | None:
        """None if its codes would damage the file."""
        own = Counter(code.markup for code in target.codes if _OWN_TAG.match(code.markup))
        if self._natives and own != Counter(self._natives.keys()):
            return None
        parts = (
            part if isinstance(part, str) else self._natives.get(part.markup, part.markup)
            for part in self._with_spaces_outside(target)
        )
        restored = Segment.of(*self._head, *parts, *self._tail)
        if self._sentence.is_well_nested():
            return restored if restored.is_well_nested() else None
        return restored if restored.codes == self._sentence.codes else None

    def _with_spaces_outside(self, target: Segment) -> list[Part]:
        """Markdown's emphasis does not survive a space at its inner edge."""
        parts: list[Part] = []
        for part in target.parts:
            last = parts[-1] if parts else ""
            if isinstance(part, str) and part[0] == " " and self._is_tight(last, Kind.OPEN):
                parts[-1:] = [" ", last, part.lstrip(" ")]
            elif isinstance(last, str) and last[-1:] == " " and self._is_tight(part, Kind.CLOSE):
                parts[-1:] = [last.rstrip(" "), part, " "]
            else:
                parts.append(part)
        return parts

    def _is_tight(self, part: Part, kind: Kind) -> bool:
        if isinstance(part, str) or part.kind is not kind or part.markup not in self._natives:
            return False
        spaced = f"{part.markup} " if kind is Kind.OPEN else f" {part.markup}"
        return spaced not in self.segment.markup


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
