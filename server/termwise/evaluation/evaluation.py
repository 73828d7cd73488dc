"""The tables of one evaluation."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from termwise.base.concurrency import gathered
from termwise.documents import output
from termwise.engines.base import Generator
from termwise.evaluation import analyses
from termwise.evaluation.conditions import BEST_MATCH, CONDITIONS, Experiment, Task
from termwise.evaluation.scores import Scorer, percent
from termwise.formats import jsonl
from termwise.memory.memory import closest
from termwise.translation import pipeline
from termwise.translation.item import Item
from termwise.translation.result import Origin, Translation
from termwise.translation.setup import Setup

Row = dict[str, str | float | None]
ShowProgress = Callable[[str], AbstractContextManager[Callable[[int, int], None]]]


@dataclass
class Evaluation:
    generator: Generator
    """If it caches, an interrupted run resumes, and conditions share their drafts."""
    experiment: Experiment
    folder: Path | None
    progress: ShowProgress
    _done: dict[str, tuple[list[Translation], float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.scorer = Scorer(self.experiment.setup, self.experiment.samples)

    async def _translate(self, label: str, tasks: Sequence[Task]) -> list[Translation]:
        async def translate(task: Task) -> Translation:
            return (await pipeline.translate(self.generator, task[0], task[1].parsed())).as_text()

        with self.progress(label) as show:
            return await gathered(translate, tasks, pipeline.SEGMENTS_AT_ONCE, show)

    async def _outputs(self, condition: str) -> list[str]:
        if condition not in self._done:
            start = time.perf_counter()
            if condition == BEST_MATCH:
                results = [_best_match(*task) for task in CONDITIONS["hints"](self.experiment)]
            else:
                results = await self._translate(condition, CONDITIONS[condition](self.experiment))
            self._done[condition] = results, time.perf_counter() - start
            if self.folder:
                lines = (
                    jsonl.dumps(asdict(result) | {"reference": sample.reference}) + "\n"
                    for result, sample in zip(results, self.experiment.samples, strict=True)
                )
                output.write(self.folder / f"{condition}.jsonl", "".join(lines).encode())
        return [result.target for result in self._done[condition][0]]

    async def compare(self, conditions: Sequence[str]) -> list[Row]:
        rows: list[Row] = []
        for condition in conditions:
            outputs = await self._outputs(condition)
            results, seconds = self._done[condition]
            row: Row = {"condition": condition, **asdict(self.scorer.score(outputs))}
            p_values = self.scorer.p_values(await self._outputs(conditions[0]), outputs)
            row["p_bleu"], row["p_chrf"] = p_values if rows else (None, None)
            row["findings"] = percent([bool(result.findings) for result in results])
            rows.append(row | {"seconds": seconds})
        return rows

    async def controllability(self) -> list[Row]:
        rows: list[Row] = []
        for condition in ("hints", "random-hints", "gold-hints", "false-hints"):
            rate = partial(
                analyses.controllability, self.experiment, CONDITIONS[condition](self.experiment)
            )
            outputs, baseline = await self._outputs(condition), await self._outputs("no-hints")
            rates = {"hit_rate": rate(outputs), "baseline_hit_rate": rate(baseline)}
            rows.append({"hints": condition, **rates, "bleu": self.scorer.score(outputs).bleu})
        return rows

    async def coverage(self, plot: Path) -> list[Row]:
        points = []
        for tasks in analyses.thinned(self.experiment):
            covered = analyses.coverage(self.experiment, tasks)
            results = await self._translate(f"coverage {covered.types:.0f}%", tasks)
            points.append((covered, self.scorer.score([r.target for r in results]).bleu))
        analyses.plot_coverage(points, plot)
        return [{**covered._asdict(), "bleu": bleu} for covered, bleu in points]


def _best_match(setup: Setup, item: Item) -> Translation:
    """What the memory alone gives, without a model."""
    best = "".join(match.unit.target for match in closest(setup.memories, item.text)[:1])
    return Translation(item.text, best, (), (), Origin("memory"))
