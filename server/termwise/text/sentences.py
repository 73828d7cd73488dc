"""Where a text can be cut without cutting a sentence."""

import regex
import sentencex

from termwise.text.languages import primary

_LINE_BREAK = r"(?:\r\n|[\n\r\v\f\x85\u2028\u2029])"
_BREAKS = regex.compile(rf"{_LINE_BREAK}\s*")
_WRAPPED = regex.compile(
    rf"(?<=[\p{{L}}\p{{M}}\p{{N}},] *){_LINE_BREAK}[ \t]*(?=(?:\p{{Ll}}\p{{M}}*)+(?![\w)]))"
)
_ENDS_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\"']*\s*$")
_RUNS_ON = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\d][.!?…]+$")


def line_starts(text: str) -> list[int]:
    """Where new lines begin, except those that only wrap a running sentence."""
    wraps = {match.end() for match in _WRAPPED.finditer(text)}
    return [m.end() for m in _BREAKS.finditer(text) if m.end() not in wraps and m.end() < len(text)]


def sentence_starts(text: str, language: str) -> list[int]:
    """Where the second and later sentences begin."""
    starts = []
    offset = 0
    for sentence in map(str.strip, sentencex.segment(primary(language), text)):
        start = text.find(sentence, offset)
        if not sentence or start < 0:
            continue
        near = max(start - 20, 0), start
        ended = _ENDS_SENTENCE.search(text, *near) and not _RUNS_ON.search(text, *near)
        if ended and not sentence[0].islower() and any(map(str.isalpha, text[:offset])):
            starts.append(start)
        offset = start + len(sentence)
    return starts
