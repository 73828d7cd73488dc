"""Which words are forms of one word, and which words a compound is made of."""

import unicodedata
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
from termwise.text.words import Token, fold, word_texts

_SHORTEST_PART = 3
_LONGEST_COMPOUND = 48


class Word(NamedTuple):
    folded: str
    lemma: str
    stem: str
    known: bool
    root: str
    """The lemma, or what a verb shares with its other aspect."""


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
        self._short_parts = frozenset(self._rules.short_parts.split())
        self._roots = [(regex.compile(old), new) for old, new in self._rules.roots]
        self._inflections = [(regex.compile(old), new) for old, new in self._rules.inflections]
        self.spellings = lru_cache(maxsize=1 << 14)(self._spellings)
        self.analyse = lru_cache(maxsize=1 << 17)(self._analyse)
        self.compound_parts = lru_cache(maxsize=1 << 15)(self._compound_parts)

    def is_known(self, folded: str) -> bool:
        return folded in self._dictionary or folded.capitalize() in self._dictionary

    def _analyse(self, text: str) -> Word:
        folded = lemma = fold(text) or text
        if "I" in text and self._rules.capital_i != "I":
            dotless = fold(text.replace("I", "ı"))
            if self.is_known(dotless) or not self.is_known(folded):  # but for "Internet"
                folded = lemma = dotless
        if self._code and folded.isalpha():
            noun = self._rules.capitalizes_nouns and text[0].isupper()
            lemma = fold(
                self._lemmatizer.lemmatize(folded.capitalize() if noun else folded, self._code)
            )
        stem = self._stemmer.stemWord(folded) if self._stemmer else folded
        root = lemma
        for old, new in self._roots:
            root = old.sub(new, root)
        return Word(folded, lemma, stem, self.is_known(folded), root)

    def _spellings(self, term: str) -> list[tuple[str, ...]]:
        """A term's words; then without hyphens, and in the forms that no dictionary gives."""
        texts = [term, term.replace("-", "")] if "-" in term else [term]
        for old, new in self._inflections:
            if old.search(term):
                forms = (old.sub(ending, term, count=1) for ending in new.split() or [""])
                texts += (unicodedata.normalize("NFC", form) for form in forms if form)
        return list(dict.fromkeys(tuple(word_texts(text)) for text in texts))

    def without_prefixes(self, text: str) -> list[str]:
        """The word, and each way to read it without a joined article or preposition."""
        prefixes = self._rules.word_prefixes
        cuts = range(1, min(len(text) - 1, 6)) if prefixes else ()
        return [text, *(text[cut:] for cut in cuts if regex.fullmatch(prefixes, text[:cut]))]

    def is_verb(self, term: str) -> bool | None:
        """By its dictionary form. None if that does not tell in this language."""
        own = self._rules
        if not (ending := own.verb_form or own.infinitive):
            return None
        said = term.split() or [""]
        word = said[-1] if own.puts_verbs_last else said[0]
        return bool(regex.search(f"(?:{ending})$", word)) and not (
            own.capitalizes_nouns and word[0].isupper()
        )

    def is_form_of(self, word: Word, base: Word, in_phrase: bool) -> bool:
        """Inflection counts and derivation does not: "customers" is no form of "custom"."""
        if base.folded in (word.folded, word.lemma):
            return True
        if word.folded == f"{base.folded}s" and not word.known:  # a loanword's plural
            return True
        if word.root == base.root and base.root != base.lemma and self.is_verb(base.folded):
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

    def shared_parts(self, found: list[Token], text: str) -> Iterator[Token]:
        """The words that a hyphen may stand for: "Ein- und Auslass", "Ventilsitz und -feder"."""
        for index, token in enumerate(found if self._rules.compound_links and "-" in text else ()):
            start, end = token.span
            if text[end : end + 2] in ("- ", "-,", "-/"):
                later = found[index + 2 : index + 7]
                if whole := next((t.text for t in later if self._is_whole(t, text)), ""):
                    tails = (whole[cut:] for cut in range(2, len(whole) - 2))
                    yield from (Token(token.text + tail, token.span) for tail in tails)
            elif index > 1 and text[start - 2 : start] == " -":
                whole = found[index - 2].text[:_LONGEST_COMPOUND]
                heads = (whole[:cut] for cut in range(2, len(whole) - 2))
                yield from (Token(head + token.text, token.span) for head in heads)

    def _is_whole(self, token: Token, text: str) -> bool:
        is_cut = text.startswith("-", token.span.end)
        return 5 < len(token.text) <= _LONGEST_COMPOUND and not is_cut

    def _compound_parts(self, text: str) -> tuple[Span, ...]:
        """Every stretch of a word that has whole words, or nothing, before and after it."""
        word = text.lower()
        size, links = len(word), self._rules.compound_links
        if not links or size != len(text) or not 5 <= size <= _LONGEST_COMPOUND:
            return ()
        starts, ends = {0}, {size}
        for cut in range(2, size):
            if any(self._is_part(word[start:cut]) for start in starts):
                starts |= {cut + len(link) for link in links if word.startswith(link, cut)}
        for cut in range(size - 2, 0, -1):
            if any(self._is_part(word[cut:end]) for end in ends):
                ends |= {cut - len(link) for link in links if word.endswith(link, 0, cut)}
        return tuple(
            Span(start, end)
            for start in sorted(starts)
            for end in sorted(ends)
            if _SHORTEST_PART <= end - start < size or word[start:end] in self._short_parts
        )

    def _is_part(self, piece: str) -> bool:
        if len(piece) < _SHORTEST_PART or piece in self._affixes:
            return piece in self._short_parts
        # Verbs and nouns in -e join by their stem: Prüf|bericht, Schul|buch.
        endings = ("", "e", "en") if len(piece) > _SHORTEST_PART else ("",)
        return any(self.is_known(piece + ending) for ending in endings)


@cache
def morphology(tag: str) -> Morphology:
    return Morphology(tag)


def verb_lemmas(word: str, language: str) -> list[str]:
    """Of a word that the dictionary may know only as a noun."""
    swaps = (ending.split(":") for ending in rules(language).verb_endings.split())
    forms = (word.lower().removesuffix(old) + new for old, new in swaps)
    return [morphology(language).analyse(form).lemma for form in forms]
