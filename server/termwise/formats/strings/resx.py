""".NET's .resx and .resw."""

import re
from functools import partial
from xml.sax.saxutils import escape

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.source import SourceFile
from termwise.formats.strings.entries import Entry, Strings
from termwise.formats.strings.xml_places import MARKUP, in_cdata, read_places, unescaped
from termwise.formats.xmlstream import writable
from termwise.text.segment import Segment

# A form's designer stores every property of its controls. These are the ones that people read.
_SHOWN = re.compile(
    r"[^.]*|.*\.(?:\w*(?:Text|Title|Caption|Description|Message)|AccessibleName|Filter"
    r"|(?:ToolTip|Items|HelpString)\d*)"
)


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text, root = read_places(file)
    if root.name != "root":
        raise file.error(f"not .NET resources: it starts with <{root.name}>")
    strings = Strings(text, choose("", ""), has_access_keys=True)
    found = [place for place in root.children if place.name == "data"]
    is_form = any(place.attributes.get("name", "").startswith(">>") for place in found)
    newline = "\r\n" if "\r\n" in text.text else "\n"
    for place in found:
        name, kind = place.attributes.get("name", ""), place.attributes.get("type", "System.String")
        is_text = kind.partition(",")[0] == "System.String" and "mimetype" not in place.attributes
        parts = {child.name: child.inner for child in place.children} or {"value": place.inner}
        if not is_text or "value" not in parts or name.startswith(">>"):
            continue
        raw = parts["value"].of(text.text)
        comment = _text(parts["comment"].of(text.text)) if "comment" in parts else place.comment
        write, is_locked = partial(_written, raw, newline), is_form and not _SHOWN.fullmatch(name)
        strings.add(Entry(name, Segment.of(_text(raw)), parts["value"], write, comment, is_locked))
    return strings.content()


def _text(raw: str) -> str:
    pieces, done = [], 0
    for found in MARKUP.finditer(raw):
        pieces += [
            unescaped(raw[done : found.start()]),
            (found["data"] or "").replace("\r\n", "\n"),
        ]
        done = found.end()
    return "".join([*pieces, unescaped(raw[done:])])


def _written(raw: str, newline: str, target: Segment) -> str:
    text = writable(target.text)
    text = in_cdata(text) if raw.startswith("<![CDATA[") else escape(text, {"\r": "&#xD;"})
    return text.replace("\n", "&#xA;" if "&#xD;" in text else newline)
