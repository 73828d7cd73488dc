"""termwise extract, merge and learn"""

from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli import options
from termwise.cli.console import print_row, say


def extract(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A document in one language.")],
    source: options.From = "",
    target: options.To = "",
    out: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.xlf", help="By default, FILE.LANG.xlf."),
    ] = None,
    profile: options.ProfileName = "",
    force: options.Force = False,
) -> None:
    """Write a document as XLIFF, untranslated, for a CAT tool."""
    from termwise.api.python.translator import Translator
    from termwise.documents import output
    from termwise.formats.source import SourceFile

    with Translator() as translator:
        asked = translator.options(source, target, {"profile": profile})
        done = translator.run(translator.service.extract(asked, SourceFile.at(file)))
    path = output.destination(file.with_name(f"{file.name}.xlf"), done.target_language, out)
    output.check_writable(path, [file], force)
    output.write(path, done.data)
    say(f"{path}: {done.segments} segments")


def merge(
    xliff: Annotated[Path, typer.Argument(metavar="FILE.xlf", help="A translated extract.")],
    original: Annotated[
        Path, typer.Option(metavar="FILE", help="The document that it was extracted from.")
    ],
    out: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="By default, NAME.LANG.EXT by the original."),
    ] = None,
    force: options.Force = False,
) -> None:
    """Write the document again, with the translations of its XLIFF."""
    from termwise.api.python.translator import Translator
    from termwise.documents import output
    from termwise.formats.source import SourceFile

    with Translator() as translator:
        done = translator.run(translator.service.merge(*map(SourceFile.at, (xliff, original))))
    path = output.destination(original, done.languages.target, out)
    output.check_writable(path, [xliff, original], force)
    output.write(path, done.data)
    kept = [row for row in done.rows if not row.translation.target]
    if len(kept) < len(done.rows) or any(
        finding.id != "no-translation" for row in kept for finding in row.translation.findings
    ):
        for number, row in enumerate(done.rows, start=1):
            print_row(str(xliff), number, row, as_json=False)
    flawed = done.flawed - len(kept)
    say(f"{path}: {len(done.rows)} segments, {len(kept)} untranslated, {flawed} with findings")


def learn(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Finished XLIFF, PO, TMX or .jsonl files."),
    ],
    profile: Annotated[
        str, typer.Option("--profile", "-p", metavar="NAME", help="The profile that learns.")
    ],
    source: options.From = "",
    target: options.To = "",
) -> None:
    """Take finished bilingual files into a profile's memory."""
    from termwise.api.python.translator import Translator
    from termwise.formats.source import SourceFile

    status = 0
    with Translator() as translator:
        asked = translator.options(source, target, {"profile": profile})
        translator.service.resolved(asked)  # an unknown profile is no file's fault
        for path in paths:
            try:
                done = translator.run(translator.service.learn(asked, SourceFile.at(path)))
            except InputError as error:
                say(f"termwise: {error}")
                status = 2
                continue
            told = f"{path}: {done.confirmed} confirmed segments learned"
            told += f" ({done.source_language} to {done.target_language})"
            if done.unconfirmed:
                told += f"; {done.unconfirmed} unconfirmed, which will not be matches"
            if done.skipped:
                told += f"; {done.skipped} skipped (untranslated or too long)"
            say(told)
    raise typer.Exit(status)
