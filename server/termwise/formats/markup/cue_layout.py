"""Where a translated subtitle is cut: between its cues, and between a cue's lines."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex

from termwise.formats.markup.splice import WIDE

TAG = re.compile(
    r"<(?P<closes>/?)(?P<name>[bcisuv]|font|lang|ruby|rt)(?:[ \t.][^<>]*+)?>"
    r"|(?P<time><\d[\d:.]*+>)|\{\\[^{}]*+\}",
    re.I,
)
_EDGE = re.compile(rf"\s++|{TAG.pattern}", re.I)
_LAST_EDGE = regex.compile(r"\s++|</\w++>", regex.REVERSE)
_WIDE = regex.compile(WIDE)
_UNSEEN = re.compile(r"<rt>[^<>]*+|<[^<>]*+>|\{[^{}]*+\}")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_TIME = re.compile(r"<\d[\d:.]*>")
_SPACE = re.compile(r" (?<=[^ «¿¡] ) *+(?=[^!?:;»%])")
# Chinese and Japanese may be cut before any letter that can begin a line.
_WIDE_GAP = regex.compile(
    rf"{_SPACE.pattern}|(?<={_UNSPACED}|[、。，！？；：」）])"
    r"(?=[\p{Han}\p{Hiragana}\p{Katakana}「（])(?![ぁぃぅぇぉっゃゅょァィゥェォッャュョ])"
)
# After a clause, or else probably inside a word.
_KIND_OF_GAP = regex.compile(
    r"(?<=([\p{Terminal_Punctuation}–—])(?:</\w+>)*)"
    r"|(?<=\p{Han})\p{Han}|(?<=[\p{Katakana}ー])\p{Katakana}|\p{Hiragana}"
)
_SHORT_LINE = 30


def in_one_line(lines: Sequence[str]) -> str:
    """Chinese and Japanese have no space where a line ended."""
    if all(map(str.isascii, lines)):
        return " ".join(lines)
    spaced = [lines[0]]
    for before, after in pairwise(lines):
        edges = _UNSEEN.sub("", before)[-1:], _UNSEEN.sub("", after)[:1]
        spaced.append(after if all(map(_WIDE.match, edges)) else f" {after}")
    return "".join(spaced)


def unpaired(text: str) -> list[re.Match[str]]:
    """The tags whose other half is not in the text."""
    tags: list[re.Match[str]] = []
    for tag in TAG.finditer(text) if "<" in text else ():
        if tag["closes"] and tags and tags[-1]["name"].lower() == tag["name"].lower():
            tags.pop()
        elif tag["name"] and tag["name"] != "rt":
            tags.append(tag)
    return tags


def peeled(text: str) -> tuple[str, str, str]:
    """Takes off the tags that are for all of it: a voice, a position, italics."""
    if (
        not _EDGE.match(text)
        and not text[-1:].isspace()
        and (text[-1:] != ">" or not unpaired(text))
    ):
        return "", text, ""
    heads, tails = [0], [len(text)]
    while len(heads) < 10 and (edge := _EDGE.match(text, heads[-1])) and edge["name"] != "ruby":
        heads.append(edge.end())
    while len(tails) < 10 and (last := _LAST_EDGE.match(text, heads[-1], tails[-1])):
        tails.append(last.start())
    spans = ((start, end) for start in heads[::-1] for end in tails[::-1])
    start, end = min(spans, key=lambda span: len(unpaired(text[span[0] : span[1]])))
    return text[:start], text[start:end], text[end:]


def shared_out(text: str, sources: Sequence[str]) -> list[str]:
    """Each cue gets as much of the translation as it had of the source, and its own times."""
    shares, reopened = [], ""
    for part in _parts(text, [_length(source) + 1 for source in sources]):
        share = reopened + part
        still_open = unpaired(share) if len(sources) > 1 else []
        reopened = "".join(tag[0] for tag in still_open)
        shares.append(share + "".join(f"</{tag['name']}>" for tag in reversed(still_open)))
    # With fewer words than cues, the last word stays on the screen.
    shares += shares[-1:] * (len(sources) - len(shares))
    return list(map(_with_times, shares, sources, strict=False))


def _with_times(text: str, source: str) -> str:
    """Each of the source's times stands before the word that is as far into the translation."""
    if not (times := list(_TIME.finditer(source))):
        return text
    starts = [0, *(end for _, end in _gaps(text)), len(text)]
    places = _places(text, starts)
    *befores, length = _places(source, [*(time.start() for time in times), len(source)])
    cuts = [0]
    for before in befores:
        wanted = places[-1] * before / (length or 1)
        later = bisect_left(places, wanted, 1, len(places) - 1)
        cuts.append(starts[later - (wanted - places[later - 1] <= places[later] - wanted)])
    marks = [*(time[0] for time in times), ""]
    spans = pairwise([*cuts, len(text)])
    return "".join(text[start:end] + mark for (start, end), mark in zip(spans, marks, strict=True))


def wrapped(text: str, breaks: Sequence[str]) -> str:
    if not breaks:
        return text
    width = _length(text) + (0 if text.isascii() else len(_WIDE.findall(text)))
    first, *lines = _parts(text, [1] * (len(breaks) + 1)) if width >= _SHORT_LINE else [text]
    return first + "".join(map(str.__add__, breaks, lines, strict=False))


def _length(text: str) -> int:
    return len(_UNSEEN.sub("", text)) if "<" in text or "{" in text else len(text)


def _masked(text: str) -> str:
    return _UNSEEN.sub(lambda tag: "\0" * len(tag[0]), text) if "<" in text or "{" in text else text


def _gaps(text: str) -> list[tuple[int, int]]:
    gap = _SPACE if text.isascii() or not _WIDE.search(text) else _WIDE_GAP
    return [found.span() for found in gap.finditer(_masked(text))]


def _places(text: str, offsets: Sequence[int]) -> list[int]:
    """How many characters are shown before each of these ascending offsets."""
    masked = _masked(text)
    steps = pairwise([0, *offsets])
    return list(accumulate([end - start - masked.count("\0", start, end) for start, end in steps]))


def _parts(text: str, weights: Sequence[int]) -> list[str]:
    """One for each weight, if there are words enough. A clause's end is the best place to cut."""
    if len(weights) == 1:
        return [text]
    gaps = _gaps(text)
    *places, length = _places(text, [*(start for start, _ in gaps), len(text)])
    reach, scale = length / len(weights) / 5, length / sum(weights)

    def cost(number: int, wanted: float) -> float:
        kind = _KIND_OF_GAP.match(text, gaps[number][0])
        return abs(places[number] - wanted) + (0 if not kind else -reach if kind[1] else reach)

    parts, done, first = [], 0, 0
    for number, weight in enumerate(accumulate(weights[: min(len(weights) - 1, len(gaps))])):
        wanted = scale * weight
        last = max(len(gaps) - (len(weights) - 2 - number), first + 1)  # leaves the others a word
        start = max(bisect_left(places, wanted - reach, first, last) - 1, first)
        end = min(bisect_left(places, wanted + reach, first, last) + 1, last)
        best = min([(cost(other, wanted), other) for other in range(start, end)])[1]
        parts.append(text[done : gaps[best][0]])
        done, first = gaps[best][1], best + 1
    return [*parts, text[done:]]
