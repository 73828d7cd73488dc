"""Word links learnt from the sentence pairs alone.

IBM model 1 with a preference for the diagonal, as in fast_align, trained in both directions at
once so that they agree (Liang, Taskar and Klein, 2006).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

Sentence = Sequence[str]
Links = list[tuple[int, int]]
Floats = NDArray[np.float32]

_ROUNDS = 6
# Forms of one word share their statistics.
_STEM = 7
_DIAGONAL = 3.0
_UNLINKED = 0.02


@dataclass
class _Batch:
    """Sentence pairs of one shape. Arrays are indexed by pair, source word and target word."""

    numbers: list[int]
    cells: NDArray[np.int32]


def align(pairs: Sequence[tuple[Sentence, Sentence]]) -> Iterator[tuple[int, Links]]:
    """Each pair's number and its links, in no particular order."""
    if not pairs:
        return
    batches, source_of, target_of = _batches(pairs)
    forward = backward = np.ones(len(source_of), np.float32)
    # A word that is spelt alike on both sides is most likely itself.
    prior = np.float32(0.5) * (source_of == target_of)
    for _ in range(_ROUNDS):
        counts = prior.astype(np.float32)
        for batch in batches:
            by_target, by_source = _posteriors(batch, forward, backward)
            np.add.at(counts, batch.cells.ravel(), np.sqrt(by_target * by_source).ravel())
        forward, backward = _conditional(counts, source_of), _conditional(counts, target_of)
    for batch in batches:
        by_target, by_source = _posteriors(batch, forward, backward)
        # A compound is several words on the other side, each of which is sure of it.
        linked = (by_target * by_source > 0.2) | (
            (np.maximum(by_target, by_source) > 0.85) & (np.minimum(by_target, by_source) > 0.1)
        )
        for number, matrix in zip(batch.numbers, linked, strict=True):
            yield number, [(one, other) for one, other in np.argwhere(matrix).tolist()]


def _batches(
    pairs: Sequence[tuple[Sentence, Sentence]],
) -> tuple[list[_Batch], NDArray[np.int64], NDArray[np.int64]]:
    """The batches, and the two words of each cell of the translation table."""
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    by_shape: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for number, (source, target) in enumerate(pairs):
        by_shape[len(source), len(target)].append(number)
    shapes = []
    for numbers in by_shape.values():
        source_ids, target_ids = (
            np.array([[ids[word[:_STEM]] for word in pairs[n][side]] for n in numbers], np.int64)
            for side in (0, 1)
        )
        keys = source_ids[:, :, None] << 32 | target_ids[:, None, :]
        distinct, places = np.unique(keys, return_inverse=True)
        shapes.append((numbers, distinct, places.reshape(keys.shape).astype(np.int32)))
    table = np.sort(np.concatenate([distinct for _, distinct, _ in shapes]))
    table = table[np.concatenate([[True], table[1:] != table[:-1]])]
    batches = [
        _Batch(numbers, np.searchsorted(table, distinct).astype(np.int32)[places])
        for numbers, distinct, places in shapes
    ]
    return batches, table >> 32, table & 0xFFFFFFFF


def _posteriors(batch: _Batch, forward: Floats, backward: Floats) -> tuple[Floats, Floats]:
    """How likely each link is, given that each target word, or each source word, has one."""
    _, rows, columns = batch.cells.shape
    drift = (np.arange(rows)[:, None] + 0.5) / rows - (np.arange(columns) + 0.5) / columns
    nearness = np.exp(-_DIAGONAL * np.abs(drift)).astype(np.float32)
    by_target, by_source = forward[batch.cells] * nearness, backward[batch.cells] * nearness
    by_target /= by_target.sum(axis=1, keepdims=True) + _UNLINKED
    by_source /= by_source.sum(axis=2, keepdims=True) + _UNLINKED
    return by_target, by_source


def _conditional(counts: Floats, given: NDArray[np.int64]) -> Floats:
    """The added count keeps a rare word from claiming every word that it ever stood beside."""
    probabilities: Floats = (counts / (np.bincount(given, counts)[given] + 1)).astype(np.float32)
    return probabilities
