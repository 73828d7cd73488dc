"""Whether a target is the whole source, once, in the other language, and nothing else."""

from collections import Counter
from collections.abc import Iterator

import regex
from rapidfuzz import fuzz

from termwise.checks.finding import Finding, FindingId
from termwise.text.languages import Pair, primary
from termwise.text.sentences import sentence_starts
from termwise.text.words import folded_words, words

# Roughly how many characters a language takes for one of English.
_WORDINESS = {
    **dict.fromkeys(("de", "es", "fr", "it", "el", "tl", "ga"), 1.17),
    **dict.fromkeys(("ca", "pt", "nl", "ro", "id", "ms", "ru", "pl", "hu", "fi", "bg"), 1.1),
    **{"zh": 0.33, "yue": 0.33, "ja": 0.45, "ko": 0.5, "am": 0.67, "he": 0.8, "ar": 0.9},
}
_CHATTER = regex.compile(
    r"^\W*(sure|certainly|of course|okay)[,!]"
    r"|\bhere(?: is|'s| are) (?:the|a|your) (?:\w+ )?translat"
    r"|\btranslation(?: to \w+)?(?: is)?:|\bin this context, the word\b|\btranslate the following\b"
    r"|\bas an ai\b|\bi (?:cannot|can't) (?:translate|help)\b|\(note:|\bthe word \".*\" means\b",
    regex.I,
)


def expected_length(source: str, pair: Pair) -> float:
    source_rate, target_rate = (_WORDINESS.get(primary(language), 1.0) for language in pair)
    return len(source.strip()) * target_rate / source_rate


def _most_repeated(text: str, size: int) -> int:
    folded = folded_words(text)
    runs = Counter(tuple(folded[n : n + size]) for n in range(len(folded) - size + 1))
    return max(runs.values(), default=0)


def _stutters(text: str) -> bool:
    """A phrase twice in a row, or a word three times."""
    spaced = " ".join(folded_words(text)) + " "
    return bool(regex.search(r"\b((?:\w+ ){3,12})\1|\b(\p{L}+ )\2\2|(\p{L}{2,12})\3{3}", spaced))


def _is_untranslated(source: str, target: str, pair: Pair) -> bool:
    """Names and single words are often the same in both languages; prose is not."""
    plain_words = [
        word for word in words(source) if word.text.isalpha() and not word.text.istitle()
    ]
    if primary(pair.source) == primary(pair.target) or len(words(source)) < 3:
        return False
    threshold = 90 if len(plain_words) > 3 else 99
    return len(plain_words) >= 2 and fuzz.ratio(source.lower(), target.lower()) >= threshold


def check(source: str, target: str, pair: Pair) -> Iterator[Finding]:
    expected = expected_length(source, pair)
    ratio = len(target.strip()) / max(expected, 1)
    is_short = len(source.strip()) < 25
    if _is_untranslated(source, target, pair):
        yield Finding(FindingId.UNTRANSLATED, "the source was left untranslated")
    if ratio < (0.3 if is_short else 0.5 if len(source) < 60 else 0.62):
        yield Finding(FindingId.OMISSION, "the translation is much shorter than the source")
    elif ratio < 0.95 and _sentences(target, pair.target) < _sentences(source, pair.source):
        yield Finding(FindingId.OMISSION, "a sentence of the source seems to be missing")
    repeats = _most_repeated(target, 4) > max(2, 2 * _most_repeated(source, 2)) and ratio > 1.3
    if repeats or (_stutters(target) and not _stutters(source)):
        yield Finding(FindingId.REPETITION, "the translation repeats itself")
    elif _CHATTER.search(target) and not _CHATTER.search(source) and ratio > 1.3:
        yield Finding(FindingId.CHATTER, "the model added words of its own")
    elif len(target.strip()) > 1.9 * expected + 25:
        yield Finding(FindingId.CHATTER, "the translation is much longer than the source")


def _sentences(text: str, language: str) -> int:
    return 1 + len(sentence_starts(text, language))
