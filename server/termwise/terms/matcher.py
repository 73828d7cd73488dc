"""Finds terms in text. The cost depends on the text, not on the number of terms."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

import regex

from termwise.terms.boundaries import Standing, standing
from termwise.terms.morphology import Morphology, morphology
from termwise.terms.split_phrases import resumptions
from termwise.text.segment import Span
from termwise.text.words import Token, fold, tokens

_LONGEST_TERM = 60
_FEW_PATHS = 60
_ACCELERATOR = regex.compile(r"(?<![&_])[&_](?=\p{L})(?!\w+;)")


@dataclass(frozen=True)
class Match[T]:
    span: Span
    """Of a term whose words stand apart: the piece that is its own."""
    value: T
    is_exact: bool
    """The text has the term's own words, in whatever case."""
    standing: Standing = Standing.WORD

    @property
    def is_part(self) -> bool:
        return self.standing is not Standing.WORD

    @property
    def is_inner(self) -> bool:
        return self.standing is Standing.INNER


@dataclass
class Step[T]:
    """A place in a trie over words."""

    ending: list[tuple[str, T]]
    leads_on: bool = False


def paths(term: str, language: str) -> set[tuple[str, bool]]:
    """A term's ways through the trie, by lemmas and by stems, and whether it ends at each step."""
    own = morphology(language)
    found: set[tuple[str, bool]] = set()
    for spelling in own.spellings(term):
        words = list(map(own.analyse, spelling[: _LONGEST_TERM + 1]))
        for keys in zip(*((w.lemma, w.stem, w.root) for w in words), strict=True):
            steps = accumulate(f" {key}" for key in keys)
            found.update((path, number == len(keys)) for number, path in enumerate(steps, start=1))
    return found or {("", True)}


