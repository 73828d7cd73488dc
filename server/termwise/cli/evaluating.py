"""One run of `termwise evaluate`: its tables, files and signature."""

import tempfile
import time
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path

from termwise.base.errors import InputError
from termwise.cli.console import print_json, print_table, say, with_progress
from termwise.documents import output
from termwise.evaluation import analyses, runner, samples
from termwise.evaluation.conditions import CONDITIONS, Experiment, Task
from termwise.evaluation.scores import Scorer, percent
from termwise.formats import jsonl
from termwise.formats.source import SourceFile
from termwise.service.requests import Options
from termwise.service.translator import Translator
from termwise.store.profile import Files
from termwise.terms.dictionary import frequent_in
from termwise.translation.result import Translation

Row = dict[str, str | float | None]

BEST_MATCH = "best-match"
_HEADINGS = {
    "bleu": "BLEU",
    "chrf": "chrF++",
    "p_bleu": "p(BLEU)",
    "p_chrf": "p(chrF++)",
    "terms": "terms %",
    "terms_by_substring": "as substring %",
    "tags": "tags %",
    "enclosed_chrf": "enclosed chrF++",
    "findings": "with findings %",
    "hit_rate": "hinted word used %",
    "baseline_hit_rate": "without hints %",
    "tokens": "token coverage %",
    "types": "type coverage %",
}


def names(text: str, known: Collection[str], kind: str) -> list[str]:
    chosen = [name.strip() for name in text.split(",") if name.strip()]
    if unknown := [name for name in chosen if name not in known]:
        raise InputError(f"unknown {kind} {unknown[0]}: use {', '.join(known)}")
    return chosen


class EvaluateCommand:
    def __init__(
        self,
        translator: Translator,
        options: Options,
        file: Path,
        rows: slice,
        size: int,
        seed: int,
        folder: Path | None,
        as_json: bool,
        aligner: str,
    ) -> None:
        self._translator, self._folder, self._as_json = translator, folder, as_json
        service, source = translator.service, SourceFile.at(file)
        languages = service.languages(options)
        everything = samples.read(source, languages)
        chosen = samples.choose(everything, rows, size, seed)
        if not chosen:
            raise source.error("there is no segment to score")
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        frequent = tuple(frequent_in(sample.item.text for sample in everything))
        own = translator.hashed(source).sha256
        asked = options  # holding units out drops the profile, which must still own the answers
        with tempfile.TemporaryDirectory() as scratch:
            if any(
                memory.sha256 == own for memory in service.jobs.resolved(options).files.memories
            ):
                rest = Path(scratch, "held-out.tmx")
                rest.write_bytes(b"".join(samples.held_out(source, languages, chosen)))
                stand_in = translator.options("", "", {"memories": [rest]}).files
                options = _without(service.jobs.resolved(options), own, stand_in)
            job = translator.run(service.job(replace(options, frequent_words=frequent), aligner))
        self._generator = translator.run(service.generator(asked))
        job = replace(job, model=self._generator.selection.model)
        self._experiment, self._scorer = Experiment(job, chosen, seed), Scorer(job, chosen)
        self._done: dict[str, tuple[list[Translation], float]] = {}
        files = service.jobs.resolved(options).files.by_role()
        bounds = (rows.start, rows.stop, rows.step)
        self._signature = {
            "termwise": metadata.version("termwise"),
            "set": own[:12],
            "languages": "-".join(languages),
            "rows": ":".join("" if bound is None else str(bound) for bound in bounds),
            "sample": len(chosen),
            "seed": seed,
            **({"aligner": aligner} if job.mined else {}),
            "terms": sum(map(len, self._scorer.terms)),
            **{role: "+".join(f.sha256[:12] for f in fs) for role, fs in files.items() if fs},
        }
        self._model = translator.model()
        if self._model.notice:
            say(f"note: {self._model.notice}")

    def _translate(self, label: str, tasks: Sequence[Task]) -> list[Translation]:
        results = self._translator.iterate(runner.run(self._generator, tasks))
        return list(with_progress(results, len(tasks), label))

    def _outputs(self, condition: str) -> list[str]:
        if condition not in self._done:
            start = time.perf_counter()
            if condition == BEST_MATCH:
                tasks = CONDITIONS["hints"](self._experiment)
                results = [runner.copy_best_match(*task) for task in tasks]
            else:
                results = self._translate(condition, CONDITIONS[condition](self._experiment))
            self._done[condition] = results, time.perf_counter() - start
            if self._folder:
                lines = (
                    jsonl.dumps(asdict(result) | {"reference": sample.reference}) + "\n"
                    for result, sample in zip(results, self._experiment.samples, strict=True)
                )
                output.write(self._folder / f"{condition}.jsonl", "".join(lines).encode())
        return [result.target for result in self._done[condition][0]]

    def compare(self, conditions: Sequence[str]) -> None:
        rows: list[Row] = []
        for condition in conditions:
            outputs = self._outputs(condition)
            results, seconds = self._done[condition]
            row: Row = {"condition": condition, **asdict(self._scorer.score(outputs))}
            p_values = self._scorer.p_values(self._outputs(conditions[0]), outputs)
            row["p_bleu"], row["p_chrf"] = p_values if rows else (None, None)
            row["findings"] = percent([bool(result.findings) for result in results])
            rows.append(row | {"seconds": seconds})
        self._show(rows)

    def controllability(self) -> None:
        experiment, rows = self._experiment, list[Row]()
        for condition in ("hints", "random-hints", "gold-hints", "false-hints"):
            tasks = CONDITIONS[condition](experiment)
            hinted, baseline = (
                analyses.controllability(experiment, tasks, self._outputs(name))
                for name in (condition, "no-hints")
            )
            bleu = self._scorer.score(self._outputs(condition)).bleu
            rows.append(
                {
                    "hints": condition,
                    "hit_rate": hinted,
                    "baseline_hit_rate": baseline,
                    "bleu": bleu,
                }
            )
        self._show(rows)

    def coverage(self) -> None:
        points = []
        for tasks in analyses.thinned(self._experiment):
            covered = analyses.coverage(self._experiment, tasks)
            results = self._translate(f"coverage {covered.types:.0f}%", tasks)
            points.append((covered, self._scorer.score([r.target for r in results]).bleu))
        self._show([{**covered._asdict(), "bleu": bleu} for covered, bleu in points])
        path = (self._folder or Path()) / "coverage.png"
        analyses.plot_coverage(points, path)
        say(f"the plot is {path}")

    def sign(self) -> None:
        fields = self._signature | {
            "model": f"{self._model.name}({self._generator.selection.fingerprint})",
            "engine": self._model.engine,
            "prompt": self._model.prompt,
        }
        own = "|".join(f"{key}:{value}" for key, value in fields.items())
        signature = f"{own} {self._scorer.signature()}"
        if self._as_json:
            print_json({"signature": signature})
        else:
            print(f"signature: {signature}")

    def _show(self, rows: Sequence[Row]) -> None:
        if self._as_json:
            for row in rows:
                print_json(row)
        elif rows:
            keys = [key for key in rows[0] if any(row[key] is not None for row in rows)]
            cells = [[_cell(key, row[key]) for key in keys] for row in rows]
            print_table([_HEADINGS.get(key, key) for key in keys], cells)
            print(flush=True)


def _without(options: Options, sha256: str, replacement: Files) -> Options:
    files = options.files.without(lambda file: file.sha256 == sha256) + replacement
    return replace(options, profile="", files=files)


def _cell(key: str, value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or "-"
    return f"{value:.3f}" if key.startswith("p_") else f"{value:.1f}"
