"""Whether a target has its source's numbers, however each language writes them."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

import regex
from unicode_rbnf import RbnfEngine

from termwise.checks.finding import Check, Severity
from termwise.checks.subject import Subject
from termwise.text.languages import Pair, primary
from termwise.text.words import NUMBER, UNSPACED, folded_words

_SPACED_THOUSANDS = regex.compile(r"(?<=(?<![\d.,])\d{1,3}(?: \d{3})*) (?=\d{3}(?!\d))")
_AFTERNOON = regex.compile(r"(\d{1,2})(?:[:.]\d\d)?\s?p\.?m\b", regex.I)
# After a number or a word, a dash makes a range or a name: 5 -10, COVID-19.
_NEGATIVE = regex.compile(rf"(?<=(?<!\d\S{{0,3}}) |[(=]|^)[-−–]({NUMBER.pattern})")
_DASHED = regex.compile(rf"[\p{{Pd}}−负負下] ?({NUMBER.pattern})")
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def _values(written: str) -> list[str]:
    """1,250.5 and 1.250,5 have the same values, and so do 3.10.2026 and 10/3/2026."""
    digits = "".join(str(unicodedata.digit(sign, sign)) for sign in written)
    groups = regex.split(r"\D", regex.sub(r"(?<!^0)\D(?=\d{3}(?!\d))", "", digits))
    if len(groups) == 2:
        return [f"{groups[0].lstrip('0') or 0}.{groups[1]}"]
    return [group.lstrip("0") or "0" for group in groups]


def _numbers(text: str) -> Counter[str]:
    return Counter(value for written in NUMBER.findall(text) for value in _values(written))


def _split_decimals(numbers: Counter[str]) -> Counter[str]:
    """The time 9.05 is 9:05."""
    return Counter(p.lstrip("0") or "0" for number in numbers.elements() for p in number.split("."))


@cache
def _speller(language: str) -> RbnfEngine | None:
    supported = primary(language) in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(primary(language)) if supported else None


@lru_cache(maxsize=4096)
def _spellings(number: str, language: str) -> frozenset[str]:
    speller = _speller(language)
    if speller is None or not number.lstrip("-").isdigit() or len(number) > 7:
        return frozenset()
    try:
        forms = speller.format_number(int(number)).text_by_ruleset.values()
    except Exception:  # the library has gaps in some languages, and no common error class
        return frozenset()
    return frozenset(" ".join(folded_words(form)) for form in forms)


def _is_spelt_out(number: str, text: str, language: str) -> bool:
    spaced = " ".join(["", *folded_words(text), ""])
    return any(
        f" {form} " in spaced or (len(form) > 3 and f" {form}" in spaced)
        for form in _spellings(number, language)
    )


@Check(
    "numbers",
    Severity.ERROR,
    "A number or its minus sign is missing or added. Its spelling may differ",
)
def numbers(subject: Subject) -> Iterator[str]:
    return differences(*subject.prose, subject.languages)


def differences(source: str, target: str, pair: Pair) -> Iterator[str]:
    yield from _check_values(source, target, pair)
    for number in _signed_only_in(source, target, pair.target):
        yield f"the number {number} has lost its minus sign"
    for number in _signed_only_in(target, source, pair.source):
        yield f"the number {number} has no minus sign in the source"


def _signed_only_in(text: str, other: str, other_language: str) -> list[str]:
    negative = _numbers(" ".join(_NEGATIVE.findall(text)))
    if not negative:
        return []
    minus = {form.partition(" ")[0] for form in _spellings("-1", other_language)}
    if minus & set(folded_words(other)):
        return []
    return list((negative & _numbers(other)) - _numbers(" ".join(_DASHED.findall(other))))


def _check_values(source: str, target: str, pair: Pair) -> Iterator[str]:
    wanted, got = _numbers(source), _numbers(target)
    if wanted == got:
        return
    if _numbers(_SPACED_THOUSANDS.sub("", source)) == _numbers(_SPACED_THOUSANDS.sub("", target)):
        return
    missing, added = wanted - got, got - wanted
    if ":" in source + target and _split_decimals(missing) == _split_decimals(added):
        return
    for hour in _AFTERNOON.findall(f"{source} {target}"):
        either_clock = Counter([str(int(hour)), str(int(hour) + 12), "0"])
        missing, added = missing - either_clock, added - either_clock
    for number in missing:
        if not _is_spelt_out(number, target, pair.target):
            yield f"the number {number} is missing"
    for number in added:
        # Chinese, Japanese and Korean number the months, and dates are often rewritten.
        is_month = len(number) <= 2 and (_UNSPACED.search(target) or (wanted and not missing))
        if not is_month and not _is_spelt_out(number, source, pair.source):
            yield f"the number {number} is not in the source"
