"""Whether a target has its source's numbers, units and part numbers."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

import regex
from rapidfuzz import fuzz

from termwise.checks.finding import Check, Doubt, Message, Severity, graded
from termwise.checks.number_pairs import NumberPairs
from termwise.checks.subject import Subject
from termwise.text.languages import Pair, english_name
from termwise.text.number_words import months, spellings
from termwise.text.numerals import Number, decimal_mark
from termwise.text.rules import rules
from termwise.text.words import folded_words

_DASH = regex.compile(r"(?r)(?:[\p{Pd}−负負下]|マイナス) ?")
_COMPARISON = regex.compile(r"(?<= )[<>≤≥](?= \D)")
_RANGE = regex.compile(r"\s?(?:[~～〜–至到]|から)\s?")
_PART_NUMBER = regex.compile(
    r"(?<![\w-])(?=[A-Z_/.-]{1,12}\d|\d{2,12}-[A-Z])[A-Z\d]++(?:[-_/.][A-Z\d]++(?![a-zß-ÿ]))*+(?![a-z])",
    regex.ASCII,
)
_MOST_CODES = 20
# These are often put in other words: "none", "single", "both".
_WORDLIKE = (0, 1, 2)


@Check("numbers", Severity.ERROR, "A number or its sign is missing, added, changed or swapped")
def numbers(subject: Subject) -> Iterator[Message]:
    return _differences(subject.numbers, *subject.prose, subject.languages)


def differences(source: str, target: str, pair: Pair) -> Iterator[Message]:
    return _differences(NumberPairs(source, target, pair), source, target, pair)


def _differences(found: NumberPairs, source: str, target: str, pair: Pair) -> Iterator[Message]:
    yield from _unpaired(found, source, pair)
    for own, theirs in found.pairs:
        yield from _signs(own, theirs, source, target, pair)
        if own.text == theirs.text and own.unit and own.unit.is_sure and theirs.unit:
            yield from _foreign_mark(own.text, pair)
    yield from _swaps(found, source, target, pair)
    own_signs, their_signs = (set(_COMPARISON.findall(text)) for text in (source, target))
    if len(own_signs) == len(their_signs) == 1 and own_signs != their_signs:
        yield Doubt(f"{own_signs.pop()} has become {their_signs.pop()}")


def _unpaired(found: NumberPairs, source: str, pair: Pair) -> Iterator[Message]:
    missing, added = list(found.missing), list(found.added)
    for own in found.missing:
        if copy := next((n for n in added if n.text == own.text and n.groups), None):
            missing.remove(own)
            added.remove(copy)
            # 2.100 may be a section or a version.
            is_sure = bool(own.unit) or decimal_mark(pair.source) not in own.text
            yield graded(f"{own.text} is another number in {english_name(pair.target)}", is_sure)
    in_digits = [n for n in missing if n.groups], [n for n in added if n.groups]
    if len(missing) == len(added) == 1 or list(map(len, in_digits)) == [1, 1]:
        (own,), (theirs,) = in_digits if all(in_digits) else (missing, added)
        if all(in_digits) or (own.unit is None) == (theirs.unit is None):
            yield graded(f"the number {own.text} has become {theirs.text}", all(in_digits))
            return
    for own in in_digits[0]:
        is_sure = bool(in_digits[1]) or _is_plain(own, source, found)
        yield graded(f"the number {own.text} is missing", is_sure)
    for theirs in in_digits[1]:
        # Chinese, Japanese and Korean write "a", "single" and "first" with a digit.
        if theirs.amount not in (0, 1) or in_digits[0] or not rules(pair.target).has_own_word_order:
            yield graded(f"the number {theirs.text} is not in the source", bool(in_digits[0]))


def _is_plain(number: Number, text: str, found: NumberPairs) -> bool:
    """It has no other way to be said, is no part of a name, and is not there a second time."""
    is_in_name = regex.search(r"[A-Za-z]-?$", text[: number.span.start][-2:])
    is_repeated = any(own.amount == number.amount for own, _ in found.pairs)
    is_span_of_time = number.unit and any(u.dimension == "duration" for u in number.unit.units)
    is_idiom = number.text == "24/7" or (is_span_of_time and number.amount in (14, 15, 24, 30, 90))
    return not (is_in_name or is_repeated or is_idiom or number.amount in _WORDLIKE)


def _signs(own: Number, theirs: Number, source: str, target: str, pair: Pair) -> Iterator[Message]:
    if own.sign == theirs.sign:
        return
    if own.sign and theirs.sign:
        yield f"{own.sign}{own.text} has become {theirs.sign}{theirs.text}"
    elif own.sign == "-" and not _says_minus(theirs, target, pair.target):
        yield f"the number {own.text} has lost its minus sign"
    elif theirs.sign == "-" and not _says_minus(own, source, pair.source):
        yield f"the number {own.text} has no minus sign in the source"
    elif "±" in (own.sign, theirs.sign):
        yield Doubt(f"only one side has ± before {own.text}")


def _says_minus(number: Number, text: str, language: str) -> bool:
    minus = {form.partition(" ")[0] for form in spellings(Fraction(-1), language)}
    return bool(_DASH.match(text, 0, number.span.start) or minus & set(folded_words(text)))


def _foreign_mark(written: str, pair: Pair) -> Iterator[Doubt]:
    own, theirs = map(decimal_mark, pair)
    is_copied = own != theirs and regex.fullmatch(rf"\d+\{own}\d+", written)
    if is_copied and not rules(pair.target).has_both_decimal_marks:
        yield Doubt(f"{written} is {written.replace(own, theirs)} in {english_name(pair.target)}")


def _swaps(found: NumberPairs, source: str, target: str, pair: Pair) -> Iterator[Doubt]:
    """Two numbers have taken each other's place, and have left their words behind."""

    def neighbours(number: Number, text: str) -> set[str]:
        before, after = text[: number.span.start][-30:], text[number.span.end :][:30]
        return {word[:4] for word in folded_words(before)[-1:] + folded_words(after)[:1]}

    values = [own.amount for own, _ in found.pairs]
    if not 2 <= len(values) == len(set(values)):
        return
    for (a, a_there), (b, b_there) in pairwise(sorted(found.pairs, key=lambda p: p[0].span)):
        if b_there.span > a_there.span or not (a.groups and b.groups):
            continue
        gaps = source[a.span.end : b.span.start], target[b_there.span.end : a_there.span.start]
        is_free = any(rules(language).has_own_word_order for language in pair)
        if is_free and not any(map(_RANGE.fullmatch, gaps)):
            continue
        sizes = [len(gap.split()) for gap in gaps]
        has_moved = (a.unit and b.unit and a.unit.units != b.unit.units) or any(
            len(word) > 3 and word not in neighbours(other, source)
            for own, there, other in ((a, a_there, b), (b, b_there, a))
            for word in neighbours(own, source) & neighbours(there, target)
        )
        is_date = months(source, pair.source) or not regex.search(r"[\p{L}–]|^-$", gaps[0])
        if (
            not has_moved
            and not is_date
            and (is_free or abs(sizes[0] - sizes[1]) <= 1 + sizes[0] // 4)
        ):
            yield Doubt(f"the numbers {a.text} and {b.text} seem to be swapped")


@Check("units", Severity.ERROR, "A number has another unit, and was not converted")
def units(subject: Subject) -> Iterator[Message]:
    for own, theirs in subject.numbers.pairs:
        one, other = own.unit, theirs.unit
        if not (one and other and (one.is_sure or other.is_sure)) or one.units & other.units:
            continue
        if one.text.lower() == other.text.lower() and len(one.text) != 2:
            continue  # copied, as the "m" of "5m" is, whatever it stands for
        kinds = [{unit.dimension for unit in side.units} for side in (one, other)]
        is_comparable = bool(kinds[0] & kinds[1])
        are_sure = one.is_sure and other.is_sure
        if not is_comparable and (not are_sure or "speed" in kinds[0] | kinds[1] or not own.groups):
            continue  # "km per hour" is read as km
        # A small letter alone has many meanings.
        are_symbols = all(regex.fullmatch(r"[A-Z]|[!-~°]{2,3}", side.text) for side in (one, other))
        is_sure = bool(are_sure and (is_comparable or are_symbols) and own.groups and theirs.groups)
        yield graded(f"{own.text} {one.text} has become {theirs.text} {other.text}", is_sure)


@Check("part-numbers", Severity.ERROR, "A letter of a code such as HM-200-A has changed")
def part_numbers(subject: Subject) -> Iterator[Message]:
    source, target = (
        {regex.sub(r"\W|_", "", code): code for code in _PART_NUMBER.findall(text)}
        for text in subject.prose
    )
    strangers = [code for key, code in target.items() if key not in source][:_MOST_CODES]
    for key, code in source.items():
        if not strangers or key in target or code in subject.prose[1]:
            continue
        for other in strangers:
            has_its_digits = regex.findall(r"\d", code) == regex.findall(r"\d", other)
            if has_its_digits and sorted(code) != sorted(other) and fuzz.ratio(code, other) >= 50:
                # A word or an abbreviation at the start may have been translated.
                start, theirs = (regex.split(r"\d", one)[0] for one in (code, other))
                if start == theirs or code.count("-") > 1:
                    yield f"{code} has become {other}"
                elif len(start) == len(theirs) and len(start.rstrip("-")) <= 3:
                    yield Doubt(f"{code} has become {other}")
