"""A file to read, under the name that its owner knows it by."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path, PurePath

import webencodings

from termwise.errors import InputError


@dataclass(frozen=True)
class SourceFile:
    path: Path
    name: str

    @staticmethod
    def at(path: Path | str) -> "SourceFile":
        return SourceFile(Path(path), str(path))

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")

    def open(self) -> BufferedReader:
        try:
            return self.path.open("rb")
        except OSError as error:
            raise self.error(str(error.strerror).lower()) from None

    def chunks(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(lambda: stream.read(1 << 20), b"")

    def text(self) -> str:
        with self.open() as stream:
            return self.decode(stream.read())

    def decode(self, data: bytes) -> str:
        """UTF-8, or what a byte order mark says. A code page would be a guess."""
        advice = 'save it as UTF-8 (in Excel: "CSV UTF-8" or .xlsx)'
        try:
            text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise self.error(f"the encoding is not UTF-8 or UTF-16; {advice}", line) from None
        if "\0" in text:
            raise self.error(f"not text, or in an encoding that it does not state; {advice}")
        return text
