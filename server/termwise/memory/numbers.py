"""Putting a segment's numbers into an earlier translation, where that is certain to be right."""

import unicodedata
from collections import Counter
from collections.abc import Callable

import regex

from termwise.text.languages import Pair
from termwise.text.rules import rules
from termwise.text.segment import Segment
from termwise.text.words import NUMBER

IsSpeltOut = Callable[[str, str, str], bool]
"""Whether a number stands in words in a text of a language."""

_DIGITS = regex.compile(r"\d+")
_HOUR = r"{}(?:[:.]\d\d)?\s?[ap]\.?\s?m\b"
_NOON = 12
# Neighbours that follow a number's sound: "an 8 m hose", "l'8", "5'te", "5:ssä", "5-ös", "3을".
_ELIDED_OR_SUFFIXED = r"\p{{L}}['’]{0}|{0}['’:]\p{{Ll}}"


def in_text(text: str) -> list[str]:
    """In ASCII digits."""
    return [
        "".join(str(unicodedata.decimal(sign, sign)) for sign in number)
        for number in NUMBER.findall(text)
    ]


def _groups(number: str) -> tuple[str, ...]:
    """2.5 and ２,５ have the same."""
    return tuple(_DIGITS.findall(in_text(number)[0]))


def swapped(
    old: str, target: Segment, new: str, languages: Pair, is_spelt_out: IsSpeltOut
) -> Segment | None:
    """The translation of `old` for `new`, which differs in numbers alone. None if in doubt."""
    pairs = set(zip(in_text(old), in_text(new), strict=True))
    changes = {before: after for before, after in pairs if before != after}
    if not changes:
        return target
    groups = {_groups(before): _groups(after) for before, after in pairs}
    # A number that only one side has may be converted from another, or be one that is spelt out.
    old_numbers, own_numbers = (Counter(map(_groups, in_text(t))) for t in (old, target.flat))
    if len(groups) != len(pairs) or old_numbers != own_numbers:
        return None
    if rules(languages.target).has_many_plurals:
        return None
    sides = list(zip((old, target.flat), languages, strict=True))
    for before, after in changes.items():
        if _shape(before) != _shape(after) or _is_singular(before) or _is_singular(after):
            return None
        if any(
            _shapes_words(before, after, *side) or is_spelt_out(before, *side) for side in sides
        ):
            return None
        if _shapes_sounds(before, target.flat, languages.target) or _counts(before, old):
            return None

    def swap(number: regex.Match[str]) -> str:
        """In the target's own digits and separators."""
        zero = ord(number[0][0]) - unicodedata.decimal(number[0][0])
        digits = iter(groups.get(_groups(number[0]), ()))
        return _DIGITS.sub(
            lambda _: "".join(chr(zero + int(d)) for d in next(digits, "")), number[0]
        )

    fitted = target.with_texts(lambda text: NUMBER.sub(swap, text))
    # A tag inside a number hides it from the swap.
    is_whole = Counter(map(_groups, in_text(fitted.flat))) == Counter(map(_groups, in_text(new)))
    return fitted if is_whole else None


def _shape(number: str) -> str:
    """1.000 and 2.5 differ: a language may write their separators differently."""
    return _DIGITS.sub("0", regex.sub(r"(?<=\D)\d{3}(?!\d)", "k", number))


def _is_singular(number: str) -> bool:
    return number.lstrip("0") in ("", "1")


def _place(number: str) -> str:
    """A pattern for it in a text whose digits are ASCII, with whatever separators."""
    return r"(?<!\d)" + r"\D".join(_groups(number)) + r"(?!\d)"


def _search(pattern: str, number: str, text: str) -> bool:
    ascii_text = NUMBER.sub(lambda found: in_text(found[0])[0], text)
    return bool(regex.search(pattern.format(_place(number)), ascii_text, regex.I))


def _shapes_words(before: str, after: str, text: str, language: str) -> bool:
    """1st and 3rd need other letters, and 9 a.m. does not become 14 a.m."""
    ordinal = rules(language).ordinal.replace("{", "{{").replace("}", "}}")
    passes_noon = max(int(_groups(number)[0][:9]) for number in (before, after)) >= _NOON
    return bool(ordinal and _search(f"{{}}(?:{ordinal})", before, text)) or (
        passes_noon and _search(_HOUR, before, text)
    )


def _counts(number: str, source: str) -> bool:
    """An ordinal with a full stop, as in "3. Mai"."""
    return _search(r"{}\. \p{{L}}", number, source)


def _shapes_sounds(number: str, target: str, language: str) -> bool:
    patterns = (_ELIDED_OR_SUFFIXED, rules(language).number_sounds or "(?!)")
    return any(_search(pattern, number, target) for pattern in patterns)
