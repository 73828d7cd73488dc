"""Which models Termwise knows, and what a MODEL argument names."""

import re
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from termwise.base.errors import NotFoundError
from termwise.text.languages import Pair, primary

_SHARED = ("languages", "prompt_style", "thresholds")
_HUB_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?<!\.gguf)(?::(\w[\w./-]*\.gguf))?")


@dataclass(frozen=True)
class Thresholds:
    """The log-probabilities at which repair trusts a model."""

    convincing: float
    """A place for a term with this merit ends the search for one."""
    least_merit: float
    least_merit_if_short: float
    """A short draft has fewer wrong places."""
    fits_its_determiner: float
    fits_what_follows: float
    """Of the draft's next words after a new term. Below it, the term broke the sentence."""
    unknown: float
    """Assumed where the engine cannot score."""
    plausible_if_described: float
    """A termbase's word may be meant in another sense, so the model must find it plausible."""
    plausible_phrase: float
    plausible_word: float
    plausible_among_rivals: float


@cache
def _entries() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("catalogue.toml").read_text("utf-8"))


def _stand_ins_thresholds() -> Thresholds:
    entry = next(entry for entry in _entries()["models"] if entry.get("role") == "stand-in")
    return Thresholds(**entry["thresholds"])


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
    thresholds: Thresholds = field(default_factory=_stand_ins_thresholds)
    """The stand-in's, unless some were calibrated for it."""
    local_path: Path | None = None

    def unknown_languages(self, pair: Pair) -> list[str]:
        """Those of the pair that its makers leave out, if they claim any."""
        return [tag for tag in pair if self.languages and primary(tag) not in self.languages]


@cache
def catalogue() -> list[Model]:
    def model(languages: str, thresholds: dict[str, float] | None = None, **rest: Any) -> Model:
        tags = _entries()["languages"].get(languages, languages)
        known = Model(languages=tuple(tags.split()), **rest)
        return replace(known, thresholds=Thresholds(**thresholds)) if thresholds else known

    return [model(**entry) for entry in _entries()["models"]]


def with_role(role: str) -> Model:
    return next(model for model in catalogue() if model.role == role)


def described(name: str) -> Model:
    """A model from elsewhere. One named like a catalogue model shares its settings."""
    for known in catalogue():
        if re.search(rf"(^|[/:]){re.escape(known.name)}", name.lower()):
            return Model(name, **{key: getattr(known, key) for key in _SHARED})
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
