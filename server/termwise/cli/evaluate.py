"""termwise evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli import options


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
    from termwise.cli.evaluating import BEST_MATCH, EvaluateCommand, names
    from termwise.evaluation.conditions import CONDITIONS
    from termwise.service.translator import Translator

    chosen = names(conditions, [*CONDITIONS, BEST_MATCH], "condition")
    wanted = names(analyses, ("coverage", "controllability"), "analysis")
    with Translator(model, engine) as translator:
        asked = translator.options(
            source,
            target,
            {
                "termbases": termbases or [],
                "dictionaries": dictionaries or [],
                "memories": memories or [],
                "profile": profile,
                "no_cache": no_cache,
            },
        )
        job = EvaluateCommand(
            translator, asked, file, _slice(rows), sample, seed, out, as_json, aligner
        )
        job.compare(chosen)
        if "controllability" in wanted:
            job.controllability()
        if "coverage" in wanted:
            job.coverage()
        job.sign()


def _slice(text: str) -> slice:
    try:
        rows = slice(*(int(bound) if bound else None for bound in text.split(":")))
        rows.indices(0)
    except (ValueError, TypeError):
        raise InputError(f"--rows {text}: use FIRST:END or FIRST:END:STEP") from None
    return rows
