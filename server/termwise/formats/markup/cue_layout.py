"""Where a translated subtitle is cut: between its cues, and between a cue's lines."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex

from termwise.formats.markup.splice import WIDE

TAG = regex.compile(
    r"<(?<closes>/?)(?<name>[bcisuv]|font|lang|ruby|rt)(?:[ \t.][^<>]*+)?>"
    r"|(?<time><\d[\d:.]*+>)|\{\\[^{}]*+\}",
    regex.I,
)
_EDGE = regex.compile(rf"\s++|{TAG.pattern}", regex.I)
_LAST_EDGE = regex.compile(r"\s++|</\w++>", regex.REVERSE)
_WIDE = regex.compile(WIDE)
_UNSEEN = regex.compile(r"<rt>[^<>]*+|<[^<>]*+>|\{[^{}]*+\}")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
# A gap is a space, or in Chinese and Japanese the place before a letter that may begin a line.
_GAP = regex.compile(
    rf"(?:{_UNSEEN.pattern})(*SKIP)(*F)| ++(?![!?:;»%])(?<![«¿¡] )"
    rf"|(?<={_UNSPACED}|[、。，！？；：」）])(?=\p{{Han}}|[「（]|[\p{{Hiragana}}\p{{Katakana}}](?<![ぁぃぅぇぉっゃゅょァィゥェォッャュョ]))"
)
_AFTER_CLAUSE = regex.compile(r"(?<=[\p{Terminal_Punctuation}–—](?:</\w+>)*)")
_IN_WORD = regex.compile(r"(?<=\p{Han})\p{Han}|(?<=[\p{Katakana}ー])\p{Katakana}|\p{Hiragana}")
_SHORT_LINE = 30


def in_one_line(lines: Sequence[str]) -> str:
    """Chinese and Japanese have no space where a line ended."""
    spaced = [lines[0]]
    for before, after in pairwise(lines):
        edges = _UNSEEN.sub("", before)[-1:], _UNSEEN.sub("", after)[:1]
        spaced.append(after if all(map(_WIDE.match, edges)) else f" {after}")
    return "".join(spaced)


def unpaired(text: str) -> list["regex.Match[str]"]:
    """The tags whose other half is not in the text."""
    tags: list[regex.Match[str]] = []
    for tag in TAG.finditer(text):
        if tag["closes"] and tags and tags[-1]["name"].lower() == tag["name"].lower():
            tags.pop()
        elif tag["name"] and tag["name"] != "rt":
            tags.append(tag)
    return tags


def peeled(text: str) -> tuple[str, str, str]:
    """Takes off the tags that are for all of it: a voice, a position, italics."""
    heads, tails = [0], [len(text)]
    while len(heads) < 10 and (edge := _EDGE.match(text, heads[-1])) and edge["name"] != "ruby":
        heads.append(edge.end())
    while len(tails) < 10 and (edge := _LAST_EDGE.match(text, heads[-1], tails[-1])):
        tails.append(edge.start())
    if len(heads) == len(tails) == 1:
        return "", text, ""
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
    return list(map(_with_times, shares, sources))


def _with_times(text: str, source: str) -> str:
    times = [tag for tag in TAG.finditer(source) if tag["time"]] if "<" in source else []
    if not times:
        return text
    places = [0, *(gap.end() for gap in _GAP.finditer(text)), len(text)]
    seen = [_length(text[:place]) for place in places]
    cuts = [0]
    for time in times:
        wanted = seen[-1] * _length(source[: time.start()]) / (_length(source) or 1)
        cuts.append(
            min((abs(at - wanted), place) for at, place in zip(seen, places, strict=True))[1]
        )
    cuts.append(len(text))
    marks = [*(time[0] for time in times), ""]
    return "".join(text[a:b] + mark for (a, b), mark in zip(pairwise(cuts), marks, strict=True))


def wrapped(text: str, breaks: Sequence[str]) -> str:
    if not breaks:
        return text
    width = _length(text) + (0 if text.isascii() else len(_WIDE.findall(text)))
    first, *lines = _parts(text, [1] * (len(breaks) + 1)) if width >= _SHORT_LINE else [text]
    return first + "".join(map(str.__add__, breaks, lines))


def _length(text: str) -> int:
    return len(_UNSEEN.sub("", text))


def _parts(text: str, weights: Sequence[int]) -> list[str]:
    """One for each weight, if there are words enough. A clause's end is the best place to cut."""
    if len(weights) == 1:
        return [text]
    gaps = [gap.span() for gap in _GAP.finditer(text) if 0 < gap.start() <= gap.end() < len(text)]
    seen = _UNSEEN.sub(lambda tag: "\0" * len(tag[0]), text)
    hidden = accumulate(seen.count("\0", a, b) for a, b in pairwise([0, *(g[0] for g in gaps)]))
    places = [start - unseen for (start, _), unseen in zip(gaps, hidden, strict=True)]
    length = _length(text)
    reach = length / len(weights) / 5

    def cost(number: int, wanted: float) -> float:
        at = gaps[number][0]
        pull = reach if _AFTER_CLAUSE.match(text, at) else -reach if _IN_WORD.match(text, at) else 0
        return abs(places[number] - wanted) - pull

    parts, done, first = [], 0, 0
    for number, weight in enumerate(accumulate(weights[: min(len(weights) - 1, len(gaps))])):
        wanted = length * weight / sum(weights)
        last = max(len(gaps) - (len(weights) - 2 - number), first + 1)
        start = min(max(bisect_left(places, wanted - 2 * reach) - 1, first), last - 1)
        near = range(start, max(min(bisect_left(places, wanted + 2 * reach) + 1, last), start + 1))
        best = min((cost(other, wanted), other) for other in near)[1]
        parts.append(text[done : gaps[best][0]])
        done, first = gaps[best][1], best + 1
    return [*parts, text[done:]]
