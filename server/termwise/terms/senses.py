"""Whether a word is used in the sense that its termbase entry describes."""

from dataclasses import replace

import regex

from termwise.terms.glossary import FoundTerm
from termwise.terms.morphology import morphology
from termwise.text.concept import TermPair
from termwise.text.rules import rules
from termwise.text.segment import Span
from termwise.text.words import words

_WORD_CLASSES = {"n": "noun", "nou": "noun", "sub": "noun", "v": "verb", "ver": "verb"}


def word_class_in_text(span: Span, text: str, language: str) -> str | None:
    before, after, own = text[: span.start], text[span.end :], rules(language)
    if own.capitalizes_nouns and regex.search(r"\w $", before) and span.of(text).istitle():
        return "noun"
    for word_class, signs in (("verb", own.verb_signs), ("noun", own.noun_signs)):
        for left, right in signs:
            if regex.search(f"(?:{left})$", before, regex.I) and regex.match(right, after, regex.I):
                return word_class
    return None


def stated_word_class(pair: TermPair) -> str | None:
    return _WORD_CLASSES.get(pair.part_of_speech.lower().rstrip(".")[:3])


def fit(pair: TermPair, term: FoundTerm, text: str, language: str) -> int:
    """-1 if the part of speech is another, 1 if the definition echoes the text, else 0."""
    stated = stated_word_class(pair)
    if stated and {word_class_in_text(span, text, language) for span in term.spans} == (
        {"noun", "verb"} - {stated}
    ):
        return -1

    def topics(passage: str) -> set[str]:
        analyse = morphology(language).analyse
        return {analyse(word.text).stem for word in words(passage) if len(word.text) > 4}

    return int(bool(pair.definition and topics(pair.definition) & topics(text) - topics(term.text)))


def likeliest_sense_first(term: FoundTerm, text: str, language: str) -> FoundTerm:
    """Among competing concepts. Each stays allowed, since the signs can mislead."""
    if not term.has_rival_senses or not term.is_enforced:
        return term
    allowed = [pair for pair in term.pairs if pair.target in term.allowed]
    ranked = sorted(allowed, key=lambda pair: -fit(pair, term, text, language))
    return replace(term, pairs=(*ranked, *(pair for pair in term.pairs if pair not in allowed)))
