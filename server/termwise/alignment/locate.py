"""Where a stretch of a sentence went in its translation, judged without a bilingual lexicon."""

import bisect
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from termwise.text.segment import Span
from termwise.text.words import Token, fold, tokens

_COGNATE = 0.68
_QUOTES = regex.compile(r"\p{Quotation_Mark}")


class Place(NamedTuple):
    score: float
    span: Span


@lru_cache(maxsize=1 << 15)
def skeleton(text: str) -> str:
    """Spelling without what differs between related languages anyway."""
    bare = regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", fold(text)))
    return _QUOTES.sub('"', bare).translate(str.maketrans("kzy", "cci"))


def _likeness(one: str, other: str) -> float:
    one, other = skeleton(one), skeleton(other)
    if one == other:
        return 1.0 if len(one) > 2 or one.isdigit() else 0.7
    return Indel.normalized_similarity(one, other) if min(len(one), len(other)) > 3 else 0.0


class Alignment:
    """Anchors are names, numbers, punctuation, cognates and known terms. Between them we guess."""

    def __init__(self, source: str, target: str, known: Sequence[tuple[Span, Span]] = ()) -> None:
        self._source, self._target = source, target
        self._tokens = tokens(target)
        self._links = self._link(tokens(source), known)
        self._guide = self._longest_monotone_chain()

    def _link(self, source: list[Token], known: Sequence[tuple[Span, Span]]) -> dict[Span, Span]:
        def drift(one: Span, other: Span) -> float:
            return abs(one.start / len(self._source) - other.start / len(self._target))

        scored = [(2 - drift(*pair), *pair) for pair in known]
        for one in source:
            for other in self._tokens:
                likeness, distance = _likeness(one.text, other.text), drift(one.span, other.span)
                if likeness >= _COGNATE and distance < (0.6 if len(one.text) > 2 else 0.2):
                    scored.append((likeness - distance, one.span, other.span))
        links: dict[Span, Span] = {}
        for _, here, there in sorted(scored, reverse=True):
            if not any(here.overlaps(a) or there.overlaps(b) for a, b in links.items()):
                links[here] = there
        return links

    def _longest_monotone_chain(self) -> list[tuple[int, int]]:
        chains: list[list[tuple[Span, Span]]] = [[]]
        for here, there in sorted(self._links.items()):
            fitting = (chain for chain in chains if not chain or chain[-1][1] < there)
            chains.append([*max(fitting, key=len), (here, there)])
        edges = [edge for pair in max(chains, key=len) for edge in zip(*pair, strict=True)]
        return [(0, 0), *edges, (len(self._source), len(self._target))]

    def project(self, offset: int) -> float:
        """The target offset that corresponds to a source offset."""
        after = min(bisect.bisect_left(self._guide, (offset, 0), 1), len(self._guide) - 1)
        (left, left_target), (right, right_target) = self._guide[after - 1 : after + 1]
        return left_target + (right_target - left_target) * (offset - left) / max(right - left, 1)

    def places(self, span: Span, renderings: Sequence[str] = ()) -> list[Place]:
        """Runs of target words that may translate `span`, the likeliest first.

        `renderings` are translations of the span alone, which the target may resemble.
        """
        text = span.of(self._source).strip()
        size = len(text) * len(self._target) / len(self._source)
        middle = (self.project(span.start) + self.project(span.end)) / 2
        looks = [skeleton(look) for look in (text, *renderings)]
        own = [there for here, there in self._links.items() if span.overlaps(here)]
        foreign = [there for here, there in self._links.items() if not span.overlaps(here)]
        places = []
        for index, first in enumerate(self._tokens):
            for last in self._tokens[index:]:
                run = Span(first.span.start, last.span.end)
                length = run.end - run.start
                if last is not first and not size / 2.5 - 6 <= length <= size * 2 + 12:
                    continue
                seen = run.of(self._target)
                likeness = max(fuzz.ratio(skeleton(seen), look) for look in looks) / 100
                distance = abs((run.start + run.end) / 2 - middle) / (20 + len(self._target) / 3)
                score = 3 * max(likeness, 0.35) ** 2 - distance
                score -= 0.8 * abs(length - size) / (max(length, size) + 4)
                score += 0.6 * sum(map(run.overlaps, own)) / max(len(own), 1)
                score -= 0.7 * sum(t.end - t.start for t in foreign if run.overlaps(t)) / length
                score -= 0.5 * sum(text[n].isalnum() != seen[n].isalnum() for n in (0, -1))
                places.append(Place(score, run))
        return sorted(places, reverse=True)
