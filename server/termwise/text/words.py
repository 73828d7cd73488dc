"""Text as words, in any script."""

import sys
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from termwise.text.segment import Span

# Scripts that put no space between words, and Korean, which joins particles to them.
UNSPACED = (
    r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Hangul}"
)
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(
    rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u00ad\u200c\u200d]|_(?={_LETTER}))*"
    rf"|(?=[{UNSPACED}])\X|[^\s\p{{Cf}}\-\u2010\u2011]",
    regex.V1,
)
NUMBER = regex.compile(r"\d+(?:[.,'’٫٬]\d+|[\u00a0\u202f\u2009]\d{3}(?!\d))*")
# In other scripts, a mark is a vowel or makes another letter.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}е])\p{Mn}+")
_SAME = {**dict.fromkeys(map(ord, "\u00ad\u200c\u200d\u0307")), ord("’"): "'", ord("ё"): "е"}


class Token(NamedTuple):
    text: str
    span: Span


def tokens(text: str) -> list[Token]:
    """Words and punctuation marks. Hyphens count as spaces; an unspaced letter is a word."""
    return list(_tokens(text))


@lru_cache(maxsize=256)  # each check reads the same two texts
def _tokens(text: str) -> list[Token]:
    return [Token(match[0], Span(*match.span())) for match in _TOKEN.finditer(text)]


def word_texts(text: str) -> list[str]:
    """What `tokens` gives, without the places, for whole corpora."""
    return list(map(sys.intern, _TOKEN.findall(text)))


def folded_words(text: str) -> list[str]:
    return list(_folded_words(text))


@lru_cache(maxsize=256)
def _folded_words(text: str) -> list[str]:
    return [fold(word) for word in _TOKEN.findall(text) if word[0].isalnum()]


def words(text: str) -> list[Token]:
    return [token for token in _tokens(text) if token.text[0].isalnum()]


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """The form in which two spellings of one word are equal."""
    return unicodedata.normalize("NFKC", word).lower().translate(_SAME)


def searchable(text: str) -> str:
    """As a person may type it into a search: without case and accents."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)
