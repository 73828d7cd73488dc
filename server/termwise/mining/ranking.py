"""A word's likeliest translations in a vocabulary, by meaning and by spelling."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz import process
from rapidfuzz.distance import Indel

from termwise.base.errors import InputError
from termwise.mining.embeddings import Embed, Vectors

CANDIDATES = 5
SPELLING_WEIGHT = 0.5
_NEIGHBOURS = 10
_ROWS = 256
_ALIKE = {"ph": "f", "th": "t", "ae": "a", "oe": "o", "c": "k", "z": "k", "y": "i"}
_SPELLINGS = regex.compile("|".join([*_ALIKE, r"[\p{M} ]"]))


class Ranked(NamedTuple):
    word: str
    score: float


def _sound(word: str) -> str:
    """Learned words differ between languages in few and regular ways."""
    return _SPELLINGS.sub(
        lambda m: _ALIKE.get(m[0], ""), unicodedata.normalize("NFKD", word.lower())
    )


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return np.asarray(vectors / lengths, np.float32)


def _crowding(targets: Vectors, sources: Vectors) -> Vectors:
    """Some words are near to all others (CSLS; Conneau et al., 2018), and must not win by that."""
    count = min(_NEIGHBOURS, len(sources))
    blocks = (targets[n : n + 8 * _ROWS] @ sources.T for n in range(0, len(targets), 8 * _ROWS))
    near = np.concatenate([np.partition(block, -count)[:, -count:].mean(1) for block in blocks])
    return np.asarray(near - near.mean(), np.float32) * (count == _NEIGHBOURS)


def rank(
    words: Sequence[str],
    vocabulary: Sequence[str],
    embed: Embed | None,
    spelling_weight: float = SPELLING_WEIGHT,
) -> Iterator[list[Ranked]]:
    """For each word, the best first. Scores reach about 1."""
    sounds = list(map(_sound, vocabulary))
    if embed:
        sources, targets = _unit(embed(words, False)), _unit(embed(vocabulary, True))
        if sources.shape[1] != targets.shape[1]:
            raise InputError("the two languages' vectors differ in length")
        crowding = _crowding(targets, sources)
    for start in range(0, len(words), _ROWS):
        own = list(map(_sound, words[start : start + _ROWS]))
        scores = process.cdist(own, sounds, scorer=Indel.normalized_similarity, workers=-1)
        if embed:
            meaning = sources[start : start + _ROWS] @ targets.T - crowding / 2
            scores = spelling_weight * scores + (1 - spelling_weight) * meaning
        count = min(CANDIDATES, len(vocabulary))
        for row in scores:
            best = sorted(np.argpartition(row, -count)[-count:], key=lambda n: (-row[n], n))
            yield [Ranked(vocabulary[n], float(np.clip(row[n], 0, 1))) for n in best]
