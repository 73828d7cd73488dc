"""WebVTT subtitles. Identifiers, times, settings, styles and notes stay."""

import regex

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.cues import BREAK, TIMES, Cue, cue_pieces
from termwise.formats.markup.splice import Later, Text
from termwise.formats.source import SourceFile

_SIGNATURE = regex.compile(r"\s*WEBVTT(?!\S)")
_LANGUAGE = regex.compile(r"(?<=[\r\n]Language: {0,9})[a-z]{2,3}(?:-\w+)*(?=[ \t]*[\r\n])")
# What follows a cue. A line of spaces may be part of one, but people also part cues with it.
_NEXT = rf"{BREAK}|(?:\d++[ \t]*+{BREAK})?{TIMES}|[ \t]++{BREAK}(?:NOTE\s|[^\r\n]*+{BREAK}{TIMES})"
_CUE = regex.compile(rf"(?<![^\r\n]){TIMES}(?:{BREAK}(?!{_NEXT})[^\r\n]++)*+")
# Times with a slip in them. Their cue would stay untranslated.
_ARROW = regex.compile(r"(?<![^\r\n])[ \t]*+\d++:[\w:.,]++[ \t]*+[-–—]++ ?>[^\r\n]*+")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text = Text.read(file)
    if not _SIGNATURE.match(text.text):
        raise file.error("not WebVTT subtitles: the first line is not WEBVTT")
    cues = [Cue.of(found, found.end()) for found in _CUE.finditer(text.text)]
    heads = {cue.text_start for cue in cues}
    for arrow in _ARROW.finditer(text.text):
        if arrow.end() not in heads:
            line = len(regex.findall(BREAK, text.text, endpos=arrow.start())) + 1
            raise file.error("the times are not like 00:01.000 --> 00:02.000", line)
    pieces = cue_pieces(text, cues, has_entities=True)
    header = str(pieces[0])
    stated = _LANGUAGE.search(header)
    languages = choose(stated[0] if stated else "", "")
    if stated:
        new = header[: stated.start()] + languages.target + header[stated.end() :]
        pieces[0] = Later(lambda: new if any(h.is_translated for h in text.holes) else header)
    return text.content(languages, pieces)
