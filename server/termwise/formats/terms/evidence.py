"""Which of a few languages the cells of a column are in."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache

import regex

from termwise.text.languages import primary, script

_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_WORD = regex.compile(r"\p{L}{3,}")
_RAREST = 3e-7
_TIMES_AS_COMMON = 8


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq  # noqa: PLC0415  (slow to import)

    if primary(language) not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(primary(language), "small")


def votes(cells: Iterable[str], languages: Collection[str]) -> Counter[str]:
    """A cell votes only if its script, or how common its words are, leaves one language."""
    return Counter(filter(None, (_language(cell, languages) for cell in cells if cell)))


def _language(cell: str, languages: Collection[str]) -> str | None:
    is_latin = not _NOT_LATIN.search(cell)
    possible = [tag for tag in languages if (script(tag) == "Latn") == is_latin]
    if len(possible) == 1:
        return possible[0]
    if not possible or not all(map(_frequencies, possible)):
        return None
    likelihoods = dict.fromkeys(possible, 1.0)
    for word in _WORD.findall(cell.casefold())[:10]:
        for tag in possible:
            likelihoods[tag] *= _frequencies(tag).get(word, _RAREST)
    best, second, *_ = sorted(possible, key=likelihoods.__getitem__, reverse=True)
    return best if likelihoods[best] > _TIMES_AS_COMMON * likelihoods[second] else None
