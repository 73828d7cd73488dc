"""Which number of a target stands for which of its source."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import regex

from termwise.text.frequency import frequencies
from termwise.text.languages import Pair
from termwise.text.number_words import in_words, months, spellings
from termwise.text.numerals import Number, in_digits
from termwise.text.rules import rules
from termwise.text.words import folded_words

_TWELVE_HOURS = regex.compile(r"\d\s?[ap]\.?\s?m\b|午後|下午|晚上|오후", regex.I)
_FULL_HOUR = regex.compile(r"(?<=\d\s?[:h.]\s?)00")
_ROMAN = regex.compile(r"\b(?!I\b)([IVX]{1,6})(?:e|ème)?\b")
# Each is compared with each. A segment with more has a finding anyway.
_MOST_UNPAIRED = 40
_ROUNDING = 0.025


def is_converted(one: Number, other: Number) -> bool:
    """It is the same quantity in another unit, as exactly as its digits can say."""
    if not (one.unit and other.unit) or one.amount is None or other.amount is None:
        return False
    for own, theirs in ((a, b) for a in one.unit.units for b in other.unit.units):
        if own.dimension == theirs.dimension and own != theirs:
            given, written = (
                float(n.amount or 0) * (-1 if n.sign == "-" else 1) for n in (one, other)
            )
            exact = own.in_base_units(given) / theirs.size - theirs.offset
            last_digit = 0.5 if written.is_integer() else 0.05
            slack = 0.6 if own.offset else min(last_digit, abs(exact) / 8)
            if abs(exact - written) <= max(
                abs(exact) * _ROUNDING * (2 if own.offset else 1), slack
            ):
                return True
    return False


def _same_unit(one: Number, other: Number) -> bool:
    return (
        bool(one.unit.units & other.unit.units)
        if one.unit and other.unit
        else one.unit is other.unit
    )


def _amount(number: Number) -> Hashable:
    return number.groups if number.value is None else number.amount


def _is_decimal(number: Number) -> bool:
    return len(number.groups) == 2 and bool(regex.fullmatch(r"\d+[.,]\d+", number.text))


class NumberPairs:
    """`missing` and `added` are the numbers of the source and of the target without a partner."""

    def __init__(self, source: str, target: str, languages: Pair) -> None:
        self._texts, self._languages = (source, target), languages
        self.missing = in_digits(source, languages.source)
        self.added = in_digits(target, languages.target)
        self.missing += in_words(source, languages.source)
        if self.missing or self.added:
            self.added += in_words(target, languages.target)
        self._all = list(self.missing), list(self.added)
        self.pairs: list[tuple[Number, Number]] = []
        self.pairs += self._pair_equal(lambda n: (_amount(n), n.sign, n.unit and n.unit.units))
        self.pairs += self._pair_equal(lambda n: (_amount(n), bool(n.groups)))
        self.pairs += self._pair_equal(_amount)
        if self.missing or self.added:
            del self.missing[_MOST_UNPAIRED:], self.added[_MOST_UNPAIRED:]
            self._pair(is_converted)
            self._pair(self._is_other_reading)
            self._pair_groups()
            self.missing = [n for n in self.missing if not self._is_excused(n, side=0)]
            self.added = [n for n in self.added if not self._is_excused(n, side=1)]

    def _pair_equal(self, key: Callable[[Number], Hashable]) -> list[tuple[Number, Number]]:
        free: defaultdict[Hashable, deque[Number]] = defaultdict(deque)
        for number in self.added:
            free[key(number)].append(number)
        pairs = [(one, equal.popleft()) for one in self.missing if (equal := free[key(one)])]
        paired = {number for pair in pairs for number in pair}
        self.missing = [number for number in self.missing if number not in paired]
        self.added = [number for number in self.added if number not in paired]
        return pairs

    def _pair(self, agree: Callable[[Number, Number], bool]) -> None:
        for one in list(self.missing):
            if other := next((other for other in self.added if agree(one, other)), None):
                self.missing.remove(one)
                self.added.remove(other)

    def _is_other_reading(self, one: Number, other: Number) -> bool:
        """Of "5m", the 2 of "2 to 3 million", the 20 of "2019–20", or 1,500 with either mark."""
        if one.value == other.value and 1 in (one.scale, other.scale):
            side, bare = (0, one) if one.scale == 1 else (1, other)
            return self._texts[side][bare.span.end :][:1].isalpha() or any(
                number.scale > 1 for number in self._all[side]
            )
        short, year = sorted(number.value or 0 for number in (one, other))
        if 1900 <= year < 2100 and year % 100 == short and one.unit is other.unit is None:
            return True
        is_open = any(rules(language).has_both_decimal_marks for language in self._languages)
        digits = [regex.sub(r"\D", "", number.text) for number in (one, other)]
        is_ambiguous = any(regex.fullmatch(r"\d+[.,]\d{3}", n.text) for n in (one, other))
        return is_open and is_ambiguous and digits[0] == digits[1] and one.scale == other.scale

    def _pair_groups(self) -> None:
        """Dates, times and lists are cut differently: 5.3.2024, 15.30, 1,2. 10.5 is not 5,10."""
        has_clock = any(map(_TWELVE_HOURS.search, self._texts))
        are_decimals = all(any(map(_is_decimal, side)) for side in (self.missing, self.added))
        wholes: dict[Number, Number] = {}

        def pieces(number: Number) -> list[Number]:
            if len(number.groups) < 2 or (_is_decimal(number) and are_decimals and not has_clock):
                return [number]
            own = [replace(number, value=Fraction(n), groups=(n,), scale=1) for n in number.groups]
            wholes.update(dict.fromkeys(own, number))
            return own

        self.missing, self.added = (
            [piece for number in side for piece in pieces(number)]
            for side in (self.missing, self.added)
        )
        self._pair_equal(_amount)
        if has_clock:
            self._pair(lambda a, b: abs((a.value or 0) - (b.value or 0)) == 12)
        for side, text in enumerate(self._texts):
            named = months(self._texts[1 - side], self._languages[1 - side])
            named += [month + 12 for month in named if has_clock]  # it took the hour's partner
            named += [0] * len(_FULL_HOUR.findall(text))
            left = (self.missing, self.added)[side]
            for value in named:
                left[:] = _without_first(left, value)
            left[:] = dict.fromkeys(wholes.get(piece, piece) for piece in left)

    def _is_excused(self, number: Number, side: int) -> bool:
        """The other side has it in words, or in another unit."""
        others, language = self._all[1 - side], self._languages[1 - side]
        if any(
            is_converted(o, number) or is_converted(number, o) for o in others[: 5 * _MOST_UNPAIRED]
        ):
            return True
        rivals = (self.added, self.missing)[side]
        if number.amount is None or (number.unit and any(_same_unit(number, n) for n in rivals)):
            return False
        other, own = self._texts[1 - side], self._texts[side]
        if number.amount == 1:  # an article says "one" only if it does not stand for an article
            here = 0 if side else _count_articles(own, self._languages[side])
            if _count_articles(other, language) > here:
                return True
        return _is_spelt(number.amount, other, language) or any(
            number.amount == value for value in _roman(other)
        )


def _count_articles(text: str, language: str) -> int:
    return sum(map(folded_words(text).count, rules(language).indefinite_articles.split()))


def _roman(text: str) -> Iterator[int]:
    for numeral in _ROMAN.findall(text):
        values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in numeral]
        yield sum(-one if one < after else one for one, after in pairwise([*values, 0]))


def _without_first(numbers: list[Number], value: int) -> list[Number]:
    first = next((n for n in reversed(numbers) if n.amount == value), None)
    return [number for number in numbers if number is not first]


def _is_spelt(value: Fraction, text: str, language: str) -> bool:
    """As a word, or as the first part of one: "dreistufig" has 3, but "Achtung" has no 8."""
    own, said = rules(language), folded_words(text)
    forms = spellings(value, language) - set(own.indefinite_articles.split())
    spaced = " ".join(["", *said, ""])
    if any(f" {form} " in spaced for form in forms):
        return True

    def goes_on(word: str, form: str) -> bool:
        rest = word.removeprefix(form)
        if own.word_prefixes and form in word:
            return True
        if rest == word or len(form) < 4 or rest in own.affixes.split():
            return False
        return len(rest) <= 2 or rest in frequencies(language) or word not in frequencies(language)

    return any(goes_on(word, form) for word in said for form in forms)
