"""The words of `vocabulary.toml`, and how a text is searched for them."""

import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

import regex

_TOKEN = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{So}√]|[\p{Katakana}ー]+|\d+"
    r"|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{L}\p{M}--\p{Lu}\p{Han}\p{Hiragana}\p{Katakana}]+",
    regex.V1,
)
_ACCENTS = dict.fromkeys([*range(0x300, 0x370), 0xFE0F])
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
_LONGEST_ENDING = 4


class Word(NamedTuple):
    text: str
    kind: str
    """The list that it is in. Empty if it is in none."""


def clean(text: str) -> str:
    """Composed accents, single spaces, nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return " ".join(text.split())


def tokens(text: str) -> list[str]:
    """ "notRecommended" has two, and each Chinese character is one."""
    found: list[str] = _TOKEN.findall(unicodedata.normalize("NFKC", text.replace("\ufe0f", "")))
    return found


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFD", text.casefold()).translate(_ACCENTS)


@cache
def section(name: str) -> dict[str, Any]:
    return dict(_sections()[name])


@cache
def _sections() -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "vocabulary.toml").read_text("utf-8"))


@cache
def listed(name: str, kind: str) -> frozenset[str]:
    return frozenset(word for line in section(name)[kind] for word in line.split(", "))


class Lexicon:
    def __init__(self, names: tuple[str, ...]) -> None:
        """A word that is in several lists belongs to the first."""
        self._whole: dict[str, str] = {}
        self._stems: dict[str, str] = {}
        self._beginnings: set[str] = set()
        for name in names:
            phrases = [(one, kind) for kind in section(name) for one in listed(name, kind)]
            for phrase, kind in [(one, kind) for one, kind in phrases if not self.kind(one)]:
                parts = list(map(_fold, tokens(phrase)))
                known = self._stems if phrase.endswith("*") else self._whole
                for gap in (" ", ""):
                    known.setdefault(gap.join(parts), kind)
                self._beginnings.update(" ".join(parts[:n]) for n in range(1, len(parts)))
        self._openings = {key[:4] for key in (*self._whole, *self._stems)}

    def may_open(self, text: str) -> bool:
        """False if the text's first word is surely unknown. Much quicker than a scan."""
        start = text[:4].lower()
        is_one_word = start.isalpha() and start.isascii() and text[1:4].islower()
        return not is_one_word or start in self._openings or start[:3] in self._stems

    def kind(self, text: str) -> str:
        """Of a text that is one word or phrase."""
        return self._kind(" ".join(map(_fold, tokens(text))))

    def _kind(self, key: str) -> str:
        if key in self._whole:
            return self._whole[key]
        for end in range(len(key), max(len(key) - _LONGEST_ENDING - 1, 2), -1):
            if key[:end] in self._stems and " " not in key[end:]:
                return self._stems[key[:end]]
        return ""

    def scan(self, text: str) -> Iterator[Word]:
        """The text's words. The longest known phrase counts as one."""
        parts, start = tokens(text), 0
        while start < len(parts):
            key = _fold(parts[start])
            kind, end = self._kind(key), start + 1
            for last in range(end, len(parts)):
                if key not in self._beginnings:
                    break
                key += " " + _fold(parts[last])
                if longer := self._kind(key):
                    kind, end = longer, last + 1
            yield Word(" ".join(parts[start:end]), kind)
            start = end


@cache
def lexicon(*names: str) -> Lexicon:
    return Lexicon(names)
