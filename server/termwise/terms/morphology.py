"""Which words are forms of one word, and which words a compound is made of."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import regex
import Stemmer
from simplemma import Lemmatizer
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from termwise.text.languages import english_name, primary
from termwise.text.rules import rules
from termwise.text.segment import Span
from termwise.text.words import Token, fold

_SHORTEST_PART = 3
_LONGEST_COMPOUND = 48


class Word(NamedTuple):
    folded: str
    lemma: str
    stem: str
    known: bool


class Morphology:
    def __init__(self, tag: str) -> None:
        self.language, self._rules = primary(tag), rules(tag)
        code = self._rules.lemmatizer or self.language
        self._code = code if code in SUPPORTED_LANGUAGES else None
        self._lemmatizer = Lemmatizer(cache_max_size=0)
        self._dictionary: Mapping[str, str] = (
            DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if self._code else {}
        )
        stemmer = self._rules.stemmer or english_name(self.language).lower()
        # Without its cache, a stemmer is a pure function.
        self._stemmer = Stemmer.Stemmer(stemmer, 0) if stemmer in Stemmer.algorithms() else None
        self.separable_prefixes = self._rules.separable_prefixes.split()
        self._affixes = frozenset(self._rules.affixes.split())
        self.analyse = lru_cache(maxsize=1 << 17)(self._analyse)
        self.compound_parts = lru_cache(maxsize=1 << 15)(self._compound_parts)

    def _is_known(self, folded: str) -> bool:
        return folded in self._dictionary or folded.capitalize() in self._dictionary

    def _analyse(self, text: str) -> Word:
        folded = lemma = fold(text) or text
        if self._code and folded.isalpha():
            noun = self._rules.capitalizes_nouns and text[0].isupper()
            lemma = fold(
                self._lemmatizer.lemmatize(folded.capitalize() if noun else folded, self._code)
            )
        stem = self._stemmer.stemWord(folded) if self._stemmer else folded
        return Word(folded, lemma, stem, self._is_known(folded))

    def is_form_of(self, word: Word, base: Word, in_phrase: bool) -> bool:
        """Inflection counts and derivation does not: "customers" is no form of "custom"."""
        if base.folded in (word.folded, word.lemma):
            return True
        if word.folded == f"{base.folded}s" and not word.known:  # a loanword's plural
            return True
        extends = word.folded.startswith(base.folded)
        if word.lemma == base.lemma:
            # A term that is itself inflected has its own meaning: "good" is no form of "goods".
            if participles := tuple(self._rules.participles.split()):
                return extends or (in_phrase and not base.folded.endswith(participles))
            return extends or in_phrase or word.stem == base.stem
        if word.stem != base.stem or len(base.folded) < 3:
            return False
        if not word.known or self.is_conjugated(word, base):
            return True
        if in_phrase and not self._rules.participles and word.lemma != word.folded:
            return True
        # The dictionary gives one lemma a form, so it misses the noun in Spanish "cuentas".
        return extends and word.lemma != word.folded and len(word.folded) - len(base.folded) <= 2

    def is_conjugated(self, word: Word, base: Word) -> bool:
        infinitive, endings = self._rules.conjugation or (None, None)
        pattern = rf"(\w+){infinitive} \1(?:{endings})"
        return bool(infinitive and regex.fullmatch(pattern, f"{base.folded} {word.folded}"))

    def separated_verbs(self, found: list[Token]) -> Iterator[Token]:
        """The verb "anlegen" in "Legen Sie ein Konto an", where a prefix closes the clause."""
        for index, prefix in enumerate(found if self.separable_prefixes else ()):
            following = found[index + 1].text if index + 1 < len(found) else "."
            closes_clause = not following.isalnum() or following in self._rules.conjunctions.split()
            if prefix.text in self.separable_prefixes and closes_clause:
                for verb in found[max(index - 30, 0) : index]:
                    if (infinitive := self.analyse(verb.text.lower()).lemma).endswith("n"):
                        yield Token(prefix.text + infinitive, verb.span)

    def _compound_parts(self, text: str) -> tuple[Span, ...]:
        """Every stretch of a word that has whole words, or nothing, before and after it."""
        word = text.lower()
        size, links = len(word), self._rules.compound_links
        if not links or size != len(text) or not 6 <= size <= _LONGEST_COMPOUND:
            return ()
        starts, ends = {0}, {size}
        for cut in range(_SHORTEST_PART, size):
            if any(self._is_part(word[start:cut]) for start in starts):
                starts |= {cut + len(link) for link in links if word.startswith(link, cut)}
        for cut in range(size - _SHORTEST_PART, 0, -1):
            if any(self._is_part(word[cut:end]) for end in ends):
                ends |= {cut - len(link) for link in links if word.endswith(link, 0, cut)}
        return tuple(
            Span(start, end)
            for start in sorted(starts)
            for end in sorted(ends)
            if _SHORTEST_PART <= end - start < size
        )

    def _is_part(self, piece: str) -> bool:
        if len(piece) < _SHORTEST_PART or piece in self._affixes:
            return False
        # Verbs and nouns in -e join by their stem: Prüf|bericht, Schul|buch.
        endings = ("", "e", "en") if len(piece) > _SHORTEST_PART else ("",)
        return any(self._is_known(piece + ending) for ending in endings)


@cache
def morphology(tag: str) -> Morphology:
    return Morphology(tag)
