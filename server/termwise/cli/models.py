"""termwise models"""

from typing import Annotated

import typer

from termwise.cli import options
from termwise.cli.console import print_json, print_table, say

app = typer.Typer(help="List, download and remove models.")
_INTERNAL = ("local_path", "thresholds")
_MODEL_HELP = "A catalogue name, a hub id, or a file or folder."


@app.callback(invoke_without_command=True)
def default(context: typer.Context, as_json: options.Json = False) -> None:
    if context.invoked_subcommand is None:
        list_models(as_json)


@app.command("list")
def list_models(as_json: options.Json = False) -> None:
    """List the catalogue, and what is on this machine."""
    from termwise.service.service import Service

    rows = []
    for model, path in Service.list_models():
        rows.append((model.name, model.role, model.licence, str(path or "")))
        if as_json:
            fields = {key: value for key, value in vars(model).items() if key not in _INTERNAL}
            print_json(fields | {"path": path and str(path)})
    if not as_json:
        print_table(("name", "role", "licence", "path"), rows)


@app.command()
def pull(
    name: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help=f"{_MODEL_HELP} Else the default.")
    ] = None,
    engine: options.Engine = None,
) -> None:
    """Download a model and convert it, so that later runs need no network."""
    from termwise.service.service import Service

    model, path = Service.pull_model(name, engine)
    say(f"{model.name} is at {path}")


@app.command()
def remove(name: Annotated[str, typer.Argument(metavar="MODEL", help=_MODEL_HELP)]) -> None:
    """Delete what was downloaded or made for a model. Your own files stay."""
    from termwise.service.service import Service

    Service.remove_model(name)
    say(f"removed {name}")
