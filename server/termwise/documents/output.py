"""Writing a result without ever damaging a file that is there."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from termwise.base.errors import InputError


def suffix_of(source: Path) -> str:
    """The translation of a template is no template, and that of a package is a return package."""
    return {".pot": ".po", ".sdlppx": ".sdlrpx"}.get(source.suffix.lower(), source.suffix)


def default_path(source: Path, language: str, folder: Path | None = None) -> Path:
    """manual.txt becomes manual.de.txt, and job.sdlppx becomes job.sdlrpx."""
    if source.suffix.lower() == ".sdlppx":  # its suffix tells it from the input
        return (folder or source.parent) / f"{source.stem}{suffix_of(source)}"
    return (folder or source.parent) / f"{source.stem}.{language}{suffix_of(source)}"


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
        with partial.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: {str(error.strerror).lower()}") from None
    finally:
        partial.unlink(missing_ok=True)


class Journal:
    """The outputs of an unfinished job. Run again, it may replace those that nobody edited."""

    def __init__(self, home: Path, command: object) -> None:
        self._path = home / "jobs" / hashlib.sha256(repr(command).encode()).hexdigest()
        self._entries = set(self._path.read_text().split() if self._path.exists() else ())

    @staticmethod
    def _entry(path: Path, data: bytes) -> str:
        return hashlib.sha256(os.fsencode(path.resolve()) + data).hexdigest()

    def wrote(self, path: Path) -> bool:
        is_there = bool(self._entries) and path.is_file()
        return is_there and self._entry(path, path.read_bytes()) in self._entries

    def record(self, path: Path, data: bytes) -> None:
        self._path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path.parent.mkdir(mode=0o700, exist_ok=True)
        with self._path.open("a") as stream:
            print(self._entry(path, data), file=stream)

    def end(self) -> None:
        self._path.unlink(missing_ok=True)
