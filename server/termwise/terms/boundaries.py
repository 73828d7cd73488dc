"""Whether a stretch of text is a word, or only a part of another."""

from enum import Enum

import regex

from termwise.terms.morphology import Morphology
from termwise.text.frequency import frequencies, is_function_word
from termwise.text.languages import script
from termwise.text.rules import rules
from termwise.text.segment import Span
from termwise.text.words import fold

_NEAR = 30
_KATAKANA = r"[\p{Katakana}ー]"
_HAN = regex.compile(r"\p{Han}")


class Standing(Enum):
    WORD = "word"
    """Also the last part of a compound: a Sicherheitsventil is a Ventil."""
    MODIFIER = "modifier"
    """Another part of a compound: a Schraubendreher is no Schraube."""
    INNER = "inner"
    """Probably part of a word that has a meaning of its own: vis in vis-à-vis."""


def standing(span: Span, text: str, grammar: Morphology, is_exact: bool) -> Standing | None:
    """None if it is surely no word here."""
    before, after = text[max(span.start - _NEAR, 0) : span.start], text[span.end :][:_NEAR]
    seen, language = span.of(text), grammar.language
    if script(language) == "Kore":
        return _korean(before, seen, after, is_exact)
    if script(language) == "Jpan":
        return _japanese(before, seen, after)
    if script(language) in ("Hans", "Hant"):
        return _chinese(before, seen, after)
    if (before.endswith("-") or after.startswith("-")) and not rules(language).compound_links:
        whole = fold(_run(r"[\w-]", before, -1) + seen + _run(r"[\w-]", after))
        is_phrase = any(is_function_word(link, language) for link in whole.split("-")[1:-1])
        is_known = any(map(grammar.is_known, (whole, whole.rstrip("es"))))
        if whole.strip("-") != fold(seen) and (is_phrase or is_known):
            return Standing.INNER
    if not is_exact and rules(language).conjugation and _is_noun_like_verb(before, seen, grammar):
        return Standing.INNER
    return Standing.WORD


def _run(letter: str, text: str, way: int = 1) -> str:
    """The letters of this kind at the start of the text, or at its end."""
    found = regex.match(f"{'(?r)' * (way < 0)}{letter}*", text)
    return found[0] if found else ""


def _is_noun_like_verb(before: str, seen: str, grammar: Morphology) -> bool:
    """ "La serre" is no form of "serrer"."""
    word, determiners = grammar.analyse(seen), rules(grammar.language).determiners
    last = "".join(before.lower().split()[-1:])
    is_own_word = seen.isalpha() and word.known and word.lemma == word.folded
    return is_own_word and any(last in genders.split("|") for genders in determiners)


def _korean(before: str, seen: str, after: str, is_exact: bool) -> Standing | None:
    """One syllable is in countless words, so it must stand alone but for its particles."""
    if len(seen) > 1 or not regex.match(r"\p{Hangul}", seen):
        return Standing.WORD
    if _run(r"\p{Hangul}", before, -1):
        return Standing.INNER
    ending = _run(r"\p{Hangul}", after)
    is_word = not is_exact or regex.fullmatch(rules("ko").word_endings, ending)
    return Standing.WORD if is_word else Standing.INNER


def _japanese(before: str, seen: str, after: str) -> Standing | None:
    """A change of script ends a word."""
    head = _run(_KATAKANA, before, -1) if regex.match(_KATAKANA, seen) else ""
    tail = _run(_KATAKANA, after) if regex.match(_KATAKANA, seen[-1]) else ""
    if tail == "ー":  # both spellings are in use
        return Standing.WORD
    if len(head) == 1 or len(tail) == 1 or regex.match("[ーァィゥェォッャュョン]", tail):
        return None
    if any(len(part) == 2 and frequencies("ja").get(part, 0) < 4 for part in (head, tail)):
        return Standing.INNER
    goes_on = _HAN.match(seen[-1]) and _HAN.match(after)
    if goes_on and not regex.match(rules("ja").word_endings, after):
        return Standing.INNER if len(seen) == 1 else Standing.MODIFIER
    if len(seen) == 1 and _HAN.match(seen) and before[-1:] + seen in frequencies("ja") and before:
        return Standing.INNER
    return Standing.MODIFIER if tail else Standing.WORD


def _chinese(before: str, seen: str, after: str) -> Standing:
    """Nothing shows where a word ends, so a list of words must."""
    listed = frequencies("zh")
    if _HAN.match(after) and not regex.match(rules("zh").word_endings, after):
        longer = listed.get(seen + after[0], 0)
        if longer > listed.get(after[:2], 0) * (len(after) > 1 and len(seen) > 1):
            return Standing.INNER
    if len(seen) == 1 and before and before[-1] + seen in listed:
        return Standing.MODIFIER
    return Standing.WORD
