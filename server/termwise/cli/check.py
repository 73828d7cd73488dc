"""termwise check"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli import options
from termwise.cli.console import print_row, say

_BILINGUAL = ".xlf .xliff .sdlxliff .mqxliff .mqxlz .mxliff .txlf .sdlppx .sdlrpx .po .tmx .jsonl"


def check(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE_OR_FOLDER...", help="XLIFF, PO, TMX or .jsonl."),
    ],
    source: options.From = "",
    target: options.To = "",
    termbases: options.Termbases = None,
    profile: options.ProfileName = "",
    ignore: options.Ignore = None,
    meaning: options.Meaning = False,
    model: options.Model = None,
    engine: options.Engine = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 1 for a warning too.")
    ] = False,
    report_path: options.Report = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Check anyone's translations for terms, tags, numbers and completeness."""
    from termwise.api.python.translator import Translator
    from termwise.documents import output, report

    termbases = termbases or []
    files = list({f.resolve(): f for path in paths for f in _files(path, termbases)}.values())
    if report_path:
        output.check_writable(report_path, [*files, *termbases], force)
    with Translator(model, engine) as translator:
        checked = translator.check_documents(
            files,
            source,
            target,
            termbases=termbases,
            profile=profile,
            ignore=ignore or (),
            meaning=meaning,
        )
    sections, status = [], 0
    for file, outcome in zip(files, checked, strict=True):
        if isinstance(outcome, InputError):
            say(f"termwise: {outcome}")
            status = 2
            continue
        languages, rows = outcome
        sections.append(report.Section(str(file), languages, rows))
        for number, row in enumerate(rows, start=1):
            print_row(str(file), number, row, as_json, is_result=True)
        severities = [{f.severity for f in row.translation.findings} for row in rows]
        errors = sum("error" in own for own in severities)
        warnings = sum(map(bool, severities)) - errors
        say(f"{file}: {len(rows)} segments, {errors} with errors, {warnings} with only warnings")
        status = max(status, int(errors + warnings * strict > 0))
    if report_path and sections:
        output.write(report_path, report.render(sections, report_path.suffix))
    raise typer.Exit(status)


def _files(path: Path, termbases: list[Path]) -> Iterator[Path]:
    """Of a folder: the bilingual files at any depth, but for hidden ones and the termbases."""
    if not path.is_dir():
        yield path
        return
    others = {termbase.resolve() for termbase in termbases}
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in _BILINGUAL.split()
        and file.is_file()
        and file.resolve() not in others
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not found:
        raise InputError(f"{path}: the folder has no XLIFF, PO, TMX or .jsonl file")
    yield from found
