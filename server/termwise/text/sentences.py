"""Where a text can be cut without cutting a sentence."""

import regex

from termwise.text.abbreviations import full_stops

_LINE_BREAK = r"(?:\r\n|[\n\r\v\f\x85\u2028\u2029])"
_BREAKS = regex.compile(rf"{_LINE_BREAK}\s*")
_WRAPPED = regex.compile(
    rf"(?<=[\p{{L}}\p{{M}}\p{{N}},] *){_LINE_BREAK}[ \t]*(?=(?:\p{{Ll}}\p{{M}}*)+(?![\w)]))"
)
_MARK = r"[\p{Sentence_Terminal}…]"
_CLOSER = r"""(?:[\p{Pe}\p{Pf}\p{Pi}"'*_]|[ \xa0\u202f]»(?!\w)|\[\d{1,3}\])"""
# The marks of Chinese, Japanese and the like need no space after them. A quotation that a
# Japanese particle follows is part of a longer sentence.
_END = regex.compile(
    rf"(?<!{_MARK})(?:(?<marks>{_MARK}++)(?<closers>{_CLOSER}*+)\s++"
    rf"|(?<marks>[。！？｡।။።]++|(?<=[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}])[!?．]++)"
    r"(?<closers>[\p{Pe}\p{Pf}]*+)(?!(?<=[\p{Pe}\p{Pf}])\p{Hiragana}))"
    r"(?=\S)(?![\p{Pe},;:，、.]|[\p{Ps}\p{Pi}\p{Pd} \"']{0,3}+(?!\p{Georgian})\p{Ll})"
)
_ENCLOSED = regex.compile(
    r"\([^()]{1,250}+\)|（[^（）]{1,250}+）|「[^「」]{1,250}+」|„[^„“”]{1,250}+[“”]"
    r"""|(?<![\p{Latin}\p{P}\d])(?:“[^“”]{1,250}+”|«[^«»]{1,250}+»|"(?=\w)[^"]{1,250}+(?<=\S)")"""
    r"|(?<=[：，])“[^“”]{1,250}+”"
)
_LETTER = regex.compile(r"(?![IVX]{1,6}\.)\p{L}")
_NEAR = 40


def line_starts(text: str) -> list[int]:
    """Where new lines begin, except those that only wrap a running sentence."""
    wraps = {match.end() for match in _WRAPPED.finditer(text)}
    return [m.end() for m in _BREAKS.finditer(text) if m.end() not in wraps and m.end() < len(text)]


def sentence_starts(text: str, language: str) -> list[int]:
    """Where the second and later sentences begin. A short quotation or bracket is not cut."""
    starts: list[int] = []
    enclosed = _ENCLOSED.finditer(text)
    opening = closing = letter = -1
    for end in _END.finditer(text):
        stop, start = end.span()
        while closing <= start:
            found = next(enclosed, None)
            opening, closing = found.span() if found else (len(text), len(text))
        if letter < (starts[-1] if starts else 0):
            found = _LETTER.search(text, starts[-1] if starts else 0)
            letter = found.start() if found else len(text)
        if opening < stop or stop < letter:  # a list's number is no sentence
            continue
        if (
            end["marks"] != "."
            or end["closers"] not in ("", ")")
            or full_stops(language).ends_sentence(
                text[max(stop - _NEAR, 0) : stop], text[start : start + _NEAR]
            )
        ):
            starts.append(start)
    return starts
