"""Zip files: documents and CAT tools' packages. No member is ever unpacked by its name."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from types import MappingProxyType

import regex

from termwise.formats.source import LARGEST_WHOLE_FILE, SourceFile
from termwise.formats.xml_file import XmlFile
from termwise.formats.xmlstream import Element

_COMPOUND_FILE = bytes.fromhex("d0cf11e0")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_MOST_MEMBERS = 50_000
# Parsed, XML takes many times its size.
_MOST_XML = 400 << 20
_XML = (".xml", "xliff", ".sdlproj")


class Package:
    def __init__(self, file: SourceFile) -> None:
        self._file, data = file, file.data()
        if data.startswith(_COMPOUND_FILE):
            raise file.error("encrypted, or in the format of Office 97; save a copy as "
                             f"{file.suffix} without a password")  # fmt: skip
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise self.damaged() from None
        self._members = self._zip.infolist()
        self._parsed: dict[str, XmlFile] = {}
        self._check_members()

    def damaged(self) -> Exception:
        advice = "open it in its own program and save it again"
        return self._file.error(f"damaged, or not a {self._file.suffix} file; {advice}")

    def _check_members(self) -> None:
        """zipfile never unpacks more than a member declares."""
        if any(member.flag_bits & 1 for member in self._members):
            raise self._file.error("encrypted; save a copy without a password")
        if any(m.compress_type > zipfile.ZIP_DEFLATED for m in self._members):
            raise self.damaged()
        xml = sum(m.file_size for m in self._members if m.filename.lower().endswith(_XML))
        unpacked = sum(member.file_size for member in self._members)
        if unpacked > LARGEST_WHOLE_FILE or xml > _MOST_XML or len(self._members) > _MOST_MEMBERS:
            raise self._file.error(
                f"unpacked, it is past the limit of {LARGEST_WHOLE_FILE >> 20} MiB, "
                f"{_MOST_XML >> 20} MiB of XML or {_MOST_MEMBERS:,} parts; split it"
            )

    def read(self, member: str) -> bytes:
        try:
            return self._zip.read(member)
        except _DAMAGE:
            raise self.damaged() from None

    def names(self, pattern: str) -> list[str]:
        """slide2 before slide10."""
        found = (name for name in self._zip.namelist() if regex.fullmatch(pattern, name, regex.I))
        return sorted(found, key=lambda name: regex.sub(r"\d+", lambda n: n[0].zfill(9), name))

    def named(self, name: str) -> SourceFile:
        """The member as messages call it."""
        return SourceFile(self._file.path, f"{self._file.name} ({name})")

    def member(self, name: str) -> SourceFile:
        """As a file of its own, with its own suffix."""
        return SourceFile.of(self.read(name), f"{self._file.name}: {name}")

    def part(self, name: str) -> Element:
        if name not in self._parsed:
            self._parsed[name] = XmlFile(self.named(name), self.read(name))
        return self._parsed[name].root

    def parts(self, pattern: str) -> list[Element]:
        return list(map(self.part, self.names(pattern)))

    def written(self, name: str) -> bytes:
        """The member as it is now."""
        return self._parsed[name].data() if name in self._parsed else self.read(name)

    def data(self, changed: Mapping[str, bytes | None] = MappingProxyType({})) -> bytes:
        """`changed` has members that are written already, and None for those to leave out."""
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as new:
            for name, member in {member.filename: member for member in self._members}.items():
                if (data := changed[name] if name in changed else self.written(name)) is not None:
                    entry = zipfile.ZipInfo(name, member.date_time)
                    new.writestr(entry, data, member.compress_type, compresslevel=3)
        return written.getvalue()
