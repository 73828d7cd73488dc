"""termwise terms"""

from pathlib import Path
from typing import Annotated

import typer

from termwise.cli import options
from termwise.cli.console import print_json, print_table, say


def terms(
    file: Annotated[
        Path, typer.Argument(help="TBX, TMX, MultiTerm XML, .sdltb, CSV, TSV or xlsx.")
    ],
    source: options.From,
    target: options.To,
    match: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only the terms found in this text.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show what Termwise reads from a termbase."""
    from dataclasses import asdict

    from termwise import Translator

    with Translator() as translator:
        asked = translator.options(source, target, options.files([file]))
        everything = list(translator.run(translator.service.read_terms(asked, match)))
        (info,) = translator.run(translator.service.describe_files(asked))
    pairs = [pair for pair in everything if pair.source]
    banned = [pair.target for pair in everything if not pair.source]
    if as_json:
        for pair in pairs:
            print_json(asdict(pair))
    else:
        print_table(
            ("source", "target", "status", "part of speech", "definition"),
            [(p.source, p.target, p.status, p.part_of_speech, p.definition[:80]) for p in pairs],
        )
    if match is None:
        for sentence in info.reading:
            say(sentence)
        say(f"{len(pairs)} pairs; {info.skipped} entries skipped (no term in both languages)")
        if banned:
            say(f"forbidden in every translation: {', '.join(banned)}")
