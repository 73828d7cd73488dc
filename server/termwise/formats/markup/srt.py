"""SubRip subtitles."""

import regex

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.cues import BREAK, TIMES, Cue, check_times, cue_pieces
from termwise.formats.markup.splice import Text
from termwise.formats.source import SourceFile

_HEAD = regex.compile(rf"(?<![^\r\n])(?:[ \t]*\d+[ \t]*{BREAK})?{TIMES}")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text = Text.read(file)
    heads = list(_HEAD.finditer(text.text))
    if not heads and text.text.strip():
        raise file.error(
            "not SubRip subtitles: there is no line like 00:00:01,000 --> 00:00:02,000"
        )
    ends = [head.start() for head in heads[1:]] + [len(text.text)]
    cues = [Cue.of(head, end) for head, end in zip(heads, ends, strict=False)]
    check_times(file, text.text, cues)
    return text.content(choose("", ""), cue_pieces(text, cues, has_entities=False))
