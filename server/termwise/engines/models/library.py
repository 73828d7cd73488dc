"""The models on this machine: getting, converting and removing them."""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

import platformdirs

from termwise.base.disk import built
from termwise.base.errors import InputError, NotFoundError
from termwise.engines.models import catalogue
from termwise.engines.models.catalogue import Model

_SAFETENSORS_FILES = ["*.json", "model*.safetensors", "tokenizer.model", "*.jinja"]


class DownloadError(NotFoundError):
    """The hub cannot be reached, or does not have the model."""


def root() -> Path:
    return platformdirs.user_cache_path("termwise", appauthor=False) / "models"


def fingerprint(model: Model) -> str:
    """Changes when the weights do."""
    if model.local_path is None:
        return f"{model.hub_id}:{model.file}@{model.revision}"
    path = model.local_path
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    states = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]


def folder(model: Model) -> Path:
    """Holds all that was downloaded or made for a model."""
    if model.local_path:
        return root() / "local" / fingerprint(model)
    return root() / quote(model.name, safe="")


def path_on_disk(model: Model) -> Path | None:
    exported = folder(model) / "openvino"
    return model.local_path or (exported if exported.exists() else _source_on_disk(model))


def _source_on_disk(model: Model) -> Path | None:
    """What the model can be converted from, the least rounded first."""
    weights = folder(model) / "weights"
    gguf = next(folder(model).glob("gguf/*.gguf"), None)
    return model.local_path or (weights if weights.exists() else gguf)


def listed() -> list[Model]:
    """The catalogue, then whatever else was pulled from the hub."""
    pulled = (unquote(path.name) for path in sorted(root().glob("*%2F*")))
    return [*catalogue.catalogue(), *filter(path_on_disk, map(catalogue.find, pulled))]


def remove(model: Model) -> None:
    """A local model's own files stay; what was made of them goes."""
    if not folder(model).exists():
        raise NotFoundError(f"model {model.name} is not on this machine")
    shutil.rmtree(folder(model))


def safetensors_folder(model: Model) -> Path:
    if model.file or (model.local_path and model.local_path.is_file()):
        raise InputError(f"model {model.name}: the vllm engine needs safetensors, not GGUF")

    def build(to: Path) -> None:
        for path in _download(model).iterdir():
            path.rename(to / path.name)

    return model.local_path or built(folder(model) / "weights", build)


def gguf_file(model: Model) -> Path:
    """Download and convert as needed. A download resumes; a conversion starts again."""
    if model.local_path and (own := _gguf_in(model.local_path)):
        return own

    def build(to: Path) -> None:
        source = _source_on_disk(model) or _download(model)
        if downloaded := _gguf_in(source):
            downloaded.rename(to / downloaded.name)
            return
        if not (source / "config.json").exists() or not any(source.glob("*.safetensors")):
            raise NotFoundError(
                f"model {model.name} has no safetensors; name a file, as in OWNER/NAME:FILE.gguf"
            )
        from termwise.engines.models.convert import convert  # noqa: PLC0415  (slow to import)

        convert(source, to / "model-q8_0.gguf", _with_progress_bar)

    made = built(folder(model) / "gguf", build)
    shutil.rmtree(folder(model) / "download", ignore_errors=True)
    return next(made.glob("*.gguf"))


def openvino_folder(model: Model) -> Path:
    """Download and convert as needed. Only the converted model is kept."""

    def build(to: Path) -> None:
        from termwise.engines.openvino.export import export  # noqa: PLC0415  (slow to import)

        source = _source_on_disk(model) or _download(model)
        export(_gguf_in(source) or source, to, _with_progress_bar)

    made = built(folder(model) / "openvino", build)
    shutil.rmtree(folder(model) / "download", ignore_errors=True)
    return made


def _gguf_in(path: Path) -> Path | None:
    found = path if path.is_file() else min(path.rglob("*.gguf"), default=None)
    if found:
        with found.open("rb") as stream:
            if stream.read(4) != b"GGUF":
                raise InputError(f"{found}: not a GGUF model file")
    return found


def _with_progress_bar(names: list[str]) -> Iterable[str]:
    from tqdm import tqdm  # noqa: PLC0415

    return tqdm(names, desc="Converting to 8 bits", unit="tensor", disable=None)


def _download(model: Model) -> Path:
    import huggingface_hub as hub  # noqa: PLC0415  (slow to import)

    destination = folder(model) / "download"
    wanted = [model.file] if model.file else _SAFETENSORS_FILES
    try:
        # Offline, the download would pass off a half-filled folder as the model.
        hub.model_info(model.hub_id, revision=model.revision, timeout=20)
        hub.snapshot_download(
            model.hub_id, revision=model.revision, allow_patterns=wanted, local_dir=destination
        )
    except Exception as error:  # its own errors and those of whichever HTTP library it uses
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise DownloadError(f"model {model.hub_id} cannot be downloaded ({cause})") from None
    return destination


def bytes_in_download() -> int:
    with suppress(FileNotFoundError):  # the download has just ended
        return sum(path.stat().st_size for path in root().glob("*/download/**/*"))
    return 0


def stand_in_is_remembered() -> bool:
    return (root() / "stand-in").exists()


def remember_stand_in() -> None:
    (root() / "stand-in").touch()


def forget_stand_in() -> None:
    (root() / "stand-in").unlink(missing_ok=True)
