"""Apple's .strings."""

import re
from functools import partial

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.splice import Text
from termwise.formats.source import SourceFile
from termwise.formats.strings.entries import Entry, Strings
from termwise.formats.strings.values import Escapes
from termwise.text.segment import Segment, Span

_COMMENT = r"/\*(.*?)\*/|//([^\r\n]*)"
_GAP = r"(?>\s+|/\*.*?\*/|//[^\r\n]*)*+"
_WORD = r'"(?:[^"\\]++|\\.)*+"|[\w$:./-]++'
_ITEM = re.compile(
    rf"(\s*+)(?:{_COMMENT}|({_WORD}){_GAP}(?:={_GAP}({_WORD}){_GAP})?;"
    r"(?:[ \t]*+(?://([^\r\n]*)|/\*([^\r\n]*?)\*/(?=[ \t]*[\r\n])))?|\Z)",
    re.S,
)
_ESCAPES = Escapes(
    r"\\[Uu]([\dA-Fa-f]{4})|\\(.)", {"n": "\n", "t": "\t", "r": "\r"}, r'["\\\0-\x1f]', "U"
)
_XCODES_BLANK = "No comment provided by engineer."


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    if file.data().startswith((b"bplist", b"<?xml")):
        raise file.error(
            "it is a compiled property list; use the .strings file of the app's source"
        )
    text = Text.read(file)
    strings, at, comment = Strings(text, choose("", "")), 0, ""
    while at < len(text.text):
        if not (item := _ITEM.match(text.text, at)):
            line = text.text.count("\n", 0, len(text.text) - len(text.text[at:].lstrip())) + 1
            raise file.error('not "key" = "text"; check its quotes and its semicolon', line)
        at, (space, block, remark, key, raw, *after) = item.end(), item.groups("")
        comment = comment if space.count("\n") < 2 else ""
        if raw:
            comment = " ".join([comment.replace(_XCODES_BLANK, ""), *after])
            name, value = (
                _ESCAPES.read(word[1:-1] if word[0] == '"' else word) for word in (key, raw)
            )
            write = partial(_written, raw)
            strings.add(Entry(name, Segment.of(value), Span(*item.span(5)), write, comment))
        comment = "" if key else f"{comment[-400:]} {block}{remark}"
    return strings.content()


def _written(raw: str, target: Segment) -> str:
    return f'"{_ESCAPES.write(target.text, raw)}"'
