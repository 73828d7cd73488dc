"""termwise access"""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from termwise.cli.console import print_table, say

if TYPE_CHECKING:
    from termwise.store.store import Store

app = typer.Typer(help="Make the certificate and the tokens for serving other machines.")
Name = Annotated[str, typer.Argument(help="Whose token it is.")]
_OWNER = "owner"


def _store() -> "closing[Store]":
    from termwise.store.database import default_home
    from termwise.store.store import Store

    return closing(Store(default_home()))


@app.command()
def setup(
    hosts: Annotated[list[str], typer.Argument(help="The names and addresses that clients use.")],
) -> None:
    """Make a TLS certificate, and a token that opens everything if there is none yet."""
    from termwise.api import certificate
    from termwise.store.database import default_home

    with _store() as store:
        say(f"give clients this certificate: {certificate.create(default_home(), hosts)}")
        if _OWNER not in store.tokens.all():
            say("this token opens everything, and is shown only now:")
            print(store.tokens.create(_OWNER))


@app.command()
def grant(
    name: Name,
    profiles: Annotated[
        list[str] | None,
        typer.Option("--profile", "-p", metavar="NAME", help="Limit it to these profiles."),
    ] = None,
) -> None:
    """Make a token, and print it this once."""
    with _store() as store:
        print(store.tokens.create(name, [store.profile(own).name for own in profiles or []]))


@app.command("list")
def list_tokens() -> None:
    """List the tokens' names and profiles."""
    with _store() as store:
        rows = [(name, ", ".join(own) or "(all)") for name, own in store.tokens.all().items()]
    print_table(("name", "profiles"), rows)


@app.command()
def revoke(name: Name) -> None:
    """Delete a token. A running server refuses it from its next call on."""
    with _store() as store:
        store.tokens.revoke(name)
    say(f"revoked the token {name}")
