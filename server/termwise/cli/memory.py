"""termwise memory"""

from pathlib import Path
from typing import Annotated

import typer

from termwise.cli import options
from termwise.cli.console import print_json, print_table, say

_SHOWN = 30
_MATCHES = 10
_LEAST_SCORE = 40


def memory(
    file: Annotated[Path, typer.Argument(help="A TMX or .sdltm file.")],
    source: options.From,
    target: options.To,
    match: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only the units most like this text.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show or search a translation memory."""
    from collections.abc import Iterable
    from itertools import islice

    from termwise.api.python.translator import Translator
    from termwise.store.units import Unit
    from termwise.text import tagged

    with Translator() as translator:
        service, asked = translator.service, translator.options(source, target, {"memories": file})
        found: Iterable[tuple[dict[str, float], Unit]]
        if match is None:
            units = islice(translator.run(service.read_units(asked)), None if as_json else _SHOWN)
            found = (({}, unit) for unit in units)
        else:
            best = translator.run(service.search_memory(asked, match, _MATCHES))
            found = (
                ({"score": round(m.score, 1)}, m.unit) for m in best if m.score >= _LEAST_SCORE
            )
        rows = (
            {
                **score,
                "source": tagged.parse(unit.source).text,
                "target": tagged.parse(unit.target).text,
                "origin": "machine" if unit.is_machine else "person",
                "author": unit.author,
                "date": unit.date,
            }
            for score, unit in found
        )
        if as_json:
            for row in rows:
                print_json(row)
        else:
            header = ["score"] * (match is not None) + [
                "source",
                "target",
                "origin",
                "author",
                "date",
            ]
            print_table(header, [list(map(str, row.values())) for row in rows])
        (info,) = translator.run(service.describe_files(asked))
        for sentence in info.reading:
            say(sentence)
        say(f"{info.units} units, {info.machine} of them unconfirmed; {info.skipped} skipped")
