"""What commands print. Results go to standard output, and all else to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from termwise.base.errors import InputError, TermwiseError

if TYPE_CHECKING:
    from termwise.documents.result import Row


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


def print_row(name: str, number: int, row: Row, as_json: bool, is_result: bool = False) -> None:
    """A segment as JSON, or its findings: on standard output if they are the result."""
    if as_json:
        place = {"file": name, "unit": row.label} if name else {}
        print_json(row.translation.as_json() | place)
        return
    place_name = row.label if " " in row.label else f"segment {row.label or number}"
    for finding in row.translation.findings:
        mark = " (warning)" * (finding.severity == "warning")
        line = _printable(f"{name} {place_name}: {finding.id}: {finding.message}{mark}".lstrip())
        print(line, file=sys.stdout if is_result else sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Told what is done and the total. Shows the time left, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, speed_estimate_period=600
    ) as bar:
        task = bar.add_task(escape(_printable(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
