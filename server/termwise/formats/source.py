"""A file to read, under the name that its owner knows it by."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader, BytesIO
from pathlib import Path, PurePath

import webencodings

from termwise.base.errors import InputError

LARGEST_WHOLE_FILE = 1 << 30
_WAYS_OUT = {
    ".doc .rtf .pages": "open it in its word processor and save it as .docx",
    ".ppt .key": "open it in its program and save it as .pptx",
    ".xls .ods .numbers": "open it in its program and save it as .xlsx",
    ".indd": "open it in InDesign and export it as IDML",
    ".pdf": "ask for the original document, or open the PDF in Word and save it as .docx",
}
_LOCKED = "it is open in another program, or is protected; close it there, and try again"
_ALSO_FOR_TERMS = (".xls", ".ods")


@dataclass(frozen=True)
class SourceFile:
    path: Path
    name: str
    content: bytes | None = None
    """Of a file that is not on the disk."""
    sha256: str = ""
    """What a file outside the store held when it was named."""

    @staticmethod
    def of(content: bytes, name: str) -> SourceFile:
        return SourceFile(Path(), name, content)

    @staticmethod
    def at(path: Path | str) -> SourceFile:
        return SourceFile(Path(path), str(path))

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")

    @property
    def way_out(self) -> str:
        """For a format that translators meet and Termwise does not read."""
        return next((way for own, way in _WAYS_OUT.items() if self.suffix in own.split()), "")

    def unknown_format(self, role: str, known: str) -> InputError:
        if self.content is None:
            self.open().close()  # that it is missing matters more
        if self.way_out and (role == "document" or self.suffix in _ALSO_FOR_TERMS):
            return self.error(f"{self.suffix} files are not supported; {self.way_out}")
        return self.error(f"unknown {role} format; use {known}")

    def open(self) -> BufferedReader:
        if self.content is not None:
            return BufferedReader(BytesIO(self.content))
        try:
            return self.path.open("rb")
        except OSError as error:
            raise self.failure(error) from None

    def failure(self, error: OSError) -> InputError:
        """Windows denies access alike to a folder, and to a file that Word has open."""
        if os.name == "nt" and isinstance(error, PermissionError) and self.path.exists():
            is_folder = self.path.is_dir()
            return self.error("is a directory" if is_folder else _LOCKED)
        return self.error(str(error.strerror).lower())

    def check_is_unchanged(self) -> None:
        """After reading it, and before the result is kept under its hash."""
        with self.open() as stream:
            if self.sha256 and hashlib.file_digest(stream, "sha256").hexdigest() != self.sha256:
                raise self.error("it was saved while Termwise read it; try again")

    def chunks(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(lambda: stream.read(1 << 20), b"")

    def text(self) -> str:
        return self.decode(self.data())

    def data(self) -> bytes:
        """For the formats that are read whole."""
        if self.content is not None:
            return self.content
        with self.open() as stream:
            self.check_size(os.fstat(stream.fileno()).st_size)
            return stream.read()

    def check_size(self, size: int) -> None:
        if size > LARGEST_WHOLE_FILE:
            raise self.error(f"larger than the limit of {LARGEST_WHOLE_FILE >> 20} MiB; split it")

    def decode(self, data: bytes, stated: str = "utf-8") -> str:
        """What a byte order mark or the format says, else UTF-8. A code page would be a guess."""
        advice = 'save it as UTF-8 (in Excel: "CSV UTF-8" or .xlsx)'
        try:
            text: str = webencodings.decode(data, stated, errors="strict")[0]
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise self.error(f"the encoding is not UTF-8 or UTF-16; {advice}", line) from None
        if "\0" in text:
            raise self.error(f"not text, or in an encoding that it does not state; {advice}")
        return text
