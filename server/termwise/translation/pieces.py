"""Cuts a segment into the pieces that are translated on their own."""

import regex

from termwise.text.rules import rules
from termwise.text.segment import Part, Segment
from termwise.text.sentences import line_starts, sentence_starts

# Models drop sentences from longer paragraphs, and lose their way in longer sentences.
_LONGEST_PARAGRAPH = 500
_LONGEST_SENTENCE = 1000
_SHORTEST_HALF = 30
# Where to cut one that is longer, best first. (?r) searches from the end.
_GAPS = (r"(?r)[;:] |[；：]", r"(?r), |[，、]", r"(?r) ")


def pieces(segment: Segment, language: str) -> list[Segment]:
    """Lines, then the sentences of long ones. A pair that is cut becomes two lone halves."""
    found = []
    for line in segment.split(line_starts(segment.flat)):
        is_long = len(line.flat) > _LONGEST_PARAGRAPH
        for sentence in sentences(line, language) if is_long else [line]:
            found += sentence.split(_clause_cuts(sentence.flat))
    return found


def sentences(segment: Segment, language: str) -> list[Segment]:
    return segment.split(sentence_starts(segment.flat, language))


def halves(segment: Segment) -> list[Segment]:
    """Cut at the clause boundary nearest the middle: the last resort, when a model runs away."""
    text = segment.flat
    inner = range(_SHORTEST_HALF, len(text) - _SHORTEST_HALF)
    for gap in _GAPS:
        if cuts := [found.end() for found in regex.finditer(gap, text) if found.end() in inner]:
            return segment.split([min(cuts, key=lambda cut: abs(2 * cut - len(text)))])
    return [segment]


def _clause_cuts(text: str) -> list[int]:
    cuts = [0]
    while len(text) - cuts[-1] > _LONGEST_SENTENCE:
        start, end = cuts[-1] + _LONGEST_SENTENCE // 2, cuts[-1] + _LONGEST_SENTENCE
        gaps = (regex.search(gap, text, pos=start, endpos=end) for gap in _GAPS)
        cuts.append(next((gap.end() for gap in gaps if gap), end))
    return cuts[1:]


def join(translated: list[Segment], language: str) -> Segment:
    """Put translated pieces together, with a space between sentences where the language has one."""
    is_spaced = rules(language).spaces_sentences
    parts: list[Part] = []
    for piece in translated:
        last = parts[-1] if parts else None
        so_far = Segment.of(*parts[-3:]).flat
        if is_spaced and so_far[-1:].strip() and piece.flat[:1].strip():
            parts.append(" ")
        elif not is_spaced and isinstance(last, str):
            parts[-1] = regex.sub(r"(?<=[。！？]) $", "", last)
        parts += piece.parts
    return Segment.of(*parts)
