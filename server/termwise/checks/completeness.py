"""Whether a target is the whole source, once, in the other language, and nothing else."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex
from rapidfuzz import fuzz

from termwise.checks.finding import Check, Message, Severity, graded
from termwise.checks.subject import Subject
from termwise.text.frequency import frequencies, lead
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
_RUNS_ON_TWICE = regex.compile(r"\b((?:\p{L}++ ){2,11}\p{L}++) \1\b|\b(\p{L}++) \2 \2\b")
_AROUND_WORDS = '.,;:!?"“”„«»()¿¡…'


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


def _expected(source: str, target: str, pair: Pair) -> float:
    """In a denser script, the commands and names that are copied keep their length."""
    expected = expected_length(source, pair)
    if rules(pair.target).spaces_words or expected >= len(source):
        return expected
    copied = min(sum(sign.isascii() and sign != " " for sign in target), len(source))
    return expected + copied * (1 - expected / len(source))


def _ratio(subject: Subject) -> float:
    source, target = subject.prose
    return len(target.strip()) / max(_expected(source, target, subject.languages), 1)


@Check("untranslated", Severity.ERROR, "The target is the source")
def untranslated(subject: Subject) -> Iterator[Message]:
    """Names, commands and single words are often the same in both languages; prose is not."""
    (source, target), pair = subject.prose, subject.languages
    if primary(pair.source) == primary(pair.target) or len(words(source)) <= 2:
        return
    if fuzz.ratio(source.lower(), target.lower(), score_cutoff=90) == 0:
        return
    is_spaced = rules(pair.source).spaces_words
    said = source.split() if is_spaced else [word.text for word in words(source)]
    plain = [w for word in said if (w := word.strip(_AROUND_WORDS)).isalpha() and not w.istitle()]
    if is_spaced and frequencies(pair.source):
        foreign = [word for word in plain if lead(word, pair.source, pair.target) > 0.5]
    else:
        foreign = plain
    is_translated = len(set(folded_words(target)) - set(folded_words(source))) > len(foreign) // 6
    if len(foreign) > 1 and not is_translated:
        yield graded("the source was left untranslated", len(plain) >= len(said) / 2)


@Check(
    "omission", Severity.WARNING, "The target is far too short, or is short and has fewer sentences"
)
def omission(subject: Subject) -> Iterator[str]:
    (source, target), pair, ratio = subject.prose, subject.languages, _ratio(subject)
    if len(words(source)) < 3 or not any(map(str.isalpha, source)):
        return  # an abbreviation may stand for it
    least = 0.3 if len(source.strip()) < 25 else 0.5 if len(source) < 60 else 0.62
    if ratio < least * (1 if rules(pair.target).spaces_words else 0.8):
        yield "the translation is much shorter than the source"
    elif ratio < 0.95 and (starts := sentence_starts(source, pair.source)):
        shortest = min(end - start for start, end in pairwise([0, *starts, len(source)]))
        # Two sentences may have been joined.
        joints = max(sum(target.count(mark) - source.count(mark) for mark in ";:；"), 0)
        has_fewer = len(sentence_starts(target, pair.target)) + joints < len(starts)
        if has_fewer and ratio < 1.05 - shortest / len(source) / 2:
            yield "a sentence of the source seems to be missing"


def _repeats(subject: Subject) -> bool:
    source, target = subject.prose
    is_looping = _ratio(subject) > 1.3 and _most_repeated(target, 4) > max(
        2, 2 * _most_repeated(source, 2)
    )
    # With punctuation between, it may be a heading and its sentence, or a name and its gloss.
    if _ratio(subject) <= 1.3:
        return bool(_RUNS_ON_TWICE.search(target)) and not _stutters(source)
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
    elif len(target.strip()) > 1.9 * _expected(source, target, subject.languages) + 25:
        yield "the translation is much longer than the source"
