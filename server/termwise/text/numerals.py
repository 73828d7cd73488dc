"""The numbers of a text, by value, as its language writes them in digits."""

import unicodedata
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property

import regex
from babel.numbers import get_decimal_symbol

from termwise.text.languages import locale
from termwise.text.rules import rules
from termwise.text.segment import Span
from termwise.text.units import Named, unit_at

_VULGAR = "¼-¾⅐-⅞"
_NUMERAL = regex.compile(
    rf"(?:(?P<whole>\d{{1,9}}) ?)?(?<!Ã)(?P<vulgar>[{_VULGAR}])"
    r"|(?<![\d/.,])(?:(?P<whole>\d{1,3})[ -])?(?P<above>\d{1,2})[/⁄](?P<below>[2-8]|16|32|64)"
    r"(?![/\d]|[.,]\d)"
    r"|(?:\d{1,3}(?:[ \u00a0\u202f\u2009]\d{3}){1,6}(?!\d)|\d{1,40}|(?<=^|[\s(])(?=\.\d))"
    r"(?:[.,'’٫٬．]\d{1,40}|，\d{3}(?!\d)){0,20}(?<=\d)"
)
_GROUPED = regex.compile(r"[1-9]\d{0,2}(?:(\D)(?:\d{2,3}\1)*\d{3})?|\d*")
_SIGN = regex.compile(
    r"(?r)(?:(?P<sign>±|\+/?[-−]|(?<![\p{L}\d<>=-])[<>]=?|[≤≥≦≧＜＞]|(?<![\w+])\+) ?"
    # After a number or a word, a dash makes a range or a name: 5 -10, COVID-19.
    r"|(?<=(?<!\d\S{0,3}) |[(=]|^)(?P<sign>[-−–]))"
)
_SAME_SIGN = {"+/-": "±", "+-": "±", "+/−": "±", "+−": "±", "<=": "≤", ">=": "≥", "≦": "≤"}
_SAME_SIGN |= {"≧": "≥", "＜": "<", "＞": ">", "−": "-", "–": "-"}
_EASTERN_SCALES = {"百": 2, "千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8, "兆": 12}
_EASTERN_SCALES |= {"백": 2, "천": 3, "만": 4, "억": 8}
_NEXT_WORD = regex.compile(rf"\s?([{''.join(_EASTERN_SCALES)}]|[\p{{L}}\p{{M}}]+)")


@dataclass(frozen=True, eq=False)
class Number:
    text: str
    span: Span
    value: Fraction | None
    """None for a date or a version, such as 3.10.2026."""
    groups: tuple[int, ...] = ()
    """Its runs of digits. A number in words has none."""
    scale: int = 1
    """What "million" or 万 adds to the value."""
    sign: str = ""
    unit: Named | None = None

    @cached_property
    def amount(self) -> Fraction | None:
        return None if self.value is None else self.value * self.scale


@cache
def decimal_mark(language: str) -> str:
    return str(get_decimal_symbol(locale(language)))


def _value(written: str, mark: str) -> Fraction | None:
    """The language's decimal mark decides only where the form leaves it open, as in 1,500."""
    plain = regex.sub(r"\s", " ", unicodedata.normalize("NFKC", written))
    plain = "".join(str(unicodedata.digit(sign, sign)) for sign in plain)
    whole, last, decimals = regex.fullmatch(r"(.*?)(?:([.,٫])(\d+))?", plain).groups("")  # type: ignore[union-attr]
    is_open = whole.isdigit() and last in (mark, "٫")
    if not is_open and _GROUPED.fullmatch(plain):
        return Fraction(regex.sub(r"\D", "", plain))
    if last and last not in whole and _GROUPED.fullmatch(whole):
        return Fraction(int(regex.sub(r"\D", "", whole) + decimals), 10 ** len(decimals))
    return None


@cache
def _scale_words(language: str) -> dict[str, int]:
    found = {word: 10**power for word, power in _EASTERN_SCALES.items()}
    formats = locale(language).compact_decimal_formats
    for length in ("short", "long"):
        for patterns in formats.get(length, {}).values():
            for size, pattern in patterns.items():
                word = regex.fullmatch(r"0\s([\p{L}\p{M}]{3,})'?\.?'?", pattern.pattern)
                if word:
                    found[word[1].lower()] = int(size)
    return found | {word: 10**power for word, power in rules(language).scale_words.items()}


def scale_at(text: str, start: int, language: str) -> tuple[int, int]:
    """By how much the next words multiply, and where they end."""
    scale, known = 1, _scale_words(language)
    while scale < 10**12 and (found := _NEXT_WORD.match(text, start)):
        word = found[1].lower()
        stems = (word[:size] for size in range(len(word), max(len(word) - 4, 4), -1))
        factor = known.get(word) or next((known[stem] for stem in stems if stem in known), 0)
        if not factor:
            break
        scale, start = scale * factor, found.end()
    return scale, start


def _read(found: regex.Match[str], text: str, language: str) -> Number:
    written = found[0]
    groups = tuple(map(int, regex.findall(r"\d+", written)))
    value: Fraction | None
    if found["vulgar"]:
        part = Fraction(unicodedata.numeric(found["vulgar"])).limit_denominator(10)
        value, groups = int(found["whole"] or 0) + part, (*groups, *part.as_integer_ratio())
    elif found["above"]:
        value = int(found["whole"] or 0) + Fraction(int(found["above"]), int(found["below"]))
    else:
        value = (
            Fraction(groups[0]) if written.isdigit() else _value(written, decimal_mark(language))
        )
    scale, end = scale_at(text, found.end(), language)
    before = _SIGN.match(text, 0, found.start())
    sign = _SAME_SIGN.get(before["sign"], before["sign"]) if before else ""
    span = Span(found.start(), end)
    return Number(span.of(text), span, value, groups, scale, sign, unit_at(text, end, language))


def _joined(first: Number, rest: Number) -> Number | None:
    """3万5000 is one number. In 2千3百万, the 万 counts for the thousands too."""
    is_adjacent = first.text[-1] in _EASTERN_SCALES and rest.span.start - first.span.end <= 1
    shared = next((big for big in (10**8, 10**4) if first.scale < 10**4 <= big <= rest.scale), 1)
    if not (is_adjacent and first.amount and rest.amount and rest.amount < first.amount * shared):
        return None
    return replace(
        first,
        text=first.text + rest.text,
        span=Span(first.span.start, rest.span.end),
        value=(first.amount * shared + rest.amount) / rest.scale,
        scale=rest.scale,
        unit=rest.unit,
    )


def in_digits(text: str, language: str) -> list[Number]:
    numbers: list[Number] = []
    for found in reversed([*_NUMERAL.finditer(text)]):
        number = _read(found, text, language)
        if numbers and (whole := _joined(number, numbers[-1])):
            numbers[-1] = whole
        else:
            numbers.append(number)
    return numbers[::-1]
