"""WebVTT subtitles. Identifiers, times, settings, styles and notes stay."""

import regex

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.cues import BREAK, TIMES, Cue, check_times, cue_pieces
from termwise.formats.markup.splice import Later, Text
from termwise.formats.source import SourceFile

_SIGNATURE = regex.compile(r"\s*WEBVTT(?!\S)")
_LANGUAGE = regex.compile(r"(?<=[\r\n]Language: {0,9})[a-z]{2,3}(?:-\w+)*(?=[ \t]*[\r\n])")
# What follows a cue. A line of spaces may be part of one, but people also part cues with it.
_ARROW = r"[ \t]*+[\d:.,]++[ \t]*+-->"
_NEXT = rf"(?:\d++[ \t]*+{BREAK})?{_ARROW}|[ \t]++{BREAK}(?:NOTE\s|[^\r\n]*+{BREAK}{_ARROW})"
_CUE = regex.compile(rf"(?<![^\r\n]){TIMES}(?:{BREAK}(?!{_NEXT})[^\r\n]++)*+")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text = Text.read(file)
    if not _SIGNATURE.match(text.text):
        raise file.error("not WebVTT subtitles: the first line is not WEBVTT")
    cues = [Cue.of(found, found.end()) for found in _CUE.finditer(text.text)]
    check_times(file, text.text, cues)
    pieces = cue_pieces(text, cues, has_entities=True)
    header = str(pieces[0])
    stated = _LANGUAGE.search(header)
    languages = choose(stated[0] if stated else "", "")
    if stated:
        new = header[: stated.start()] + languages.target + header[stated.end() :]
        pieces[0] = Later(lambda: new if any(h.is_translated for h in text.holes) else header)
    return text.content(languages, pieces)
