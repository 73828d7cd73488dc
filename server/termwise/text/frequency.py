"""How common a word is in a language, on the Zipf scale: 3 is once in a million words."""

from functools import cache

from termwise.text.languages import primary
from termwise.text.rules import rules

FUNCTION_WORD = 5.8
_UNLISTED = 2.5


@cache
def list_files() -> dict[str, str]:
    import wordfreq  # noqa: PLC0415  (slow to import)

    return dict(wordfreq.available_languages("small"))


def read_list(language: str, least: float = 0) -> dict[str, float]:
    """Case-folded words. Empty for a language without a list."""
    import wordfreq  # noqa: PLC0415

    path = list_files().get(rules(language).word_list or primary(language))
    bands = wordfreq.read_cBpack(path)[: round((9 - least) * 100)] if path else []
    return {word: 9 - index / 100 for index, band in enumerate(bands) for word in band}


frequencies = cache(read_list)


def is_function_word(word: str, language: str) -> bool:
    return frequencies(language).get(word.casefold(), 0) >= FUNCTION_WORD


def lead(word: str, language: str, over: str) -> float:
    """How much commoner the word is in one language than in another."""
    own, theirs = (frequencies(tag).get(word.casefold(), _UNLISTED) for tag in (language, over))
    return own - theirs
