"""Writing a result without ever damaging a file that is there."""

import os
from collections.abc import Sequence
from pathlib import Path

from termwise.errors import InputError


def default_path(source: Path, language: str, folder: Path | None = None) -> Path:
    """manual.txt becomes manual.de.txt."""
    return (folder or source.parent) / f"{source.stem}.{language}{source.suffix}"


def check_writable(path: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    """Called before the work, so that none is wasted."""
    if path.exists() and any(path.samefile(source) for source in inputs if source.exists()):
        raise InputError(f"{path}: the output would replace an input")
    if path.exists() and not overwrite:
        raise InputError(f"{path}: exists; add --force to replace it")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: its folder does not exist or cannot be written")


def write(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: {str(error.strerror).lower()}") from None
    finally:
        partial.unlink(missing_ok=True)
