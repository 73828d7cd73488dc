"""termwise cache"""

import typer

from termwise.cli import options
from termwise.cli.console import say

app = typer.Typer(help="Erase what Termwise keeps outside the profiles.")


@app.command()
def clear(server: options.Server = None) -> None:
    """Erase the answers and the files that belong to no profile. Stored jobs stay."""
    with options.frontend(server) as frontend:
        frontend.clear_cache()
    say("erased the answers and the files that belong to no profile")
