"""termwise plugin"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli.console import say

app = typer.Typer(help="Install Termwise into a CAT tool.")

_JAR = Path(__file__).parent.parent / "termwise-omegat.jar"


def omegat_folder(platform: str = sys.platform) -> Path:
    if platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home()) / "OmegaT"
    if platform == "darwin":
        return Path.home() / "Library" / "Preferences" / "OmegaT"
    return Path.home() / ".omegat"


@app.command()
def install(
    tool: Annotated[str, typer.Argument(metavar="omegat", help="The CAT tool.")],
    config_dir: Annotated[
        Path | None, typer.Option(help="OmegaT's configuration folder, if it is not the usual.")
    ] = None,
    jar: Annotated[Path | None, typer.Option(help="A jar that you built or downloaded.")] = None,
) -> None:
    """Put the plugin where the tool looks for it, in place of an older one."""
    from termwise.documents import output
    from termwise.formats.source import SourceFile

    if tool.lower() != "omegat":
        raise InputError(
            f"there is no plugin to install for {tool}; docs/ has a page for each tool"
        )
    data, folder = SourceFile.at(jar or _JAR).data(), (config_dir or omegat_folder()) / "plugins"
    folder.mkdir(parents=True, exist_ok=True)
    output.write(folder / _JAR.name, data)
    say(f"installed {folder / _JAR.name}; restart OmegaT, and keep `termwise serve` running")
