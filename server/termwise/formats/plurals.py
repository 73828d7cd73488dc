"""The plural forms that a translation needs, and the source form that each is made from."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from termwise.text.languages import Pair, primary
from termwise.text.segment import Segment

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# In the order in which they serve as examples. A model spells a small ordinal out.
_CARDINALS = tuple(map(str, (*range(2, 130), 1, 0)))
_ORDINALS = tuple(map(str, (*range(21, 130), *range(1, 21), 0)))
_FRACTIONS, _MILLION = ("1.5", "2.5", "3.7"), "1000000"


class Form(NamedTuple):
    key: str
    source_key: str
    numbers: tuple[str, ...] = ()
    """Some that take this form."""
    needs_number: bool = False
    """The source's words alone do not tell which form is meant."""

    @property
    def is_common(self) -> bool:
        return any(number in _CARDINALS for number in self.numbers)

    def example(self, text: str) -> str:
        """A number to show for the count, which the text does not have already."""
        return next((n for n in self.numbers if self.needs_number and n not in text), "")


@lru_cache(maxsize=256)
def categories(language: str, is_ordinal: bool = False) -> Mapping[str, str]:
    """The category of each sample number, by CLDR."""
    locale = Locale("en")
    for tag in (primary(language), language):
        try:
            locale = Locale.parse(tag, sep="-")
        except UnknownLocaleError, ValueError:
            continue
    if is_ordinal:
        return {number: locale.ordinal_form(int(number)) for number in _ORDINALS}
    return {n: locale.plural_form(Decimal(n)) for n in (*_CARDINALS, *_FRACTIONS, _MILLION)}


@lru_cache(maxsize=1024)
def forms(
    languages: Pair,
    given: frozenset[str],
    counted: frozenset[str],
    covered: frozenset[str] = frozenset(),
    is_ordinal: bool = False,
) -> tuple[Form, ...]:
    """The source has the forms `given`, of which `counted` show the count.

    The numbers `covered` have a text of their own.
    """
    source, target = (categories(language, is_ordinal) for language in languages)
    taken = {number: key if key in given else "other" for number, key in source.items()}

    def form(key: str, numbers: list[str]) -> Form:
        numbers = [number for number in numbers if number in _CARDINALS] or numbers
        # "One file" cannot serve for a form that 21 takes too.
        fits = len(numbers) == 1 or key in counted or "other" not in counted
        ranked = [n for n in numbers if (taken[n] == key) == fits]
        source_key = taken[ranked[0]] if ranked and (fits or taken[ranked[0]] in counted) else ""
        source_key = source_key or (taken[numbers[0]] if fits else "other")
        served = {target[n] for n in _CARDINALS[:-1] if taken[n] == source_key and n not in covered}
        needs_number = (is_ordinal or served != {key}) and numbers != [_MILLION]
        numbers.sort(key=lambda number: taken[number] != source_key)
        return Form(key, source_key, tuple(numbers), needs_number)

    def wanted() -> Iterator[Form]:
        for key in CATEGORIES:
            own = [number for number in target if target[number] == key]
            left = [number for number in own if number not in covered]
            is_extra = key in given and key not in source.values() and key != "other"
            if is_extra and (key != "zero" or len(own) < 2):  # as `zero` is in Rails and i18next
                yield Form(key, key, tuple(own))
            elif left or (own and key in given):
                yield form(key, left or own)
            elif key == "other":
                yield Form(key, key)

    return tuple(wanted())


def with_number(source: Segment, placeholder: str, number: str) -> Segment:
    return source.with_texts(lambda text: text.replace(placeholder, number))


def with_placeholder(target: Segment, placeholder: str, number: str) -> Segment:
    """The number may come with the target's digits and decimal sign."""
    written = re.compile(r"\d+(?:[.,٫]\d+)?" if "." in number else r"\d+")

    def restored(found: re.Match[str]) -> str:
        digits = "".join(str(int(sign)) if sign.isdecimal() else "." for sign in found[0])
        return placeholder if digits == number else found[0]

    return target.with_texts(lambda text: written.sub(restored, text))
