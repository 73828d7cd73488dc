"""XML as a tree of what was written, so that it can be given back character for character."""

import html
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat

import regex
import webencodings

from termwise.formats.markup.splice import Text
from termwise.formats.source import SourceFile
from termwise.formats.xmlstream import writable

ATTRIBUTE = regex.compile(r"""\s([^\s=]++)\s*+=\s*+(?|(")([^"]*+)"|(')([^']*+)')""")
_ENCODING = regex.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_DEEPEST = 80
_PREDEFINED = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&apos;": "'"}


class Chars(NamedTuple):
    raw: str
    text: str


@dataclass(slots=True)
class Node:
    """Without a name, it is a comment, an instruction or an entity of the document's own."""

    start: str
    name: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[Node | Chars] = field(default_factory=list)
    end: str = ""


class XmlText:
    """No DTD is read, so the entities that one defines stay as they are."""

    def __init__(self, file: SourceFile) -> None:
        self._encoding = "utf-8"
        self.text = Text.read(file, self._stated_encoding)
        self.document = _tree(file, _tokens(file, self.text.text))
        self.root = next(n for n in self.document.children if isinstance(n, Node) and n.name)

    def _stated_encoding(self, data: bytes) -> str:
        stated = _ENCODING.match(data)
        name = stated[1].decode() if stated else "utf-8"
        if webencodings.lookup(name) and not name.lower().startswith("utf"):
            self._encoding = name
        return self._encoding

    def escaped(self, text: str) -> str:
        """Outside Unicode, only ASCII is sure to be in the file's code page."""
        text = html.escape(writable(text), quote=False)
        if self._encoding == "utf-8":
            return text
        return text.encode("ascii", "xmlcharrefreplace").decode()


def _tokens(file: SourceFile, text: str) -> list[str]:
    tokens: list[str] = []
    parser = expat.ParserCreate()
    parser.DefaultHandler = tokens.append
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise file.error(f"malformed XML: {expat.ErrorString(error.code)}", error.lineno) from None
    return tokens


def _tree(file: SourceFile, tokens: list[str]) -> Node:
    path, rest = [Node("")], iter(tokens)
    for token in rest:
        children = path[-1].children
        if token == "<![CDATA[":
            text = "".join(iter(rest.__next__, "]]>"))
            children.append(Chars(f"{token}{text}]]>", text))
        elif token[0] == "&" and len(path) > 1:
            text = character(token)
            children.append(Chars(token, text) if text else Node(token))
        elif token[0] != "<":
            children.append(Chars(token, token))
        elif token[1] in "!?":
            children.append(Node(token))
        elif token[1] == "/":
            path.pop().end = token
        else:
            attributes = {n: v for n, _, v in ATTRIBUTE.findall(token)} if "=" in token else {}
            children.append(
                node := Node(token, token[1:].split(None, 1)[0].rstrip("/>"), attributes)
            )
            if token[-2] != "/":
                path.append(node)
            if len(path) > _DEEPEST:
                raise file.error(f"XML nested deeper than the limit of {_DEEPEST}")
    return path[0]


def character(reference: str) -> str:
    """Empty for an entity of the document's own."""
    if reference.startswith("&#"):
        return chr(int(reference[3:-1], 16) if reference[2] == "x" else int(reference[2:-1]))
    return _PREDEFINED.get(reference, "")
