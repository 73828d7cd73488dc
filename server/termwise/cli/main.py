"""The `termwise` command."""

import gc
import io
import logging
import os
import sys
import threading
from contextlib import suppress
from typing import Annotated

import typer

from termwise.base.errors import TermwiseError, first_line
from termwise.cli import (
    access,
    analyse,
    cache,
    check,
    evaluate,
    exchange,
    memory,
    mine,
    models,
    plugin,
    profiles,
    serve,
    terms,
    translate,
)
from termwise.cli.console import exit_status, say

_EXIT_SECONDS = 3

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(translate.translate)
app.command()(check.check)
app.command()(analyse.analyse)
app.command()(exchange.extract)
app.command()(exchange.merge)
app.command()(exchange.learn)
app.command()(terms.terms)
app.command()(memory.memory)
app.command()(mine.mine)
app.command()(serve.serve)
app.command()(evaluate.evaluate)
app.add_typer(profiles.app, name="profiles")
app.add_typer(cache.app, name="cache")
app.add_typer(models.app, name="models")
app.add_typer(plugin.app, name="plugin")
app.add_typer(access.app, name="access")


@app.callback(invoke_without_command=True)
def termwise(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Translate on this machine, with your termbase."""
    if version:
        from importlib import metadata

        print(metadata.version("termwise"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def collect_garbage_seldom() -> None:
    """By default, Python spends a third of a large document's time on searching live objects."""
    gc.set_threshold(50_000)


def main() -> None:
    collect_garbage_seldom()
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    for stream in (sys.stdout, sys.stderr):  # Windows would pipe them in a code page
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    if sys.stderr.isatty():  # tell a waiting person about the slow steps
        logging.getLogger("termwise").addHandler(logging.StreamHandler())
        logging.getLogger("termwise").setLevel(logging.INFO)
    status = run()
    with suppress(OSError):
        sys.stdout.flush()
    # Python would wait for a download or an import that nobody wants now. Both can be cut short.
    deadline = threading.Timer(_EXIT_SECONDS, os._exit, [status])
    deadline.daemon = True
    deadline.start()
    sys.exit(status)


def run() -> int:
    try:
        return int(app(standalone_mode=False) or 0)
    except typer.TyperException as error:
        say(f"termwise: {error.format_message()}")
        return 2
    except TermwiseError as error:
        say(f"termwise: {error}")
        return exit_status(error)
    except (OSError, ImportError) as error:
        say(f"termwise: {first_line(error)}")
        return 3
    except Exception as error:  # a traceback or a message could quote the text
        if os.environ.get("TERMWISE_DEBUG"):
            raise
        say(f"termwise: internal error ({type(error).__name__}); TERMWISE_DEBUG=1 shows where")
        return 3
