"""A repair is kept only if it fixes something and loses nothing."""

from collections import Counter

from rapidfuzz import fuzz

from termwise.checks.completeness import untranslated
from termwise.checks.finding import CHECKS, NO_TRANSLATION
from termwise.checks.language import wrong_language
from termwise.checks.review import Review
from termwise.text.words import folded_words


def fixes_something(new: Review, old: Review) -> bool:
    """Fewer findings, and no new one."""
    if old.has(NO_TRANSLATION) and not new.has(NO_TRANSLATION):
        return True
    if old.has_error(untranslated, wrong_language) and not new.has_error(*CHECKS.values()):
        return True  # any translation is better than none, even with a warning
    # An error that has become a warning is no new finding.
    after, before = (Counter((f.id, f.message) for f in one.faults) for one in (new, old))
    return after < before


def loses_nothing(new: str, old: str, replaced: str = "", term: str = "") -> bool:
    """Beyond a rendering of the source words `replaced`, which `term` takes the place of.

    Some rewording is allowed, but what goes must be made up for.
    """
    before, after = (Counter(folded_words(text)) for text in (old, new))
    gone, come = list((before - after).elements()), list((after - before).elements())
    lost = sum(len(word) for word in gone if not _has_relative(word, come))
    gained = sum(len(word) for word in come if not _has_relative(word, gone))
    allowance = 1.3 * len(replaced) + 7
    shrinkage = len(old) - (len(new) - len(term))
    return (
        lost - max(gained - len(term), 0) <= allowance
        and lost <= allowance + 0.25 * len(old)
        and shrinkage <= max(allowance, len(term)) + 0.1 * len(old)
        and all(new.count(mark) >= old.count(mark) for mark in "()[]")
        and _final_mark(old) in ("", _final_mark(new))
    )


def _has_relative(word: str, others: list[str]) -> bool:
    return any(fuzz.ratio(word, other) >= 75 for other in others)


def _final_mark(text: str) -> str:
    last = text.rstrip()[-1:]
    return last if last in ".?!:。？！" else ""
