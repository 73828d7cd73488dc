"""termwise plugin"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from termwise.base.errors import InputError
from termwise.cli.console import say

app = typer.Typer(help="Install Termwise into a CAT tool.")

_JAR = "termwise-omegat.jar"
_PACKAGE = Path(__file__).parent.parent
# In a released wheel, and in a checkout in which Maven has run.
_JAR_PLACES = (_PACKAGE / _JAR, _PACKAGE.parent.parent / "plugins" / "omegat" / "target" / _JAR)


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
    if not (jar := jar or next(filter(Path.exists, _JAR_PLACES), None)):
        raise InputError(
            "this Termwise was built without the jar: install a released wheel, or run "
            f"`mvn -f plugins/omegat package` and add --jar plugins/omegat/target/{_JAR}"
        )
    data, folder = SourceFile.at(jar).data(), (config_dir or omegat_folder()) / "plugins"
    folder.mkdir(parents=True, exist_ok=True)
    output.write(folder / _JAR, data)
    say(f"installed {folder / _JAR}; restart OmegaT, and keep `termwise serve` running")
