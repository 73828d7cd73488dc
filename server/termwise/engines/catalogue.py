"""Which models Termwise knows, and what a MODEL argument names."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from pathlib import Path

from termwise.errors import NotFoundError

_HUB_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?<!\.gguf)(?::(\w[\w./-]*\.gguf))?")


@dataclass(frozen=True)
class Model:
    name: str
    hub_id: str = ""
    file: str = ""
    """The GGUF file to take from the hub. Without one, safetensors are taken."""
    revision: str = "main"
    licence: str = ""
    languages: tuple[str, ...] = ()
    """Those that its makers claim; empty if unknown."""
    prompt_style: str = "dipmt"
    role: str = ""
    local_path: Path | None = None


@cache
def catalogue() -> list[Model]:
    data = tomllib.loads(resources.files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
    return [
        Model(**entry | {"languages": tuple(data["languages"][entry["languages"]].split())})
        for entry in data["models"]
    ]


def with_role(role: str) -> Model:
    return next(model for model in catalogue() if model.role == role)


def described(name: str) -> Model:
    """A model from elsewhere. One named like a catalogue model shares its prompt and languages."""
    for known in catalogue():
        if re.search(rf"(^|[/:]){re.escape(known.name)}", name.lower()):
            return Model(name, languages=known.languages, prompt_style=known.prompt_style)
    return Model(name)


def find(name: str) -> Model:
    """By catalogue name, local file or folder, or hub id with an optional `:file.gguf`."""
    for model in catalogue():
        if name.lower() in (model.name, model.hub_id.lower()):
            return model
    if (path := Path(name).expanduser()).exists():
        return replace(described(path.resolve().name), local_path=path.resolve())
    if hub := _HUB_ID.fullmatch(name):
        return replace(described(name), hub_id=hub[1], file=hub[2] or "")
    names = ", ".join(model.name for model in catalogue())
    raise NotFoundError(f"model {name}: no such file or folder, and not a hub id or one of {names}")
