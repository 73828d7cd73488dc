"""Whether a target is the whole source, once, in the other language, and nothing else."""

from collections import Counter
from collections.abc import Iterator

import regex
from rapidfuzz import fuzz

from termwise.checks.finding import Check, Severity
from termwise.checks.subject import Subject
from termwise.text.languages import Pair, primary
from termwise.text.rules import rules
from termwise.text.sentences import sentence_starts
from termwise.text.words import folded_words, words

_CHATTER = regex.compile(
    r"^\W*(sure|certainly|of course|okay)[,!]"
    r"|\bhere(?: is|'s| are) (?:the|a|your) (?:\w+ )?translat"
    r"|\btranslation(?: to \w+)?(?: is)?:|\bin this context, the word\b|\btranslate the following\b"
    r"|\bas an ai\b|\bi (?:cannot|can't) (?:translate|help)\b|\(note:|\bthe word \".*\" means\b",
    regex.I,
)


def expected_length(source: str, pair: Pair) -> float:
    return len(source.strip()) * rules(pair.target).wordiness / rules(pair.source).wordiness


def _most_repeated(text: str, size: int) -> int:
    folded = folded_words(text)
    runs = Counter(tuple(folded[n : n + size]) for n in range(len(folded) - size + 1))
    return max(runs.values(), default=0)


def _stutters(text: str) -> bool:
    """A phrase twice in a row, or a word three times."""
    spaced = " ".join(folded_words(text)) + " "
    return bool(regex.search(r"\b((?:\w+ ){3,12})\1|\b(\p{L}+ )\2\2|(\p{L}{2,12})\3{3}", spaced))


def _ratio(subject: Subject) -> float:
    source, target = subject.prose
    return len(target.strip()) / max(expected_length(source, subject.languages), 1)


@Check("untranslated", Severity.ERROR, "The target is the source")
def untranslated(subject: Subject) -> Iterator[str]:
    """Names and single words are often the same in both languages; prose is not."""
    (source, target), pair = subject.prose, subject.languages
    plain = sum(word.text.isalpha() and not word.text.istitle() for word in words(source))
    is_prose = primary(pair.source) != primary(pair.target) and len(words(source)) > 2 and plain > 1
    if is_prose and fuzz.ratio(source.lower(), target.lower()) >= (90 if plain > 3 else 99):
        yield "the source was left untranslated"


@Check(
    "omission", Severity.WARNING, "The target is far too short, or is short and has fewer sentences"
)
def omission(subject: Subject) -> Iterator[str]:
    (source, target), pair, ratio = subject.prose, subject.languages, _ratio(subject)
    if ratio < (0.3 if len(source.strip()) < 25 else 0.5 if len(source) < 60 else 0.62):
        yield "the translation is much shorter than the source"
    elif ratio < 0.95 and _sentences(target, pair.target) < _sentences(source, pair.source):
        yield "a sentence of the source seems to be missing"


def _repeats(subject: Subject) -> bool:
    source, target = subject.prose
    is_looping = _ratio(subject) > 1.3 and _most_repeated(target, 4) > max(
        2, 2 * _most_repeated(source, 2)
    )
    return is_looping or (_stutters(target) and not _stutters(source))


@Check("repetition", Severity.WARNING, "The target repeats itself")
def repetition(subject: Subject) -> Iterator[str]:
    if _repeats(subject):
        yield "the translation repeats itself"


@Check("chatter", Severity.WARNING, "The model added remarks, or the target is far too long")
def chatter(subject: Subject) -> Iterator[str]:
    source, target = subject.prose
    if _ratio(subject) <= 1.3 or _repeats(subject):
        return
    if _CHATTER.search(target) and not _CHATTER.search(source):
        yield "the model added words of its own"
    elif len(target.strip()) > 1.9 * expected_length(source, subject.languages) + 25:
        yield "the translation is much longer than the source"


def _sentences(text: str, language: str) -> int:
    return 1 + len(sentence_starts(text, language))
