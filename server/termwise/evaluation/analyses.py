"""The paper's analyses: how much of the text a dictionary covers, and whether hints steer."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from termwise.evaluation.conditions import Experiment, Task
from termwise.evaluation.scores import percent, plain
from termwise.evaluation.term_success import has_substring
from termwise.text.words import fold, folded_words

_STEP = 5


class Coverage(NamedTuple):
    """In percent of the source's words."""

    tokens: float
    types: float


def coverage(experiment: Experiment, tasks: Sequence[Task]) -> Coverage:
    seen, hinted = [], []
    for setup, item in tasks:
        seen += folded_words(plain(item.text))
        for term in experiment.hints(setup, item):
            hinted += folded_words(term.text) * len(term.spans)
    total = max(len(seen), 1)
    return Coverage(100 * len(hinted) / total, 100 * len(set(hinted)) / max(len(set(seen)), 1))


def thinned(experiment: Experiment) -> Iterator[list[Task]]:
    """The test set with ever more entries removed: type coverage falls by 5 points a step."""
    full = experiment.with_setup(experiment.setup)
    entries = sorted({fold(term.text) for task in full for term in experiment.hints(*task)})
    random.Random(experiment.seed).shuffle(entries)
    reached = coverage(experiment, full).types
    lower = (level for level in range(100, -1, -_STEP) if level < reached)
    for level in (reached, *lower):
        kept = set(entries[: round(len(entries) * level / (reached or 1))])
        yield experiment.with_hints(
            lambda term, _, kept=kept: term.allowed if fold(term.text) in kept else ()  # type: ignore[misc]
        )


def controllability(
    experiment: Experiment, tasks: Sequence[Task], outputs: Sequence[str]
) -> float | None:
    """How often, in percent, an output has a translation that its task hints."""
    return percent(
        [
            has_substring(term.allowed, output)
            for task, output in zip(tasks, outputs, strict=True)
            for term in experiment.hints(*task)
        ]
    )


def plot_coverage(points: Sequence[tuple[Coverage, float]], path: Path) -> None:
    from matplotlib.figure import Figure  # noqa: PLC0415  (slow to import)

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([covered.types for covered, _ in points], [bleu for _, bleu in points], marker="o")
    axes.set(xlabel="Word types with a hint (%)", ylabel="BLEU")
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=130)
