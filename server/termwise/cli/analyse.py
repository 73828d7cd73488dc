"""termwise analyse"""

from pathlib import Path
from typing import Annotated

import typer

from termwise.cli import options
from termwise.cli.console import print_json, print_table, say


def analyse(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Documents or folders.")],
    source: options.From = "",
    target: options.To = "",
    memories: options.Memories = None,
    profile: options.ProfileName = "",
    as_json: options.Json = False,
) -> None:
    """Count words by match band, for a quote. Loads no model."""
    from termwise.api.python.translator import Translator
    from termwise.cli.folders import Folder
    from termwise.documents.totals import BAND_NAMES
    from termwise.formats.source import SourceFile

    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        folder = Folder.read(path, memories or [])
        files += folder.documents
        for file in (*folder.others, *folder.skipped):
            say(f"{file}: not counted")
    with Translator() as translator:
        asked = translator.options(source, target, {"memories": memories or [], "profile": profile})
        distinct = [SourceFile.at(f) for f in {file.resolve(): file for file in files}.values()]
        results = translator.run(translator.service.analyse(asked, distinct))
    counted = [result for result in results if not result.error]
    if as_json:
        for result in counted:
            print_json(result.as_json())
    elif counted:
        rows = [(r.file, [r.segments, r.words, *r.bands.by_name().values()]) for r in counted]
        if len(rows) > 1:
            rows.append(("total", list(map(sum, zip(*(row for _, row in rows), strict=True)))))
        cells = [[name, *map(str, row)] for name, row in rows]
        print_table(["file", "segments", "words", *BAND_NAMES], cells)
    for result in results:
        if result.error:
            say(f"termwise: {result.error}")
        if result.counts_characters:
            say(f"{result.file}: in scripts without spaces, each character counts as a word")
        if result.translated:
            say(f"{result.file}: {result.translated} of the words are translated already")
        if result.locked:
            say(f"{result.file}: {result.locked} locked words are not counted")
    raise typer.Exit(2 if len(counted) < len(results) else 0)
