"""XML read one entry at a time, in constant memory, with nothing fetched."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from termwise.base.errors import InputError, first_line
from termwise.formats.source import SourceFile

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def _parse(file: SourceFile, event: str, tags: list[str] | None) -> Iterator[Element]:
    with file.open() as stream:
        try:
            for _, element in etree.iterparse(
                stream,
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


def malformed(file: SourceFile, error: etree.XMLSyntaxError) -> InputError:
    cause = first_line(error).partition(", line ")[0].partition(", use XML_PARSE")[0]
    return file.error(f"malformed XML: {cause.partition(', see xml')[0]}", error.lineno)


def root_name(file: SourceFile) -> str:
    return local_name(next(_parse(file, "start", None))).lower()


def entries(file: SourceFile, *names: str) -> Iterator[Element]:
    """Each element with one of these names, in any namespace. It is freed after its turn."""
    for element in _parse(file, "end", [f"{{*}}{name}" for name in names]):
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
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))
