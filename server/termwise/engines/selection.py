"""Which model to use: the one that the user names, else the best at hand."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from importlib import util
from pathlib import Path

from termwise.base.errors import EngineError, InputError
from termwise.engines.base import Engine
from termwise.engines.loading import prepare, uses_vllm
from termwise.engines.models import catalogue, library
from termwise.engines.models.catalogue import Model
from termwise.text.languages import Pair, english_name

ENGINES = ("auto", "openvino", "llamacpp", "vllm", "remote")


@dataclass(frozen=True)
class Selection:
    """A model that is ready to be loaded."""

    model: Model
    start: Callable[[], Awaitable[Engine]]
    fingerprint: str
    """Differs whenever the weights do."""
    notice: str = ""
    can_continue: bool = True
    is_named: bool = True
    """The user chose the model, or the server that has it."""
    folder: Path | None = None
    """For notes on these very weights. New weights get a new folder, and remote ones have none."""


def _default_model(engine: str) -> Model:
    return catalogue.with_role("gpu" if uses_vllm(engine) else "cpu")


def _or_environment(model_name: str | None, engine: str | None) -> tuple[str | None, str]:
    return (
        model_name or os.environ.get("TERMWISE_MODEL"),
        engine or os.environ.get("TERMWISE_ENGINE") or "auto",
    )


def pull(model_name: str | None, engine: str | None) -> tuple[Model, Path]:
    """Get the named model or the default, never its stand-in."""
    model_name, engine = _or_environment(model_name, engine)
    model = catalogue.find(model_name) if model_name else _default_model(engine)
    if not model_name:
        library.forget_stand_in()
    prepared = prepare(model, engine)
    if prepared.notice:
        logging.getLogger("termwise").warning("%s", prepared.notice)
    return model, prepared.path


async def select(model_name: str | None, engine: str | None, pair: Pair | None = None) -> Selection:
    """With a `pair`, a model that the user did not name is one that knows it."""
    model_name, engine = _or_environment(model_name, engine)
    if engine == "remote" or engine.startswith(("http://", "https://")):
        return await _select_remote(model_name, engine)
    if engine not in ENGINES:
        raise InputError(f"unknown engine {engine}: use {', '.join(ENGINES)} or a URL")
    if engine == "vllm" and not util.find_spec("vllm"):
        raise EngineError('vLLM is not installed: install Termwise with the extra "vllm"')
    if model_name:
        return await asyncio.to_thread(_selected, catalogue.find(model_name), engine, is_named=True)
    return await asyncio.to_thread(_default_or_stand_in, engine, pair)


def check_languages(selection: Selection, pair: Pair) -> None:
    """Only a model that the user named may try a language that it does not know."""
    if not selection.is_named:
        _require_languages(selection.model, pair)


def _require_languages(model: Model, pair: Pair | None) -> None:
    if not pair or not (unknown := model.unknown_languages(pair)):
        return
    able = [
        other.name
        for other in catalogue.catalogue()
        if other.role not in ("gpu", "test") and not other.unknown_languages(pair)
    ]
    advice = "no model of the catalogue knows this pair"
    if able:
        advice = f"use {' or '.join(able)}, with `termwise models pull MODEL` or --model MODEL"
    raise InputError(
        f"{model.name} does not know {' and '.join(map(english_name, unknown))}: {advice}; "
        f"--model {model.name} uses it anyway"
    )


def _selected(model: Model, engine: str, *notices: str, is_named: bool = False) -> Selection:
    path, start, about_engine = prepare(model, engine)
    fingerprint, folder = library.identify(model, path)
    notice = "; ".join(filter(None, (*notices, about_engine)))
    return Selection(model, start, fingerprint, notice, is_named=is_named, folder=folder)


def _default_or_stand_in(engine: str, pair: Pair | None) -> Selection:
    default, best = _default_model(engine), catalogue.with_role("stand-in")
    _require_languages(default, pair)
    if library.path_on_disk(default) or not library.stand_in_is_remembered():
        try:
            return _selected(default, engine)
        except library.DownloadError:
            pass
    # Whoever has a model that can stand in is not surprised with the download of another.
    spares = (best, *(model for model in catalogue.catalogue() if not model.role))
    at_hand = list(filter(library.path_on_disk, spares)) or [best]
    model = min(at_hand, key=lambda one: bool(pair and one.unknown_languages(pair)))
    _require_languages(model, pair)
    notices = [
        f"{default.name} could not be downloaded, so the weaker {model.name} stands in",
        "`termwise models pull` tries again",
    ]
    if best not in at_hand:
        notices.append(f"`termwise models pull {best.name}` gets a better stand-in")
    selection = _selected(model, engine, *notices)
    library.remember_stand_in()
    return selection


async def _select_remote(name: str | None, engine: str) -> Selection:
    from termwise.engines.remote import connect  # noqa: PLC0415

    url = os.environ.get("TERMWISE_REMOTE_URL") if engine == "remote" else engine
    if not url:
        raise InputError("the remote engine needs an address: --engine URL, or TERMWISE_REMOTE_URL")
    key = os.environ.get("TERMWISE_REMOTE_KEY", "")
    probe = await connect(url, name, key)
    await probe.close()
    model = catalogue.described(probe.model)
    start = partial(connect, url, model.name, key)
    fingerprint = f"{url} {model.name} {probe.version}".strip()
    return Selection(model, start, fingerprint, can_continue=probe.can_continue)
