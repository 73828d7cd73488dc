"""termwise mine"""

from pathlib import Path
from typing import Annotated

import typer

from termwise.cli import options
from termwise.cli.console import say
from termwise.errors import InputError


def mine(
    file: Annotated[Path, typer.Argument(metavar="MEMORY", help="A TMX file.")],
    out: Annotated[Path, typer.Option("--output", "-o", help="A .tbx, .xlsx or .csv file.")],
    source: options.From = "",
    target: options.To = "",
    aligner: options.Aligner = "statistical",
    min_count: Annotated[int, typer.Option(min=1, help="Leave out pairs seen less often.")] = 2,
    force: options.Force = False,
) -> None:
    """Mine term pairs from a translation memory, for review."""
    from termwise.documents import output
    from termwise.formats import tmx
    from termwise.formats.source import SourceFile
    from termwise.languages import Pair
    from termwise.mining import mined
    from termwise.mining.review_files import WRITERS
    from termwise.service.translator import Translator

    if out.suffix.lower() not in WRITERS:
        raise InputError(f"{out}: unknown output format; use {', '.join(WRITERS)}")
    output.check_writable(out, [file], force)
    languages = Pair.parse(*tmx.completed_languages(SourceFile.at(file), source, target))
    with Translator() as translator:
        memory = translator.open_memory(file, *languages)
        translator.run(mined.mine(memory, languages, aligner))
        found = mined.stored(memory, aligner)
    pairs = [pair for pair in (found.pairs if found else ()) if pair.count >= min_count]
    if not pairs:
        raise InputError(f"{file}: no pair occurs in {min_count} or more confirmed units")
    output.write(out, WRITERS[out.suffix.lower()](pairs, languages))
    say(f"{out}: {len(pairs)} pairs, the surest first")
