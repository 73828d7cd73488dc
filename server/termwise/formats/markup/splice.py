"""Text files as pieces: what is not translated is written back character for character."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import regex
import webencodings

from termwise.formats.content import Content, Note, Slot
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair
from termwise.text.segment import Code, Kind, Part, Segment

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\u3001-\u303f\uff01-\uff60]"
_WIDE_WRAP = regex.compile(rf"(?<={WIDE})\n(?={WIDE})")


class OnceTranslated(str):
    """Markup that is written differently in a hole that has a translation."""

    translated: str

    def __new__(cls, original: str, translated: str) -> Self:
        piece = super().__new__(cls, original)
        piece.translated = translated
        return piece


class Token(NamedTuple):
    raw: Sequence[Piece]
    kind: Kind | None = None
    """None for text."""
    value: str = ""
    """The text as it reads, or the name by which the halves of a pair find each other."""


def text_token(raw: str, text: str | None = None) -> Token:
    return Token((raw,), None, raw if text is None else text)


def unwrapped(tokens: list[Token]) -> list[Token]:
    """A line feed in a text reads as a space, but in Chinese and Japanese as nothing."""
    text = "".join([token.value for token in tokens if not token.kind])
    if "\n" not in text:
        return tokens
    signs = iter(_WIDE_WRAP.sub("\0", text).replace("\n", " "))

    def read(token: Token) -> Token:
        return token._replace(value="".join(islice(signs, len(token.value))).replace("\0", ""))

    return [token if token.kind else read(token) for token in tokens]


class Hole:
    """A stretch that can be translated. Its codes may have holes of their own."""

    def __init__(self, tokens: Sequence[Token], escape: Callable[[str], str] = str) -> None:
        self._tokens, self._escape = tokens, escape
        parts = _paired(tokens)
        # A pair's id is the number of its first token.
        self._closers = {
            part.id: token
            for part, token in zip(parts, tokens, strict=True)
            if isinstance(part, Code) and part.kind is Kind.CLOSE
        }
        self.source = Segment.of(*parts)
        self._target: Segment | None = None

    def fill(self, target: Segment, _: Sequence[Note]) -> None:
        self._target = target if target.parts and target != self.source else None

    @property
    def is_translated(self) -> bool:
        return self._target is not None

    def __str__(self) -> str:
        if self._target is None:
            return "".join(joined(token.raw) for token in self._tokens)
        return "".join(
            self._escape(part) if isinstance(part, str) else self._native(part)
            for part in self._target.parts
        )

    def _native(self, code: Code) -> str:
        token = self._closers[code.id] if code.kind is Kind.CLOSE else self._tokens[code.id - 1]
        return "".join([p.translated if type(p) is OnceTranslated else str(p) for p in token.raw])


@dataclass(slots=True)
class Later:
    """Text that depends on how holes were filled."""

    write: Callable[[], str]

    def __str__(self) -> str:
        return self.write()


Piece = str | Hole | Later


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(map(str, pieces))


def _paired(tokens: Sequence[Token]) -> list[Part]:
    """A half without a partner, or whose pair would cross another, stands alone."""
    parts: list[Part] = []
    opened: list[int] = []
    for index, token in enumerate(tokens):
        parts.append(Code(Kind.STANDALONE, index + 1) if token.kind else token.value)
        if token.kind is Kind.OPEN:
            opened.append(index)
        elif token.kind is Kind.CLOSE:
            start = next((n for n in opened[:-50:-1] if tokens[n].value == token.value), None)
            if start is not None:
                parts[start], parts[index] = Code(Kind.OPEN, start + 1), Code(Kind.CLOSE, start + 1)
                while opened.pop() != start:
                    pass
    return parts


class Text:
    """A file's text, and the way back into its own encoding."""

    def __init__(self, text: str, encoding: str = "utf-8", mark: bytes = b"") -> None:
        self.text, self._encoding, self._mark = text, encoding, mark
        self.holes: list[Hole] = []

    @staticmethod
    def read(file: SourceFile, stated: Callable[[bytes], str] = lambda _: "utf-8") -> Text:
        data = file.data()
        mark = next(filter(data.startswith, _MARKS), b"")
        label = stated(data)
        return Text(file.decode(data, label), webencodings.decode(mark, label)[1].name, mark)

    def hole(self, tokens: Sequence[Token], escape: Callable[[str], str] = str) -> Hole:
        self.holes.append(Hole(tokens, escape))
        return self.holes[-1]

    def content(self, languages: Pair, pieces: Sequence[Piece]) -> Content:
        def render() -> bytes:
            encoded: bytes = webencodings.encode(
                joined(pieces), self._encoding, "xmlcharrefreplace"
            )
            return self._mark + encoded

        return Content(languages, [Slot(hole.source, hole.fill) for hole in self.holes], render)
