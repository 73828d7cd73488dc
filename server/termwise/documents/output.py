"""Writing a result without ever damaging a file that is there."""

import hashlib
import os
import secrets
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from termwise.base.errors import InputError
from termwise.formats.registry import SUFFIXES
from termwise.formats.source import SourceFile

_SPELLINGS = (".html .htm .xhtml", ".md .markdown", ".xlf .xliff", ".yml .yaml")
_OTHER_FORMATS = ".tmx .tbx .csv .tsv .xml .json .epub .zip .png .jpg .jpeg .svg"


def suffix_of(source: Path) -> str:
    """The translation of a template is no template, and that of a package is a return package."""
    return {".pot": ".po", ".sdlppx": ".sdlrpx"}.get(source.suffix.lower(), source.suffix)


def default_path(source: Path, language: str, folder: Path | None = None) -> Path:
    """manual.txt becomes manual.de.txt, and job.sdlppx becomes job.sdlrpx."""
    if source.suffix.lower() == ".sdlppx":  # its suffix tells it from the input
        return (folder or source.parent) / f"{source.stem}{suffix_of(source)}"
    return path_in(language, source, folder)


def path_in(language: str, source: Path, folder: Path | None = None) -> Path:
    return (folder or source.parent) / f"{source.stem}.{language}{suffix_of(source)}"


def names_a_format(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in (*SUFFIXES, *_OTHER_FORMATS.split()) or bool(SourceFile.at(path).way_out)


def check_suffix(path: Path, source: Path) -> None:
    """A translation has the format of its source, so its name must not promise another."""
    own, asked = suffix_of(source).lower(), path.suffix.lower()
    is_same = own == asked or any({own, asked} <= {*names.split()} for names in _SPELLINGS)
    if names_a_format(path) and not is_same:
        raise InputError(f"{path}: the result is a {own} file; Termwise cannot write it as {asked}")


def destination(source: Path, language: str, out: Path | None) -> Path:
    """`out` is what the user named: a file, a folder or nothing."""
    if out is None or os.path.isdir(out):  # noqa: PTH112  (Path's fails on a name that is too long)
        return default_path(source, language, out)
    check_suffix(out, source)
    return out


def _failure(path: Path, error: OSError) -> InputError:
    return SourceFile.at(path).failure(error)


def check_writable(path: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    """Called before the work, so that none is wasted."""
    try:
        path.stat()
    except FileNotFoundError, NotADirectoryError:
        pass
    except OSError as error:
        raise _failure(path, error) from None
    else:
        if any(path.samefile(source) for source in inputs if source.exists()):
            raise InputError(f"{path}: the output would replace an input")
        if not overwrite:
            raise InputError(f"{path}: exists; add --force to replace it")
        if os.name == "nt" and path.is_file():
            try:
                path.open("r+b").close()
            except OSError as error:
                raise _failure(path, error) from None
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: its folder does not exist or cannot be written")


def write(path: Path, data: bytes) -> None:
    _write(path, [data], 0o666)


def copy(source: Path, path: Path) -> None:
    _write(path, SourceFile.at(source).chunks(), source.stat().st_mode & 0o777)


def _write(path: Path, chunks: Iterable[bytes], mode: int) -> None:
    """`mode` is a new file's. One that is replaced is never open to more people than it was."""
    partial = path.with_name(f".termwise-{secrets.token_hex(6)}.partial")
    try:
        old = path.stat() if path.exists() else None

        def opener(name: str, flags: int) -> int:
            return os.open(name, flags, 0o600 if old else mode)

        with open(partial, "xb", opener=opener) as stream:
            stream.writelines(chunks)
            stream.flush()
            os.fsync(stream.fileno())
        if old:
            _take_permissions(partial, old)
        partial.replace(path)
    except OSError as error:
        raise _failure(path, error) from None
    finally:
        partial.unlink(missing_ok=True)


def _take_permissions(path: Path, old: os.stat_result) -> None:
    mode = old.st_mode & 0o777
    if path.stat().st_gid != old.st_gid:
        try:
            os.chown(path, -1, old.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG
    path.chmod(mode)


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
        with suppress(OSError):  # on a full disk, a second run only needs --force
            self._path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            with self._path.open("a") as stream:
                print(self._entry(path, data), file=stream)

    def end(self) -> None:
        self._path.unlink(missing_ok=True)
