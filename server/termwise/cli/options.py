"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from termwise.api.python.frontend import Frontend
    from termwise.api.python.settings import Settings

From = Annotated[str, Option("--from", metavar="LANG", help="Source language, such as en.")]
To = Annotated[str, Option("--to", metavar="LANG", help="Target language, such as de or pt-BR.")]
Termbases = Annotated[
    list[Path] | None,
    Option(
        "--termbase",
        "-t",
        metavar="FILE",
        help="Terms to enforce: TBX, TMX, MultiTerm, CSV, TSV or xlsx. The first named wins.",
    ),
]
Dictionaries = Annotated[
    list[Path] | None,
    Option("--dictionary", "-d", metavar="FILE", help="A general dictionary: hints, not enforced."),
]
Memories = Annotated[
    list[Path] | None,
    Option("--memory", "-m", metavar="FILE", help="A translation memory: TMX or .sdltm."),
]
ProfileName = Annotated[
    str, Option("--profile", "-p", metavar="NAME", help="A saved profile's files and settings.")
]
Formality = Annotated[str, Option(metavar="formal|informal", help="How to address the reader.")]
Style = Annotated[str, Option(metavar="TEXT", help="An instruction to the model on style.")]
Model = Annotated[
    str | None,
    Option("--model", metavar="MODEL", help="A catalogue name, a hub id, or a file or folder."),
]
Engine = Annotated[
    str | None,
    Option(
        "--engine",
        metavar="ENGINE",
        help="auto, openvino, llamacpp, vllm, or the URL of an OpenAI-compatible server.",
    ),
]
Server = Annotated[
    str | None, Option(metavar="HOST:PORT", help="Use a running `termwise serve` and its model.")
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Aligner = Annotated[
    str, Option(metavar="NAME", help='For mining: statistical, or mbert (extra "encoders").')
]
Force = Annotated[bool, Option("--force", help="Replace an output that exists.")]
Report = Annotated[
    Path | None,
    Option("--report", metavar="FILE", help="Write the findings as .html, .xlsx or .csv."),
]
Ignore = Annotated[
    list[str] | None, Option("--ignore", metavar="ID", help="Switch a check off, such as numbers.")
]
Meaning = Annotated[
    bool, Option("--meaning", help="Also have the model judge each segment's meaning.")
]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write cached answers.")]


def files(
    termbases: list[Path] | None,
    dictionaries: list[Path] | None = None,
    memories: list[Path] | None = None,
) -> Settings:
    return {
        "termbases": termbases or [],
        "dictionaries": dictionaries or [],
        "memories": memories or [],
    }


def frontend(server: str | None, model: str | None = None, engine: str | None = None) -> Frontend:
    import termwise

    if server and (model or engine):
        raise termwise.InputError("--model and --engine are the server's to choose")
    return termwise.Client(server) if server else termwise.Translator(model, engine)
