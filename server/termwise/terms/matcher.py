"""Finds terms in text. The cost depends on the text, not on the number of terms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from termwise.segment import Span
from termwise.terms.morphology import morphology
from termwise.words import Token, fold, tokens

T = TypeVar("T")

_LONGEST_TERM = 60


@dataclass(frozen=True)
class Match(Generic[T]):
    span: Span
    value: T
    is_exact: bool
    """The text has the term's own words, in whatever case."""


class Matcher(Generic[T]):
    """A trie over words, kept as one dict from a path to the terms that end there."""

    def __init__(self, language: str, terms: Iterable[tuple[str, T]]) -> None:
        self._morphology = morphology(language)
        self._endings: dict[str, list[tuple[str, T]]] = {}
        self._beginnings: set[str] = set()
        for term in terms:
            self._add(term)

    def _add(self, term: tuple[str, T]) -> None:
        words = [self._morphology.analyse(token.text) for token in tokens(term[0])]
        for keys in {tuple(w.lemma for w in words), tuple(w.stem for w in words)}:
            path = ""
            for key in keys:
                self._beginnings.add(path)
                path += f" {key}"
            self._endings.setdefault(path, []).append(term)

    def _keys(self, text: str) -> set[str]:
        word = self._morphology.analyse(text)
        bases = map(self._morphology.analyse, (word.lemma, word.folded.removesuffix("s") or "s"))
        return {word.folded, word.lemma, word.stem, *(base.stem for base in bases)}

    def find(self, text: str) -> list[Match[T]]:
        """Every occurrence of every term, overlapping ones too."""
        if not self._endings:
            return []
        found = tokens(text)
        matches: list[Match[T]] = []
        for index, token in enumerate(found):
            following = found[index + 1 : index + _LONGEST_TERM]
            matches += self._starting_with(token, following)
            for part in self._morphology.compound_parts(token.text):
                span = Span(token.span.start + part.start, token.span.start + part.end)
                piece = part.of(token.text)
                if token.text[0].isupper():
                    piece = piece[0].upper() + piece[1:]
                is_head = span.end == token.span.end
                matches += self._starting_with(Token(piece, span), following if is_head else [])
        for verb in self._morphology.separated_verbs(found):
            matches += (Match(m.span, m.value, False) for m in self._starting_with(verb, []))
        return matches

    def _starting_with(self, first: Token, rest: list[Token]) -> Iterator[Match[T]]:
        paths = [""]
        run: list[Token] = []
        for token in (first, *rest):
            run.append(token)
            keys = sorted(self._keys(token.text))
            paths = [f"{path} {key}" for path in paths for key in keys]
            candidates = {id(term): term for p in paths for term in self._endings.get(p, ())}
            for text, value in candidates.values():
                pairs = list(zip(run, tokens(text), strict=True))
                if all(self._agrees(seen.text, own.text, len(run) > 1) for seen, own in pairs):
                    is_exact = all(fold(seen.text) == fold(own.text) for seen, own in pairs)
                    yield Match(Span(first.span.start, token.span.end), value, is_exact)
            paths = [path for path in paths if path in self._beginnings]
            if not paths:
                return

    def _agrees(self, seen: str, own: str, in_phrase: bool) -> bool:
        if _is_acronym(own) and not in_phrase and len(own) <= 4:
            return seen in (own, f"{own}s") or (seen.isupper() and fold(seen) == fold(own))
        if _is_acronym_plural(seen) and fold(seen[:-1]) == fold(own):
            return True
        analyse = self._morphology.analyse
        # A German word with a capital is read as a noun, but may only start a sentence.
        readings = {seen, seen.lower()} if own.islower() else {seen}
        return any(
            self._morphology.is_form_of(analyse(r), analyse(own), in_phrase) for r in readings
        )


def _is_acronym(word: str) -> bool:
    return word.isupper() and sum(map(str.isalpha, word)) > 1


def _is_acronym_plural(word: str) -> bool:
    return word.endswith("s") and _is_acronym(word[:-1])
