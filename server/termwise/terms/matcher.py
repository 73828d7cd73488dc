"""Finds terms in text. The cost depends on the text, not on the number of terms."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Generic, TypeVar

from termwise.terms.morphology import Morphology, morphology
from termwise.text.segment import Span
from termwise.text.words import Token, fold, tokens, word_texts

T = TypeVar("T")

_LONGEST_TERM = 60


@dataclass(frozen=True)
class Match(Generic[T]):
    span: Span
    value: T
    is_exact: bool
    """The text has the term's own words, in whatever case."""


@dataclass
class Step(Generic[T]):
    """A place in a trie over words."""

    ending: list[tuple[str, T]]
    leads_on: bool = False


def paths(term: str, language: str) -> set[tuple[str, bool]]:
    """A term's ways through the trie, by lemmas and by stems, and whether it ends at each step."""
    words = list(map(morphology(language).analyse, word_texts(term)[: _LONGEST_TERM + 1]))
    found = set() if words else {("", True)}
    for keys in {tuple(w.lemma for w in words), tuple(w.stem for w in words)}:
        steps = accumulate(f" {key}" for key in keys)
        found.update((path, number == len(keys)) for number, path in enumerate(steps, start=1))
    return found


class Matcher(Generic[T]):
    def __init__(self, language: str, step: Callable[[str], Step[T] | None] | None) -> None:
        """`step` looks a path up; without it, there are no terms."""
        self._morphology, self._step = morphology(language), step

    @staticmethod
    def of(language: str, terms: Iterable[tuple[str, T]]) -> "Matcher[T]":
        trie: dict[str, Step[T]] = {}
        for term in terms:
            for path, ends in paths(term[0], language):
                step = trie.setdefault(path, Step([]))
                step.ending += [term] * ends
                step.leads_on |= not ends
        return Matcher(language, trie.get if trie else None)

    def find(self, text: str) -> list[Match[T]]:
        """Every occurrence of every term, overlapping ones too."""
        if not self._step:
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
        open_paths = [""]
        run: list[Token] = []
        for token in (first, *rest):
            run.append(token)
            keys = _keys(token.text, self._morphology)
            reached = (f"{path} {key}" for path in open_paths for key in keys)
            steps = {path: step for path in reached if self._step and (step := self._step(path))}
            for text, value in dict.fromkeys(t for step in steps.values() for t in step.ending):
                pairs = list(zip(run, tokens(text), strict=True))
                if all(self._agrees(seen.text, own.text, len(run) > 1) for seen, own in pairs):
                    is_exact = all(fold(seen.text) == fold(own.text) for seen, own in pairs)
                    yield Match(Span(first.span.start, token.span.end), value, is_exact)
            open_paths = [path for path, step in steps.items() if step.leads_on]
            if not open_paths:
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


@lru_cache(maxsize=1 << 16)
def _keys(text: str, language: Morphology) -> list[str]:
    word = language.analyse(text)
    bases = map(language.analyse, (word.lemma, word.folded.removesuffix("s") or "s"))
    return sorted({word.folded, word.lemma, word.stem, *(base.stem for base in bases)})


def _is_acronym(word: str) -> bool:
    return word.isupper() and sum(map(str.isalpha, word)) > 1


def _is_acronym_plural(word: str) -> bool:
    return word.endswith("s") and _is_acronym(word[:-1])
