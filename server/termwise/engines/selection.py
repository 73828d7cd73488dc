"""Which model and which engine to use, and starting them."""

import asyncio
import json
import os
import shutil
import subprocess
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from importlib import util
from pathlib import Path

from termwise.base.errors import EngineError, InputError
from termwise.engines.base import Engine
from termwise.engines.models import catalogue, library
from termwise.engines.models.catalogue import Model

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


def _uses_vllm(engine: str) -> bool:
    if engine != "auto":
        return engine == "vllm"
    if not util.find_spec("vllm") or not (lister := shutil.which("nvidia-smi")):
        return False
    return b"GPU" in subprocess.run([lister, "-L"], capture_output=True, check=False).stdout


def _default_model(engine: str) -> Model:
    return catalogue.with_role("gpu" if _uses_vllm(engine) else "cpu")


def _fetch(model: Model, engine: str) -> Path:
    """The model's files in the form that the engine reads."""
    is_gguf = bool(model.file) or (model.local_path is not None and model.local_path.is_file())
    if engine == "vllm" or (_uses_vllm(engine) and not is_gguf):
        return library.safetensors_folder(model)
    if engine == "openvino" or (engine == "auto" and util.find_spec("openvino_genai")):
        return library.openvino_folder(model)
    return library.gguf_file(model)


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
    return model, _fetch(model, engine)


async def select(model_name: str | None, engine: str | None) -> Selection:
    model_name, engine = _or_environment(model_name, engine)
    if engine == "remote" or engine.startswith(("http://", "https://")):
        return await _select_remote(model_name, engine)
    if engine not in ENGINES:
        raise InputError(f"unknown engine {engine}: use {', '.join(ENGINES)} or a URL")
    if engine == "vllm" and not util.find_spec("vllm"):
        raise EngineError('vLLM is not installed: install Termwise with the extra "vllm"')
    model, path, notice = await asyncio.to_thread(_fetch_named_or_default, model_name, engine)
    start = _start_vllm if path.is_dir() else _start_llamacpp
    if path == library.folder(model) / "openvino":
        start = _start_openvino
    return Selection(model, lambda: start(model, path), library.fingerprint(model), notice)


def _fetch_named_or_default(name: str | None, engine: str) -> tuple[Model, Path, str]:
    model = catalogue.find(name) if name else _default_model(engine)
    if name or library.path_on_disk(model) or not library.stand_in_is_remembered():
        try:
            return model, _fetch(model, engine), ""
        except library.DownloadError:
            if name:
                raise
    stand_in = catalogue.with_role("stand-in")
    path = _fetch(stand_in, engine)
    library.remember_stand_in()
    notice = (
        f"{model.name} could not be downloaded, so the weaker {stand_in.name} stands in; "
        "`termwise models pull` tries again"
    )
    return stand_in, path, notice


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
    return Selection(model, start, f"{url} {model.name}", can_continue=probe.can_continue)


async def _start_vllm(_: Model, folder: Path) -> Engine:
    os.environ.setdefault("VLLM_HOST_IP", "127.0.0.1")
    os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")  # stdout is the translation's
    # Of a failed step, vLLM would log the requests.
    os.environ.setdefault("VLLM_LOGGING_LEVEL", "CRITICAL")
    from termwise.engines.vllm import VllmEngine  # noqa: PLC0415

    try:
        settings = dict(json.loads(os.environ.get("TERMWISE_VLLM_ARGS", "{}")))
    except (ValueError, TypeError):
        raise InputError("TERMWISE_VLLM_ARGS is not a JSON object") from None
    return await VllmEngine.start(folder, settings)


async def _start_llamacpp(_: Model, file: Path) -> Engine:
    from termwise.engines.llamacpp import LlamaCppEngine  # noqa: PLC0415

    return await LlamaCppEngine.start(file)


async def _start_openvino(_: Model, folder: Path) -> Engine:
    from termwise.engines.openvino.engine import OpenVinoEngine  # noqa: PLC0415

    return await OpenVinoEngine.start(folder)
