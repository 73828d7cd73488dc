"""Where the elements of an XML file lie in its text, so that the rest can stay as it is."""

import html
import re
from dataclasses import dataclass, field

from termwise.formats.markup.splice import Text
from termwise.formats.source import SourceFile
from termwise.formats.xml_file import XmlFile
from termwise.text.segment import Span

_REST_OF_TAG = r"""(?:[^<>"']++|"[^"]*+"|'[^']*+')*+"""
MARKUP = re.compile(
    r"<!--(?P<comment>.*?)-->|<!\[CDATA\[(?P<data>.*?)\]\]>|<\?.*?\?>"
    rf"|<!{_REST_OF_TAG}|<(?P<closes>/?)(?P<name>[^\s/>]++)(?P<attributes>{_REST_OF_TAG})>",
    re.S,
)
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf-?16))([\w-]+)""")


@dataclass(slots=True)
class Place:
    name: str
    attributes: dict[str, str]
    outer: Span
    inner: Span
    comment: str = ""
    """Those right before it, or beside it."""
    children: list[Place] = field(default_factory=list)


def read_places(file: SourceFile) -> tuple[Text, Place]:
    """The text and its root element."""
    XmlFile(file, file.data())  # what follows relies on its being well-formed
    text = Text.read(file, lambda data: m[1].decode() if (m := _ENCODING.match(data)) else "utf-8")
    opened, comment, done = [Place("", {}, Span(0, 0), Span(0, 0))], "", 0
    for found in MARKUP.finditer(text.text):
        (start, end), siblings = found.span(), opened[-1].children
        breaks, done = text.text.count("\n", done, start), end
        comment = comment if breaks < 2 else ""
        if found["comment"] and not breaks and siblings and not comment:
            siblings[-1].comment += f" {found['comment']}"
        elif found["comment"]:
            comment = f"{comment[-400:]} {found['comment']}"
        elif found["closes"]:
            place, comment = opened.pop(), ""
            place.outer, place.inner = Span(place.outer.start, end), Span(place.inner.start, start)
        elif found["name"]:
            pairs = _ATTRIBUTE.findall(found["attributes"])
            attributes = {name: html.unescape(one + other) for name, one, other in pairs}
            siblings.append(
                Place(found["name"], attributes, Span(start, end), Span(end, end), comment)
            )
            comment = ""
            if not found[0].endswith("/>"):
                opened.append(siblings[-1])
    return text, opened[0].children[0]


def unescaped(raw: str) -> str:
    """Character data as it reads. An entity of the file's own stays as it is written."""
    return _REFERENCE.sub(_character, raw.replace("\r\n", "\n"))


_REFERENCE = re.compile(r"&(?:#(\d+)|#x(\w+)|(?:lt|gt|amp|quot|apos));")


def _character(found: re.Match[str]) -> str:
    if found[1] or found[2]:
        return chr(int(found[1]) if found[1] else int(found[2], 16))
    return html.unescape(found[0])


def in_cdata(text: str) -> str:
    return f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>"
