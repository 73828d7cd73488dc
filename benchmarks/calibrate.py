"""Finds a model's repair thresholds, and prints its entry for the catalogue.

python benchmarks/calibrate.py MODEL --set SET.jsonl FROM TO FIRST:END [GLOSSARY] --set ...

Each threshold is moved in turn, and a move is kept if it raises the mean of chrF++ plus a tenth of
the term success. Answers are cached, so a move costs only the repairs that it newly allows. Give
sets with each row's own terms, and sets with a whole glossary: they try different thresholds.
"""

import argparse
import json
import sys
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from termwise import Translator
from termwise.engines.models.catalogue import Model, Thresholds, find
from termwise.evaluation.evaluation import Evaluation
from termwise.formats.source import SourceFile
from termwise.service.requests import Sampling

STEP = 2.0
# A smaller gain is noise, and the present value is as good.
LEAST_GAIN = 0.03


def prepared(translator: Translator, described: list[str], size: int) -> Evaluation:
    path, source, target, rows, *glossaries = described
    file = SourceFile.at(Path(path))
    bounds = slice(*(int(bound) if bound else None for bound in rows.split(":")))
    sampling = Sampling(file, translator.hashed(file).sha256, bounds, size, 1)
    options = translator.options(source, target, {"termbases": glossaries})
    work = translator.service.evaluation(
        options, sampling, "statistical", None, lambda _: nullcontext(lambda *_: None)
    )
    return translator.run(work)[0]


def merit(translator: Translator, sets: list[Evaluation], thresholds: Thresholds) -> float:
    rows = []
    for one in sets:
        setup = one.experiment.setup
        setup = replace(setup, model=replace(setup.model, thresholds=thresholds))
        trial = replace(one, experiment=replace(one.experiment, setup=setup), _done={})
        rows += translator.run(trial.compare(["repair"]))
    return fmean(row["chrf"] + row["terms"] / 10 for row in rows)


def entry(model: Model, thresholds: Thresholds) -> str:
    named = {key: getattr(model, key) for key in ("name", "role", "hub_id", "file", "revision")}
    named |= {"licence": model.licence, "prompt_style": model.prompt_style}
    lines = [f"{key} = {json.dumps(value)}" for key, value in named.items() if value]
    lines += [f'languages = "{" ".join(model.languages)}"', "", "[models.thresholds]"]
    return "\n".join(["[[models]]", *lines, *(f"{k} = {v}" for k, v in asdict(thresholds).items())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--set", nargs="+", action="append", required=True, dest="sets")
    parser.add_argument("--sample", type=int, default=100, help="rows of each set")
    asked = parser.parse_args()
    model = find(asked.model)
    with Translator(asked.model) as translator:
        sets = [prepared(translator, described, asked.sample) for described in asked.sets]
        best = model.thresholds
        score = merit(translator, sets, best)
        print(f"at the start: {score:.2f}", file=sys.stderr)
        for name in asdict(best):
            for step in (-STEP, STEP):
                start = best
                while (value := getattr(best, name) + step) < 0:
                    moved = replace(best, **{name: value})
                    if (new := merit(translator, sets, moved)) < score + LEAST_GAIN:
                        break
                    best, score = moved, new
                    print(f"{name} = {value}: {score:.2f}", file=sys.stderr)
                if best is not start:
                    break
    print(entry(model, best))


if __name__ == "__main__":
    main()
