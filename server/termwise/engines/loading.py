"""Which embedded engine runs a model, in what form, and starting it."""

import json
import logging
import os
import shutil
import subprocess
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import util
from pathlib import Path
from typing import NamedTuple

from termwise.base.errors import EngineError, InputError
from termwise.engines.base import Engine
from termwise.engines.models import library
from termwise.engines.models.catalogue import Model

_log = logging.getLogger("termwise")


class Prepared(NamedTuple):
    path: Path
    """The model in the form that its engine reads."""
    start: Callable[[], Awaitable[Engine]]
    notice: str = ""


def uses_vllm(engine: str) -> bool:
    if engine != "auto":
        return engine == "vllm"
    if not util.find_spec("vllm") or not (lister := shutil.which("nvidia-smi")):
        return False
    return b"GPU" in subprocess.run([lister, "-L"], capture_output=True, check=False).stdout


def prepare(model: Model, engine: str) -> Prepared:
    """Download and convert as needed. A conversion that failed before is tried again."""
    is_gguf = bool(model.file) or (model.local_path is not None and model.local_path.is_file())
    if engine == "vllm" or (uses_vllm(engine) and not is_gguf):
        folder = library.safetensors_folder(model)
        return Prepared(folder, partial(_start_vllm, folder))
    has_openvino, notice = bool(util.find_spec("openvino_genai")), ""
    if engine == "openvino" and not has_openvino:
        raise EngineError("OpenVINO is not available on this machine; use --engine llamacpp")
    if engine != "llamacpp" and has_openvino:
        try:
            folder = library.openvino_folder(model)
        except library.ConversionError as error:
            if engine == "openvino":
                raise
            notice = f"{error}; the slower engine llama.cpp runs it"
        else:
            spare = library.gguf_on_disk(model) if engine != "openvino" else None
            return Prepared(folder, partial(_start_openvino, folder, spare))
    file = library.gguf_file(model)
    return Prepared(file, partial(_start_llamacpp, file), notice)


async def _start_vllm(folder: Path) -> Engine:
    os.environ.setdefault("VLLM_HOST_IP", "127.0.0.1")
    os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")  # stdout is the translation's
    # Of a failed step, vLLM would log the requests.
    os.environ.setdefault("VLLM_LOGGING_LEVEL", "CRITICAL")
    from termwise.engines.vllm import VllmEngine  # noqa: PLC0415

    try:
        settings = dict(json.loads(os.environ.get("TERMWISE_VLLM_ARGS", "{}")))
    except ValueError, TypeError:
        raise InputError("TERMWISE_VLLM_ARGS is not a JSON object") from None
    return await VllmEngine.start(folder, settings)


async def _start_llamacpp(file: Path) -> Engine:
    from termwise.engines.llamacpp import LlamaCppEngine  # noqa: PLC0415

    return await LlamaCppEngine.start(file)


async def _start_openvino(folder: Path, spare: Path | None) -> Engine:
    """`spare` is a file that llama.cpp may run instead."""
    from termwise.engines.openvino.engine import OpenVinoEngine  # noqa: PLC0415

    try:
        return await OpenVinoEngine.start(folder)
    except EngineError as error:
        if not spare:
            raise EngineError(f"{error}; try --engine llamacpp") from None
        _log.warning("%s; the slower engine llama.cpp takes over", error)
    return await _start_llamacpp(spare)
