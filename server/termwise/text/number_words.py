"""Numbers that are written in words, and the months, which other languages write as numbers."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache

from unicode_rbnf import FormatPurpose, RbnfEngine

from termwise.text.languages import locale, primary
from termwise.text.numerals import Number, scale_at
from termwise.text.rules import rules
from termwise.text.segment import Span
from termwise.text.units import unit_at
from termwise.text.words import fold, folded_words, words

_LONGEST_NUMBER = 4
_LARGEST = 10**7


@cache
def _speller(language: str) -> RbnfEngine | None:
    supported = primary(language) in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(primary(language)) if supported else None


@lru_cache(maxsize=4096)
def _forms(
    number: int, language: str, purpose: FormatPurpose = FormatPurpose.CARDINAL
) -> dict[str, str]:
    """By the name of CLDR's rule."""
    speller = _speller(language)
    if speller is None or abs(number) >= _LARGEST:
        return {}
    try:
        forms = speller.format_number(number, purpose).text_by_ruleset
    except Exception:  # the library has gaps in some languages, and no common error class
        return {}
    return {rule: " ".join(folded_words(form)) for rule, form in forms.items()}


def spellings(value: Fraction, language: str) -> set[str]:
    """Folded, with a space between words."""
    own = rules(language).number_words.get(f"{float(value):g}", "").split()
    purposes = (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL) if value.denominator == 1 else ()
    forms = (form for one in purposes for form in _forms(int(value), language, one).values())
    return {*forms, *(" ".join(folded_words(word)) for word in own)} - {""}


@cache
def _cardinals(language: str) -> tuple[dict[str, Fraction], frozenset[str]]:
    """And the words that they start with."""
    found = {
        form: Fraction(number)
        for number in (*range(100), *range(100, 1001, 100))
        for rule, form in _forms(number, language).items()
        if "ordinal" not in rule and "year" not in rule
    }
    for value in (Fraction(1, 2), Fraction(3, 2)):
        found |= dict.fromkeys(spellings(value, language), value)
    return found, frozenset(form.partition(" ")[0] for form in found)


def in_words(text: str, language: str) -> Iterator[Number]:
    """Up to a thousand. "One" and "half" count only before a unit: they have other uses."""
    (cardinals, firsts), own, done = _cardinals(language), words(text), 0
    for index, word in enumerate(own):
        if word.span.start < done or fold(word.text) not in firsts:
            continue
        for size in range(min(_LONGEST_NUMBER, len(own) - index), 0, -1):
            run = own[index : index + size]
            if (value := cardinals.get(" ".join(fold(one.text) for one in run))) is not None:
                scale, done = scale_at(text, run[-1].span.end, language)
                span, unit = Span(word.span.start, done), unit_at(text, done, language)
                if value > 1 or scale > 1 or (unit and unit.is_sure):
                    yield Number(span.of(text), span, value, scale=scale, unit=unit)
                break


@cache
def _month_names(language: str) -> dict[str, int]:
    names = (
        (fold(name).rstrip("."), number)
        for context in locale(language).months.values()
        for width in ("wide", "abbreviated")
        for number, name in context[width].items()
    )
    return {name.split()[-1].split("'")[-1]: number for name, number in names}


def months(text: str, language: str) -> list[int]:
    names = _month_names(language)
    stems = {name[:-1]: number for name, number in names.items() if len(name) > 4}
    return [
        number
        for word in folded_words(text)
        if (number := names.get(word) or next((n for s, n in stems.items() if s in word), 0))
    ]
