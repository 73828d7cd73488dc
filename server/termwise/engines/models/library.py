"""The models on this machine: getting, converting and removing them."""

import hashlib
import logging
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

import platformdirs

from termwise.base.disk import built
from termwise.base.errors import InputError, NotFoundError, first_line
from termwise.engines.models import catalogue
from termwise.engines.models.catalogue import Model

_SAFETENSORS_FILES = ["*.json", "model*.safetensors", "tokenizer.model", "*.jinja"]


class DownloadError(NotFoundError):
    """The hub cannot be reached, or does not have the model."""


class ConversionError(InputError):
    """The model could not be brought into an engine's form."""


def root() -> Path:
    return platformdirs.user_cache_path("termwise", appauthor=False) / "models"


def _files(path: Path) -> list[Path]:
    return sorted(path.iterdir()) if path.is_dir() else [path]


def _state(files: Iterable[Path]) -> str:
    """Changes when a file is written."""
    states = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]


def folder(model: Model) -> Path:
    """Holds all that was downloaded or made for a model."""
    if model.local_path:
        return root() / "local" / _state(_files(model.local_path))
    return root() / quote(model.name, safe="")


def identify(model: Model, path: Path) -> tuple[str, Path]:
    """A hash of the files at `path`, which are read only once, and a folder for notes on them."""
    # The names in OpenVINO's graph differ from one export of the same model to the next.
    files = [file for file in _files(path) if file.is_file() and file.suffix != ".xml"]

    def note_hash(to: Path) -> None:
        whole = hashlib.sha256()
        for file in files:
            with file.open("rb") as stream:
                whole.update(hashlib.file_digest(stream, "sha256").digest())
        (to / "sha256").write_text(whole.hexdigest())

    notes = built(folder(model) / "notes" / _state(files), note_hash)
    return (notes / "sha256").read_text()[:16], notes


def path_on_disk(model: Model) -> Path | None:
    exported = folder(model) / "openvino"
    return model.local_path or (exported if exported.exists() else _source_on_disk(model))


def gguf_on_disk(model: Model) -> Path | None:
    own = _gguf_in(model.local_path) if model.local_path else None
    return own or next(folder(model).glob("gguf/*.gguf"), None)


def _source_on_disk(model: Model) -> Path | None:
    """What the model can be converted from, the least rounded first."""
    weights = folder(model) / "weights"
    return model.local_path or (weights if weights.exists() else gguf_on_disk(model))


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

    def build(to: Path) -> None:
        from termwise.engines.models.convert import convert  # noqa: PLC0415  (slow to import)

        if (source := _source(model)).is_file():
            source.rename(to / source.name)
        else:
            _convert(model, "llama.cpp", convert, source, to / "model-q8_0.gguf")
        shutil.rmtree(folder(model) / "download", ignore_errors=True)

    return gguf_on_disk(model) or next(built(folder(model) / "gguf", build).glob("*.gguf"))


def openvino_folder(model: Model) -> Path:
    """As `gguf_file`. A GGUF file that llama.cpp may be using stays."""

    def build(to: Path) -> None:
        from termwise.engines.openvino.export import export  # noqa: PLC0415  (slow to import)

        _convert(model, "OpenVINO", export, _source(model), to)
        # The first release named its exports after OpenVINO's version.
        for spent in (folder(model) / "download", *folder(model).glob("openvino-*/")):
            shutil.rmtree(spent, ignore_errors=True)

    return built(folder(model) / "openvino", build)


def _source(model: Model) -> Path:
    """A GGUF file, or a folder of safetensors."""
    source = _source_on_disk(model) or _download(model)
    if file := _gguf_in(source):
        return file
    if not (source / "config.json").exists() or not any(source.glob("*.safetensors")):
        raise NotFoundError(
            f"model {model.name} has no safetensors; name a file, as in OWNER/NAME:FILE.gguf"
        )
    return source


def _convert(model: Model, engine: str, convert: Callable[..., None], *paths: Path) -> None:
    logging.getLogger("termwise").info("converting %s for %s, this once", model.name, engine)
    try:
        convert(*paths, _with_progress_bar)
    except Exception as error:  # each library has errors of its own for a damaged file
        cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
        raise ConversionError(f"{model.name} cannot be converted for {engine}: {cause}") from None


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
