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
from termwise.text.segment import Span
from termwise.text.words import Token, fold

_LEMMATIZER_CODES = {"hr": "hbs", "sr": "hbs", "bs": "hbs"}
_STEMMER_NAMES = {"nb": "norwegian", "nn": "norwegian", "hr": "serbian", "bs": "serbian"}
# Languages that write compounds as one word, and the letters that may link the parts.
_LINKS = {
    "de": ("s", "es", "n", "en", "e"),
    "nl": ("s", "e", "en"),
    **dict.fromkeys(("da", "nb", "nn", "sv", "is", "lb"), ("s", "e")),
    **dict.fromkeys(("fi", "et", "hu"), ()),
}
# Affixes that the dictionaries also list as words: "Vorteil" is no kind of "Teil".
_AFFIXES = frozenset(
    "auf aus bei ein ent erz gegen her hin miss mit nach über unter ver vor weg wider zer "  # noqa: SIM905
    "bar chen ern haft heit ion isch keit lein lich ling nis sam schaft ten ter tum ung "
    "aan ont over uit voor ing for för til und".split()
)
_SEPARABLE_PREFIXES = {
    "de": "ab an auf aus bei bereit durch ein fest fort frei her herunter hin hinzu hoch mit nach "
    "um vor weg weiter zu zurück zusammen",
    "nl": "aan af bij door in mee na om op over terug toe uit vast voor weg",
}
# The dictionaries take many verb forms for nouns or adjectives. As (infinitive, other endings).
_CONJUGATIONS = {
    **dict.fromkeys(("es", "pt"), ("[aei]r", "[ai]d[oa]s?|[ae][nms]?|[aei]r(se|l[oae]s?)")),
    "fr": ("er", "ée?s?|es?"),
    "it": ("[aei]re", "[aiu]t[oaie]|[ai]"),
}
_SHORTEST_PART = 3
_LONGEST_COMPOUND = 48


class Word(NamedTuple):
    folded: str
    lemma: str
    stem: str
    known: bool


class Morphology:
    def __init__(self, tag: str) -> None:
        self.language = primary(tag)
        code = _LEMMATIZER_CODES.get(self.language, self.language)
        self._code = code if code in SUPPORTED_LANGUAGES else None
        self._lemmatizer = Lemmatizer(cache_max_size=0)
        self._dictionary: Mapping[str, str] = (
            DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if self._code else {}
        )
        stemmer = _STEMMER_NAMES.get(self.language) or english_name(self.language).lower()
        # Without its cache, a stemmer is a pure function.
        self._stemmer = Stemmer.Stemmer(stemmer, 0) if stemmer in Stemmer.algorithms() else None
        self.separable_prefixes = _SEPARABLE_PREFIXES.get(self.language, "").split()
        self.analyse = lru_cache(maxsize=1 << 17)(self._analyse)
        self.compound_parts = lru_cache(maxsize=1 << 15)(self._compound_parts)

    def _is_known(self, folded: str) -> bool:
        return folded in self._dictionary or folded.capitalize() in self._dictionary

    def _analyse(self, text: str) -> Word:
        folded = lemma = fold(text) or text
        if self._code and folded.isalpha():
            noun = self.language == "de" and text[0].isupper()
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
            if self.language == "en":
                return extends or (in_phrase and not base.folded.endswith(("ing", "ed")))
            return extends or in_phrase or word.stem == base.stem
        if word.stem != base.stem or len(base.folded) < 3:
            return False
        if not word.known or self.is_conjugated(word, base):
            return True
        if in_phrase and self.language != "en" and word.lemma != word.folded:
            return True
        # The dictionary gives one lemma a form, so it misses the noun in Spanish "cuentas".
        return extends and word.lemma != word.folded and len(word.folded) - len(base.folded) <= 2

    def is_conjugated(self, word: Word, base: Word) -> bool:
        infinitive, endings = _CONJUGATIONS.get(self.language, (None, None))
        pattern = rf"(\w+){infinitive} \1(?:{endings})"
        return bool(infinitive and regex.fullmatch(pattern, f"{base.folded} {word.folded}"))

    def separated_verbs(self, found: list[Token]) -> Iterator[Token]:
        """The verb "anlegen" in "Legen Sie ein Konto an", where a prefix closes the clause."""
        for index, prefix in enumerate(found if self.separable_prefixes else ()):
            following = found[index + 1].text if index + 1 < len(found) else "."
            closes_clause = not following.isalnum() or following in ("und", "oder", "en", "of")
            if prefix.text in self.separable_prefixes and closes_clause:
                for verb in found[max(index - 30, 0) : index]:
                    if (infinitive := self.analyse(verb.text.lower()).lemma).endswith("n"):
                        yield Token(prefix.text + infinitive, verb.span)

    def _compound_parts(self, text: str) -> tuple[Span, ...]:
        """Every stretch of a word that has whole words, or nothing, before and after it."""
        word = text.lower()
        size = len(word)
        if self.language not in _LINKS or size != len(text) or not 6 <= size <= _LONGEST_COMPOUND:
            return ()
        links = ("", *_LINKS[self.language])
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
        if len(piece) < _SHORTEST_PART or piece in _AFFIXES:
            return False
        # Verbs and nouns in -e join by their stem: Prüf|bericht, Schul|buch.
        endings = ("", "e", "en") if len(piece) > _SHORTEST_PART else ("",)
        return any(self._is_known(piece + ending) for ending in endings)


@cache
def morphology(tag: str) -> Morphology:
    return Morphology(tag)
