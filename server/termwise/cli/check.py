"""termwise check"""

from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli import options
from termwise.cli.console import print_row, say


def check(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="XLIFF, PO, TMX or .jsonl.")
    ],
    source: options.From = "",
    target: options.To = "",
    termbases: options.Termbases = None,
    profile: options.ProfileName = "",
    report_path: options.Report = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Check anyone's translations for terms, tags, numbers and completeness. Loads no model."""
    from termwise.api.python.translator import Translator
    from termwise.documents import output, report

    if report_path:
        output.check_writable(report_path, [*files, *(termbases or [])], force)
    sections, status = [], 0
    with Translator() as translator:
        for file in files:
            try:
                languages, rows = translator.check_document(
                    file, source, target, termbases=termbases or [], profile=profile
                )
            except InputError as error:
                say(f"termwise: {error}")
                status = 2
                continue
            sections.append(report.Section(str(file), languages, rows))
            for number, row in enumerate(rows, start=1):
                print_row(str(file), number, row, as_json, is_result=True)
            flawed = sum(bool(row.translation.findings) for row in rows)
            say(f"{file}: {len(rows)} translated segments, {flawed} with findings")
            status = max(status, int(flawed > 0))
    if report_path and sections:
        output.write(report_path, report.render(sections))
    raise typer.Exit(status)
