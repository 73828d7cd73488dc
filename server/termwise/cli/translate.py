"""termwise translate"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli import options


def translate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE... | -]", help="Documents or folders; - is standard input."),
    ] = None,
    text: Annotated[str | None, typer.Option(help="One segment to translate.")] = None,
    source: options.From = "",
    targets: Annotated[
        list[str] | None,
        typer.Option(
            "--to", metavar="LANG", help="Target language, such as de or pt-BR. Repeat it for more."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A file, a folder or -. By default, NAME.LANG.EXT by the input."
        ),
    ] = None,
    force: options.Force = False,
    retranslate: Annotated[
        bool, typer.Option("--retranslate", help="Replace the translations that a file has.")
    ] = False,
    report: options.Report = None,
    tmx: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the job as a machine-made TMX.")
    ] = None,
    as_json: options.Json = False,
    termbases: options.Termbases = None,
    dictionaries: options.Dictionaries = None,
    memories: options.Memories = None,
    profile: options.ProfileName = "",
    formality: options.Formality = "",
    style: options.Style = "",
    model: options.Model = None,
    engine: options.Engine = None,
    server: options.Server = None,
    ignore: options.Ignore = None,
    meaning: options.Meaning = False,
    no_cache: options.NoCache = False,
    no_repair: Annotated[
        bool, typer.Option("--no-repair", help="Check the model's answers, but do not repair them.")
    ] = False,
) -> None:
    """Translate text or files, and report what could not be got right."""
    from termwise.cli.translating import TranslateCommand

    if (text is None) == (not files):
        raise InputError("name files, - for standard input, or --text: one of them")
    with options.frontend(server, model, engine) as frontend:
        settings = options.files(termbases, dictionaries, memories)
        settings |= {"profile": profile, "formality": formality, "style": style, "meaning": meaning}
        settings |= {"no_cache": no_cache, "no_repair": no_repair, "ignore": tuple(ignore or ())}
        command = TranslateCommand(
            frontend,
            source,
            targets or [""],
            settings,
            out,
            as_json,
            force,
            retranslate,
            report,
            tmx,
        )
        if text is not None:
            command.translate_text(text)
        elif files == [Path("-")]:
            command.translate_stream(sys.stdin.buffer.read())
        else:
            raise typer.Exit(command.translate_files(files or []))
