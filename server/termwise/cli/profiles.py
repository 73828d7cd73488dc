"""termwise profiles"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from termwise.cli import options
from termwise.cli.console import print_json, print_table, say

if TYPE_CHECKING:
    from termwise.store.profile import Profile

app = typer.Typer(help="Keep each customer's files and settings under a name.")
Name = Annotated[str, typer.Argument(help="The profile's name.")]


@app.callback(invoke_without_command=True)
def default(
    context: typer.Context, as_json: options.Json = False, server: options.Server = None
) -> None:
    if context.invoked_subcommand is None:
        list_profiles(as_json, server)


@app.command("list")
def list_profiles(as_json: options.Json = False, server: options.Server = None) -> None:
    """List the profiles."""
    from dataclasses import asdict

    with options.frontend(server) as frontend:
        profiles = frontend.profiles()
    if as_json:
        for profile in profiles:
            print_json(asdict(profile))
    else:
        print_table(("name", "from", "to", "files"), list(map(_row, profiles)))


def _row(profile: "Profile") -> list[str]:
    names = (file.name for file in profile.files.all())
    return [profile.name, profile.source_language, profile.target_language, ", ".join(names)]


@app.command()
def save(
    name: Name,
    source: options.From = "",
    target: options.To = "",
    termbases: options.Termbases = None,
    dictionaries: options.Dictionaries = None,
    memories: options.Memories = None,
    formality: options.Formality = "",
    style: options.Style = "",
    server: options.Server = None,
) -> None:
    """Create or replace a profile. It keeps copies of the files as they are now."""
    with options.frontend(server) as frontend:
        frontend.save_profile(
            name,
            source,
            target,
            termbases=termbases or [],
            dictionaries=dictionaries or [],
            memories=memories or [],
            formality=formality,
            style=style,
        )
    say(f"saved the profile {name}")


@app.command()
def export(
    name: Name,
    out: Annotated[Path, typer.Option("--output", "-o", help="The TMX file to write.")],
    source: options.From = "",
    target: options.To = "",
    force: options.Force = False,
    server: options.Server = None,
) -> None:
    """Write the segments confirmed into a profile as TMX."""
    from termwise.documents import output

    output.check_writable(out, [], force)
    with options.frontend(server) as frontend:
        output.write(out, frontend.export_memory(source, target, profile=name))


@app.command()
def remove(name: Name, server: options.Server = None) -> None:
    """Delete a profile, with its files, confirmed segments and cached translations."""
    with options.frontend(server) as frontend:
        frontend.delete_profile(name)
    say(f"removed the profile {name}")
