"""termwise evaluate"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli import options
from termwise.cli.console import print_json, print_table, progress_bar, say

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


def evaluate(
    file: Annotated[Path, typer.Argument(help='A TMX file, or JSON Lines with "reference".')],
    source: options.From = "",
    target: options.To = "",
    termbases: options.Termbases = None,
    dictionaries: options.Dictionaries = None,
    memories: options.Memories = None,
    profile: options.ProfileName = "",
    conditions: Annotated[
        str,
        typer.Option(
            metavar="NAMES",
            help="Separated by commas; the first is the baseline. Also: no-tags, gold-hints, "
            "random-hints, false-hints; with -m, no-memory, mined-hints, similar, best-match.",
        ),
    ] = "no-hints,hints,repair",
    analyses: Annotated[
        str, typer.Option(metavar="NAMES", help="coverage, controllability, or both.")
    ] = "",
    rows: Annotated[
        str, typer.Option(metavar="FIRST:END[:STEP]", help="Only these rows, counted from 0.")
    ] = ":",
    sample: Annotated[int, typer.Option(min=1, help="How many rows to draw at random.")] = 200,
    seed: int = 1,
    aligner: options.Aligner = "statistical",
    out: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A folder for the translations and the plot."),
    ] = None,
    as_json: options.Json = False,
    model: options.Model = None,
    engine: options.Engine = None,
    no_cache: options.NoCache = False,
) -> None:
    """Score Termwise against reference translations. Run it again to resume."""
    from termwise.api.python.translator import Translator
    from termwise.formats.source import SourceFile
    from termwise.service.requests import Sampling

    with Translator(model, engine) as translator:
        service, run, test_set = translator.service, translator.run, SourceFile.at(file)
        chosen = _names(conditions, service.conditions(), "condition")
        wanted = _names(analyses, ("coverage", "controllability"), "analysis")
        settings = options.files(termbases, dictionaries, memories) | {
            "profile": profile,
            "no_cache": no_cache,
        }
        asked = translator.options(source, target, settings)
        sampling = Sampling(
            test_set, translator.hashed(test_set).sha256, _slice(rows), sample, seed
        )
        evaluation, signature = run(service.evaluation(asked, sampling, aligner, out, progress_bar))
        if notice := translator.model().notice:
            say(f"note: {notice}")
        if out:
            out.mkdir(parents=True, exist_ok=True)
        _show(run(evaluation.compare(chosen)), as_json)
        if "controllability" in wanted:
            _show(run(evaluation.controllability()), as_json)
        if "coverage" in wanted:
            _show(run(evaluation.coverage(plot := (out or Path()) / "coverage.png")), as_json)
            say(f"the plot is {plot}")
    print_json({"signature": signature}) if as_json else print(f"signature: {signature}")


def _show(rows: Sequence[dict[str, str | float | None]], as_json: bool) -> None:
    if as_json:
        for row in rows:
            print_json(row)
    elif rows:
        keys = [key for key in rows[0] if any(row[key] is not None for row in rows)]
        print_table(
            [_HEADINGS.get(key, key) for key in keys],
            [[_cell(key, row[key]) for key in keys] for row in rows],
        )
        print(flush=True)


def _cell(key: str, value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or "-"
    return f"{value:.3f}" if key.startswith("p_") else f"{value:.1f}"


def _names(text: str, known: Collection[str], kind: str) -> list[str]:
    chosen = [name.strip() for name in text.split(",") if name.strip()]
    if unknown := [name for name in chosen if name not in known]:
        raise InputError(f"unknown {kind} {unknown[0]}: use {', '.join(known)}")
    return chosen


def _slice(text: str) -> slice:
    try:
        rows = slice(*(int(bound) if bound else None for bound in text.split(":")))
        rows.indices(0)
    except ValueError, TypeError:
        raise InputError(f"--rows {text}: use FIRST:END or FIRST:END:STEP") from None
    return rows
