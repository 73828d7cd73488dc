"""termwise access"""

from typing import Annotated

import typer

import termwise
from termwise.cli.console import print_table, say

app = typer.Typer(help="Make the certificate and the tokens for serving other machines.")
Name = Annotated[str, typer.Argument(help="Whose token it is.")]
_OWNER = "owner"


@app.command()
def setup(
    hosts: Annotated[list[str], typer.Argument(help="The names and addresses that clients use.")],
) -> None:
    """Make a TLS certificate, and a token that opens everything if there is none yet."""
    from termwise.api import certificate

    with termwise.Translator() as translator:
        say(f"give clients this certificate: {certificate.create(translator.service.home, hosts)}")
        if _OWNER not in translator.service.tokens.all():
            say("this token opens everything, and is shown only now:")
            print(translator.service.tokens.create(_OWNER))


@app.command()
def grant(
    name: Name,
    profiles: Annotated[
        list[str] | None,
        typer.Option("--profile", "-p", metavar="NAME", help="Limit it to these profiles."),
    ] = None,
) -> None:
    """Make a token, and print it this once."""
    with termwise.Translator() as translator:
        print(
            translator.service.tokens.create(
                name, [translator.profile(own).name for own in profiles or []]
            )
        )


@app.command("list")
def list_tokens() -> None:
    """List the tokens' names and profiles."""
    with termwise.Translator() as translator:
        rows = [
            (name, ", ".join(own) or "(all)")
            for name, own in translator.service.tokens.all().items()
        ]
    print_table(("name", "profiles"), rows)


@app.command()
def revoke(name: Name) -> None:
    """Delete a token. A running server refuses it from its next call on."""
    with termwise.Translator() as translator:
        translator.service.tokens.revoke(name)
    say(f"revoked the token {name}")
