"""What commands print. Results go to standard output, and all else to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from termwise.errors import InputError, TermwiseError

T = TypeVar("T")


def _printable(text: str) -> str:
    """Text from files must not move the cursor or break the line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def say(message: str) -> None:
    print(_printable(message), file=sys.stderr, flush=True)


def exit_status(error: TermwiseError) -> int:
    return 2 if isinstance(error, InputError) else 3


def print_json(fields: object) -> None:
    print(json.dumps(fields, ensure_ascii=False))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len

    lines = [list(map(_printable, row)) for row in (header, *rows)]
    widths = [min(max(map(cell_len, column)), 44) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (c + " " * (width - cell_len(c)) for c, width in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip())


def with_progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """A bar with the time left, if standard error is a terminal."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    hidden = total < 2 or not sys.stderr.isatty()
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        yield from bar.track(items, total=total, description=escape(_printable(label)))
