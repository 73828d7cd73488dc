"""XML read one entry at a time, in constant memory, with nothing fetched."""

import io
import re
import sys
from collections.abc import Iterator

from lxml import etree

from termwise.base.errors import InputError, first_line
from termwise.formats.source import SourceFile

type Element = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

STRAY = "\ufdd0"
"""Stands for a character that XML cannot hold. Unicode reserves it for such inner uses."""
_STRAY_REFERENCE = f"&#{ord(STRAY)};"
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\ud800-\udfff]")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,8}));")
_UNFINISHED = re.compile(r"&#?\w{0,9}\Z")
_CONTROLS = "".join(map(chr, range(32)))
_WIDE = {
    b"\xff\xfe": "utf-16-le",
    b"<\0": "utf-16-le",
    b"\xfe\xff": "utf-16-be",
    b"\0<": "utf-16-be",
}


class _Mended:
    """A stream with `STRAY` for each character that would stop the parser."""

    def __init__(self, stream: io.BufferedReader) -> None:
        # Latin-1 passes every byte through, so the parser still decodes the file as it states.
        self._codec = _WIDE.get(stream.peek(2)[:2], "latin-1")
        self._text = io.TextIOWrapper(stream, self._codec, "surrogatepass", newline="")
        self._held = ""

    def read(self, size: int) -> bytes:
        """Controls at the very end are padding, and are dropped."""
        while fresh := self._text.read(size):
            text = self._held + fresh
            unfinished = _UNFINISHED.search(text, max(len(text) - 12, 0))
            end = unfinished.start() if unfinished else len(text.rstrip(_CONTROLS))
            text, self._held = text[:end], text[end:][-size:]
            if text:
                mended = _UNWRITABLE.sub(_STRAY_REFERENCE, _REFERENCE.sub(_mended_reference, text))
                return mended.encode(self._codec)
        return b""


def _mended_reference(found: re.Match[str]) -> str:
    code = int(found[1], 16) if found[1] else int(found[2])
    return _STRAY_REFERENCE if code > sys.maxunicode or _UNWRITABLE.match(chr(code)) else found[0]


def has_stray(text: str) -> bool:
    return STRAY in text or _STRAY_REFERENCE in text  # in CDATA, a reference stays as it is written


def _parse(file: SourceFile, event: str, tags: list[str] | None, mends: bool) -> Iterator[Element]:
    with file.open() as stream:
        try:
            for _, element in etree.iterparse(
                _Mended(stream) if mends else stream,
                events=(event,),
                tag=tags,
                resolve_entities="internal",
                no_network=True,
                remove_comments=True,
                remove_pis=True,
            ):
                yield element
        except etree.XMLSyntaxError as error:
            raise malformed(file, error) from None
        except UnicodeDecodeError:
            raise file.error("malformed XML: it is cut off in the middle of a character") from None


def malformed(file: SourceFile, error: etree.XMLSyntaxError) -> InputError:
    cause = first_line(error).partition(", line ")[0].partition(", use XML_PARSE")[0]
    return file.error(f"malformed XML: {cause.partition(', see xml')[0]}", error.lineno)


def root_name(file: SourceFile) -> str:
    return local_name(next(_parse(file, "start", None, mends=True))).lower()


def entries(file: SourceFile, *names: str, mends: bool = False) -> Iterator[Element]:
    """Each element with one of these names, in any namespace. It is freed after its turn.

    With `mends`, a control character is read as `STRAY`, where it would refuse the file.
    """
    for element in _parse(file, "end", [f"{{*}}{name}" for name in names], mends):
        yield element
        element.clear()
        while element.getprevious() is not None and (parent := element.getparent()) is not None:
            del parent[0]


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def language_of(element: Element) -> str:
    return element.get(XML_LANG) or element.get("lang") or ""


def writable(text: str) -> str:
    """With spaces for the control characters that XML cannot hold."""
    return _UNWRITABLE.sub(" ", text)


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))
