"""SubRip subtitles. A sentence that is wrapped over a cue's lines is translated whole."""

from collections.abc import Iterator, Sequence

import regex

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.splice import Hole, Piece, Text, Token, text_token
from termwise.formats.source import SourceFile
from termwise.text.segment import Kind

_BREAK = r"(?>\r*\n|\r)"
_HEAD = regex.compile(
    rf"(?<![^\r\n])(?:[ \t]*\d+[ \t]*{_BREAK})?[ \t]*[\d:.,]++[ \t]*-->[ \t]*\d[^\r\n]*"
)
_OVERRIDE = regex.compile(r"(\{\\[^{}]*\})")
_TAGS = r"(?:<[^<>]*>|\{\\[^{}]*\})*"
# A line of its own: after a full stop, before a speaker's dash, or between formatted lines.
_OWN_LINE = regex.compile(
    rf"((?<=[\p{{Sentence_Terminal}}♪\])]{_TAGS} *){_BREAK}\s*|(?<=> *){_BREAK}(?=<)"
    rf"|{_BREAK}(?={_TAGS}[-–—♪])|{_BREAK}\s*$|^\s+|{_BREAK}(?: *{_BREAK})+)"
)
_SHORT_LINE = 30


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text = Text.read(file)
    heads = list(_HEAD.finditer(text.text))
    if not heads and text.text.strip():
        raise file.error(
            "not SubRip subtitles: there is no line like 00:00:01,000 --> 00:00:02,000"
        )
    ends = [head.start() for head in heads] + [len(text.text)]
    pieces: list[Piece] = [text.text[: ends[0]]]
    for head, end in zip(heads, ends[1:], strict=True):
        pieces.append(head[0])
        for number, part in enumerate(_OWN_LINE.split(text.text[head.end() : end])):
            if number % 2 or not part:
                pieces.append(part)
            else:
                text.holes.append(_Lines(part))
                pieces.append(text.holes[-1])
    return text.content(choose("", ""), pieces)


class _Lines(Hole):
    """Wrapped again into as many lines of about equal length."""

    def __init__(self, raw: str) -> None:
        self._raw, self._breaks = raw, regex.findall(_BREAK, raw)
        super().__init__(list(_tokens(raw)))

    def __str__(self) -> str:
        text = super().__str__()
        return text if text == self._raw else _wrapped(text, self._breaks)


def _tokens(raw: str) -> Iterator[Token]:
    for number, part in enumerate(_OVERRIDE.split(raw)):
        unwrapped = regex.sub(rf" *{_BREAK} *", " ", part)
        yield Token((part,), Kind.STANDALONE) if number % 2 else text_token(part, unwrapped)


def _wrapped(text: str, breaks: Sequence[str]) -> str:
    gaps = [gap.start() for gap in regex.finditer(r"(?:<[^<>]*>|\{[^{}]*\})(*SKIP)(*F)| ", text)]
    if not breaks or not gaps or len(text) < _SHORT_LINE:
        return text
    cut = min(gaps, key=lambda gap: abs(gap - len(text) / (len(breaks) + 1)))
    return text[:cut] + breaks[0] + _wrapped(text[cut + 1 :], breaks[1:])