class Matcher[T]:
    def __init__(
        self,
        language: str,
        step: Callable[[str], Step[T] | None] | None,
        openings: Collection[str] = (),
    ) -> None:
        """`step` looks a path up; without it, there are no terms.

        Cutting compounds is slow, so a word that has none of the terms' `openings` is spared.
        """
        self._language, self._step, self._openings = language, step, openings

    @property
    def _morphology(self) -> Morphology:
        return morphology(self._language)  # slow to load, and not needed without terms

    @staticmethod
    def of(language: str, terms: Iterable[tuple[str, T]]) -> Matcher[T]:
        trie: dict[str, Step[T]] = {}
        for term in terms:
            for path, ends in paths(term[0], language):
                step = trie.setdefault(path, Step([]))
                step.ending += [term] * ends
                step.leads_on |= not ends
        is_short = len(trie) <= _FEW_PATHS
        firsts = (_unaccented(path.split()[0]) for path in trie if is_short and path)
        openings = {word[: 3 if len(word) > 4 else 2] for word in firsts}
        return Matcher(language, trie.get if trie else None, openings)

    def find(self, text: str, with_inner: bool = False) -> list[Match[T]]:
        """Every occurrence of every term, overlapping ones too.

        `with_inner` adds those that are probably part of another word.
        """
        if not self._step:
            return []
        matches = list(self._in(text))
        if len(marks := [mark.start() for mark in _ACCELERATOR.finditer(text)]) == 1:
            matches += self._around_accelerator(text, marks[0])
        return [match for match in matches if with_inner or not match.is_inner]

    def _around_accelerator(self, text: str, at: int) -> Iterator[Match[T]]:
        """Ven&til, safety _valve."""
        for match in self._in(text[:at] + text[at + 1 :]):
            if match.span.start < at < match.span.end:
                yield replace(match, span=Span(match.span.start, match.span.end + 1))

    def _in(self, text: str) -> Iterator[Match[T]]:
        found, own = tokens(text), self._morphology
        for index, token in enumerate(found):
            rest = found[index + 1 : index + _LONGEST_TERM]
            for match in self._from([], [""], token, rest):
                if place := standing(match.span, text, own, match.is_exact):
                    yield replace(match, standing=place)
            if rest and text[token.span.end : rest[0].span.start] == "-":  # e-mail for email
                joined = Token(token.text + rest[0].text, Span(token.span.start, rest[0].span.end))
                yield from self._from([], [""], joined, rest[1:])
            for part in own.compound_parts(token.text) if self._may_hold_term(token.text) else ():
                span = Span(token.span.start + part.start, token.span.start + part.end)
                piece = part.of(token.text)
                if token.text[0].isupper():
                    piece = piece[0].upper() + piece[1:]
                is_head = span.end == token.span.end
                for match in self._from([], [""], Token(piece, span), rest if is_head else []):
                    yield match if is_head else replace(match, standing=Standing.MODIFIER)
        for word in (*own.separated_verbs(found), *own.shared_parts(found, text)):
            yield from (Match(m.span, m.value, False) for m in self._from([], [""], word, []))

    def _may_hold_term(self, word: str) -> bool:
        plain = _unaccented(word)
        return not self._openings or any(opening in plain for opening in self._openings)

    def _from(
        self, run: list[Token], reached: list[str], token: Token, rest: list[Token], gaps: int = 1
    ) -> Iterator[Match[T]]:
        """The terms that go on with `token`, after the words `run` have `reached` these paths."""
        keys = _keys(token.text, self._morphology)
        tried = (f"{path} {key}" for path in reached for key in keys)
        steps = {path: step for path in tried if self._step and (step := self._step(path))}
        if not steps:
            return
        run = [*run, token]
        for term, value in dict.fromkeys(t for step in steps.values() for t in step.ending):
            if (is_exact := self._compared(run, term)) is not None:
                yield Match(Span(run[0].span.start, token.span.end), value, is_exact)
        if not rest or not (reached := [path for path, step in steps.items() if step.leads_on]):
            return
        yield from self._from(run, reached, rest[0], rest[1:], gaps)
        for at, owns_rest in resumptions(run, rest, self._morphology) if gaps else ():
            for match in self._from(run, reached, rest[at], rest[at + 1 :], gaps=0):
                before = Span(run[0].span.start, token.span.end)
                after = Span(rest[at].span.start, match.span.end)
                yield Match(after if owns_rest else before, match.value, False)

    def _compared(self, run: list[Token], term: str) -> bool | None:
        """Whether the words are exactly the term's. None if they are no form of it."""
        analyse = self._morphology.analyse
        for number, spelling in enumerate(self._morphology.spellings(term)):
            if len(spelling) == len(run):
                pairs = [(seen.text, own) for seen, own in zip(run, spelling, strict=True)]
                if all(self._agrees(seen, own, len(run) > 1) for seen, own in pairs):
                    same = all(analyse(seen).folded == analyse(own).folded for seen, own in pairs)
                    return same and not number
        return None

    def _agrees(self, seen: str, own: str, in_phrase: bool) -> bool:
        if _is_acronym(own) and not in_phrase and len(own) <= 4:
            return seen in (own, f"{own}s") or (seen.isupper() and fold(seen) == fold(own))
        if _is_acronym_plural(seen) and fold(seen[:-1]) == fold(own):
            return True
        grammar = self._morphology
        # A German word with a capital is read as a noun, but may only start a sentence.
        readings = {*grammar.without_prefixes(seen), *[seen.lower()] * own.islower()}
        return any(
            grammar.is_form_of(grammar.analyse(reading), grammar.analyse(own), in_phrase)
            for reading in readings
        )


@lru_cache(maxsize=1 << 16)
def _keys(text: str, language: Morphology) -> list[str]:
    keys = set()
    for word in map(language.analyse, language.without_prefixes(text)):
        bases = map(language.analyse, (word.lemma, word.folded.removesuffix("s") or "s"))
        keys |= {word.folded, word.lemma, word.stem, word.root, *(base.stem for base in bases)}
    return sorted(keys)


@lru_cache(maxsize=1 << 16)
def _unaccented(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", word.casefold())))


def _is_acronym(word: str) -> bool:
    return word.isupper() and sum(map(str.isalpha, word)) > 1


def _is_acronym_plural(word: str) -> bool:
    return word.endswith("s") and _is_acronym(word[:-1])
