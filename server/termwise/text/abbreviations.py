"""Whether a full stop ends a sentence, or only an abbreviation or an ordinal."""

import unicodedata
from bisect import bisect_right
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice, takewhile

import regex
from babel import Locale, UnknownLocaleError

from termwise.text.languages import best_match, primary
from termwise.text.rules import all_rules, rules

ANY_LANGUAGE = "und"

_LAST_WORD = regex.compile(r"(?<![\w/.·'’])(?:\p{L}++['’](?=\p{L}{3})\K)?[\w·'’]++(?:\.-?\w++)*+\Z")
_NUMBER_LIKE = regex.compile(
    r"[(\[§#±+\-–−~≈<>≤≥$€£]? ?(?:\p{Lu}{0,4}[-. ]?\d|(?!I[ '’])[IVX]+\b|\p{Lu}[.,)])"
)
_FIRST_WORD = regex.compile(r"\W*(\p{Lu}[\p{Ll}\p{M}]*+)(?![\w.-])")
_LETTERS = regex.compile(r"(?![\p{Hangul}\p{Han}])(?:\p{L}|(?:\p{L}{1,3}\.-?)+\p{L}{1,2})")
_CLIPPABLE = regex.compile(r"\p{Cased}\p{Ll}{1,5}")
_ORDINAL = regex.compile(r"\d{1,3}|\d\d?\.\d\d?|[IVX]+")
_COMMONEST = 120


class FullStops:
    """Cutting a sentence does more harm than leaving two together, so doubt means no cut."""

    def __init__(self, language: str) -> None:
        self._language, self._rules = language, rules(language)
        known = all_rules() if language == ANY_LANGUAGE else [self._rules, rules("mul")]
        self._never_last = _forms(*(own.abbreviations for own in known))
        self._maybe_last = _forms(*(own.last_abbreviations for own in known))
        self._labels = _forms(*(own.number_labels for own in known))
        self._capital_tells = not any(own.capitalizes_nouns for own in known)
        self._opening = regex.compile(self._rules.sentence_opening or "(*F)")
        self._months: set[str] = set()
        self._short_months: set[str] = set()
        with suppress(UnknownLocaleError, ValueError):
            months = Locale.parse(language).months["format"]
            self._months = _forms(*months["wide"].values())
            self._short_months = _forms(*months["abbreviated"].values()) - self._months

    def ends_sentence(self, before: str, after: str) -> bool:
        """The text up to the stop, and from the next word on. Some forty letters of each do."""
        *_, earlier, last = "", "", *unicodedata.normalize("NFC", before).split()
        word = found[0] if (found := _LAST_WORD.search(last)) else ""
        if not word or before[-1].isspace():
            return True
        if word in self._never_last or (len(word) == 1 and self._is_spaced(earlier, word)):
            return False
        if earlier.endswith(":") and word == "1":  # a list begins
            return False
        if self._rules.has_dotted_ordinals and _ORDINAL.fullmatch(word):
            return self._ends_with_number(earlier, after)
        is_short = word in self._maybe_last or word in self._short_months
        is_letters = _LETTERS.fullmatch(word)
        if _NUMBER_LIKE.match(after):
            return not (is_short or is_letters or word in self._labels or self._is_clipped(word))
        if not (is_short or is_letters):
            return True
        is_unit = (earlier[-1:].isdigit() or "°" in last) and "." not in word
        if (is_unit or (is_short and word.islower())) and self._capital_tells:
            return bool(_FIRST_WORD.match(after))
        return self._opens_sentence(after)

    def _is_spaced(self, earlier: str, letter: str) -> bool:
        """As "z. B." is."""
        return earlier.lstrip("([") + letter in self._never_last

    def _ends_with_number(self, earlier: str, after: str) -> bool:
        following = after.split(maxsplit=1)[0].rstrip(".,;:)")
        if following in self._months or following in self._short_months or after[0].isdigit():
            return False
        if earlier.lower() in self._commonest or not self._commonest:  # "zum 2. Mal"
            return False
        is_label = self._rules.capitalizes_nouns and earlier.istitle() and earlier.isalpha()
        return is_label or self._opens_sentence(after)

    def _opens_sentence(self, after: str) -> bool:
        first = _FIRST_WORD.match(after)
        return bool(self._opening.match(after) or (first and first[1].lower() in self._commonest))

    @lru_cache(maxsize=1 << 14)  # noqa: B019  (the instances are few, and kept anyway)
    def _is_clipped(self, word: str) -> bool:
        """It is short, and is no known word or the start of a commoner one: "Sect", "approx"."""
        if not _CLIPPABLE.fullmatch(word):
            return False
        word = word.casefold()
        if (rank := self._ranks.get(word)) is None:
            return True
        if rank < _COMMONEST:
            return False
        later = islice(self._alphabet, bisect_right(self._alphabet, word), None)
        longer = takewhile(lambda other: other.startswith(word), later)
        return any(len(other) > len(word) + 1 and self._ranks[other] < rank for other in longer)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        import wordfreq  # noqa: PLC0415  (slow to load, and most stops leave no doubt)

        listed = best_match(self._language, wordfreq.available_languages("small"))
        words = wordfreq.iter_wordlist(listed, "small") if listed else ()
        return {word: rank for rank, word in enumerate(words)}

    @cached_property
    def _alphabet(self) -> list[str]:
        return sorted(self._ranks)

    @cached_property
    def _commonest(self) -> set[str]:
        """Nearly all are grammar words, which have a capital only where a sentence begins."""
        return set(islice(self._ranks, _COMMONEST))


def _forms(*lists: str) -> set[str]:
    words = [word.rstrip(".") for own in lists for word in own.split()]
    return {*words, *(word[0].upper() + word[1:] for word in words if len(word) > 1)}


@lru_cache(maxsize=64)
def full_stops(tag: str) -> FullStops:
    return FullStops(primary(tag))
