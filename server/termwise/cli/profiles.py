"""termwise profiles"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from termwise.cli import options
from termwise.cli.console import print_json, print_table, say

if TYPE_CHECKING:
    from termwise.service.requests import FileInfo
    from termwise.store.profile import Profile

app = typer.Typer(help="Keep each customer's files and settings under a name.")
Name = Annotated[str, typer.Argument(help="The profile's name.")]


class Setting(StrEnum):
    FORMALITY = "formality"
    STYLE = "style"
    IGNORE = "ignore"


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


def _row(profile: Profile) -> list[str]:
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
    ignore: options.Ignore = None,
    meaning: Annotated[
        bool | None, typer.Option("--meaning/--no-meaning", help="Also check the meaning.")
    ] = None,
    remove_files: Annotated[
        list[str] | None,
        typer.Option("--remove-file", metavar="NAME", help="Take a file out of the profile."),
    ] = None,
    clear: Annotated[
        list[Setting] | None, typer.Option(help="Set this back to its default.")
    ] = None,
    server: options.Server = None,
) -> None:
    """Create a profile, or change what is named. It keeps copies of the files as they are now."""
    given: dict[str, Any] = {"formality": formality, "style": style, "ignore": ignore or ()}
    settings = {key: value for key, value in given.items() if value or key in (clear or ())}
    settings |= options.files(termbases, dictionaries, memories)
    if meaning is not None:
        settings["meaning"] = meaning
    named = {path.name for own in (termbases, dictionaries, memories) for path in own or ()}
    with options.frontend(server) as frontend:
        removed = [Path(file).name for file in remove_files or ()]
        saved = frontend.save_profile(name, source, target, remove_files=removed, **settings)
        has_languages = saved.source_language and saved.target_language
        for info in frontend.describe_files(profile=name) if has_languages else ():
            if info.error or info.name in named or source or target:
                _tell(info)
    if named and not has_languages:
        say("the files are not read yet: add --from and --to to see how they are read")
    files = ", ".join(file.name for file in saved.files.all())
    say(f"saved the profile {name}" + (f", with {files}" if files else ""))


def _tell(info: FileInfo) -> None:
    is_memory = info.role in ("memories", "drafts")
    count, noun = (info.units, "unit") if is_memory else (info.pairs, "pair")
    say(info.error or f"{info.name}: {count} {noun}{'s' * (count != 1)}")
    for sentence in info.reading:
        say(f"  {sentence}")


@app.command()
def edits(
    name: Name,
    source: options.From = "",
    target: options.To = "",
    as_json: options.Json = False,
    server: options.Server = None,
) -> None:
    """List your changes to a profile's terms, the newest first."""
    from dataclasses import asdict

    with options.frontend(server) as frontend:
        found = frontend.edits(source, target, profile=name)
    if as_json:
        for id_, kind, pair in found:
            print_json({"id": id_, "kind": kind, **asdict(pair)})
    else:
        rows = [
            (str(id_), kind, p.source or "(anywhere)", p.target, p.status) for id_, kind, p in found
        ]
        print_table(("number", "edit", "source", "target", "status"), rows)


@app.command()
def undo(
    name: Name,
    numbers: Annotated[list[int], typer.Argument(min=1, max=2**31, help="From `profiles edits`.")],
    source: options.From = "",
    target: options.To = "",
    server: options.Server = None,
) -> None:
    """Take changes to a profile's terms back, so that its files decide again."""
    with options.frontend(server) as frontend:
        frontend.undo_edits(numbers, source, target, profile=name)
    say(f"undone: {', '.join(map(str, numbers))}")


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
