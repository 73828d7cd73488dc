"""DITA topics and maps. Only their text changes: addresses, keys and reused content stay."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.layout.xml_text import ATTRIBUTE, Chars, Node, XmlText, character
from termwise.formats.markup.splice import Piece, Token, text_token
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair, is_right_to_left, primary
from termwise.text.segment import Kind


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HIGHLIGHTS = _names("b i u sup sub em strong line-through overline")
# Any other element is inline if it stands in text.
_BLOCKS = _names("""
    p ul ol sl dl parml note lq fig table simpletable lines pre codeblock screen msgblock title div
    sectiondiv bodydiv itemgroup hazardstatement object imagemap syntaxdiagram equation-block
    equation-figure example shortdesc""")
# In a sentence, each of these is one code, and its own text is translated apart.
_ASIDES = _names("fn indexterm index-see index-see-also index-sort-as image desc menucascade")
_NOT_PROSE = _names("""
    codeph codeblock coderef screen msgblock msgph msgnum filepath cmdname varname apiname parmname
    option synph syntaxdiagram userinput systemoutput tt markupname xmlelement xmlatt xmlnsname
    xmlpi textentity parameterentity numcharref tm mathml svg-container foreign unknown data
    data-about draft-comment required-cleanup shape coords author copyrholder publisher prodname
    brand series platform prognum authorinformation publisherinformation bookid bookchangehistory
    bookrights""")
_KNOWN = _HIGHLIGHTS | _BLOCKS | _ASIDES | _NOT_PROSE
_KEEP_SPACE = _names("pre lines")
_VISIBLE = _names("navtitle alt spectitle specentry")
_SPACE = regex.compile(r"[ \t\r\n]+")
_REFERENCE = regex.compile(r"(&[^;]+;)")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    xml = XmlText(file)
    stated = xml.root.attributes.get("xml:lang", "")
    pair = choose(stated, "")
    return xml.text.content(pair, _Reader(xml, pair, stated).apart(xml.document.children))


def _kind(node: Node) -> str:
    """A specialised element is of the nearest kind that its class names."""
    if node.name in _KNOWN or "class" not in node.attributes:
        return node.name
    kinds = (kind.partition("/")[2] for kind in reversed(node.attributes["class"].split()))
    return next(filter(_KNOWN.__contains__, kinds), node.name)


def _has_text(parts: list[Node | Chars]) -> bool:
    return any(isinstance(part, Chars) and part.text.strip() for part in parts)


class _Reader:
    def __init__(self, xml: XmlText, pair: Pair, stated: str) -> None:
        self._xml, self._target = xml, pair.target
        self._sources = {primary(tag.lower()) for tag in (pair.source, stated)}

    def _is_wanted(self, node: Node, is_inherited: bool) -> bool:
        """Reused content comes from elsewhere, and a quotation stays in its language."""
        own = node.attributes
        if "conref" in own or "conkeyref" in own:
            return own.get("conaction", "mark") != "mark" and is_inherited
        if own.get("translate") in ("yes", "no"):
            return own["translate"] == "yes"
        is_foreign = "xml:lang" in own and primary(own["xml:lang"].lower()) not in self._sources
        return is_inherited and not is_foreign and _kind(node) not in _NOT_PROSE

    def apart(
        self, parts: Sequence[Node | Chars], is_wanted: bool = True, keeps_space: bool = False
    ) -> list[Piece]:
        """Each of the parts as a block of its own."""
        pieces: list[Piece] = []
        for node in parts:
            if isinstance(node, Chars):
                pieces.append(node.raw)
                continue
            wanted = bool(node.name) and self._is_wanted(node, is_wanted)
            spaced = keeps_space or _kind(node) in _KEEP_SPACE
            spaced |= node.attributes.get("xml:space") == "preserve"
            pieces += self._start(node) if wanted else [node.start]
            for is_block, group in groupby(node.children, _is_block):
                inner = list(group)
                if wanted and not is_block and _is_sentence(inner):
                    pieces += self._paragraph(inner, spaced)
                else:
                    pieces += self.apart(inner, wanted, spaced)
            pieces.append(node.end)
        return pieces

    def _paragraph(self, parts: list[Node | Chars], keeps_space: bool) -> list[Piece]:
        tokens = list(self._tokens(parts, keeps_space))
        before = after = ""
        if not tokens[0].kind:
            before, tokens[0] = _stripped(tokens[0], at_end=False)
        if not tokens[-1].kind:
            after, tokens[-1] = _stripped(tokens[-1], at_end=True)
        return [before, self._xml.text.hole(tokens, self._xml.escaped), after]

    def _tokens(self, parts: list[Node | Chars], keeps_space: bool) -> Iterator[Token]:
        for is_text, group in groupby(parts, lambda part: isinstance(part, Chars)):
            if is_text:
                chars = [part for part in group if isinstance(part, Chars)]
                raw, text = map("".join, zip(*chars, strict=True))
                yield text_token(raw, text if keeps_space else _SPACE.sub(" ", text))
                continue
            for node in (part for part in group if isinstance(part, Node)):
                if self._is_inline(node):
                    yield Token(self._start(node), Kind.OPEN, node.name)
                    yield from self._tokens(node.children, keeps_space)
                    yield Token((node.end,), Kind.CLOSE, node.name)
                else:
                    yield Token(self.apart([node], True, keeps_space), Kind.STANDALONE)

    def _is_inline(self, node: Node) -> bool:
        """Else it is one code."""
        is_apart = _kind(node) in _ASIDES or _is_block(node) or not self._is_wanted(node, True)
        return not is_apart and _holds_sentence(node)

    def _start(self, node: Node) -> list[Piece]:
        written, done = node.start, 0
        is_root = node is self._xml.root
        if not node.attributes and not is_root:
            return [written]
        direction = "rtl" if is_right_to_left(self._target) else "ltr"
        pieces: list[Piece] = []
        for found in ATTRIBUTE.finditer(written):
            name, quote, value = found.groups()
            new: Piece
            if name == "xml:lang":
                new = self._target
            elif name == "dir" and is_root:
                new = direction
            elif name in _VISIBLE and value.strip():
                new = self._attribute(value, quote)
            else:
                continue
            pieces += (written[done : found.start(3)], new)
            done = found.end(3)
        end = len(written) - (2 if written.endswith("/>") else 1)
        pieces.append(written[done:end])
        if is_root and "xml:lang" not in node.attributes:
            pieces.append(f' xml:lang="{self._target}"')
        if is_root and "dir" not in node.attributes and direction == "rtl":
            pieces.append(' dir="rtl"')
        return [*pieces, written[end:]]

    def _attribute(self, value: str, quote: str) -> Piece:
        tokens = [
            text_token(part, text)
            if (text := character(part) if number % 2 else _SPACE.sub(" ", part))
            else Token((part,), Kind.STANDALONE)
            for number, part in enumerate(_REFERENCE.split(value))
            if part
        ]
        reference = "&quot;" if quote == '"' else "&apos;"
        return self._xml.text.hole(
            tokens, lambda text: self._xml.escaped(text).replace(quote, reference)
        )


def _is_block(part: Node | Chars) -> bool:
    return isinstance(part, Node) and _kind(part) in _BLOCKS


def _is_sentence(parts: list[Node | Chars]) -> bool:
    """Elements with only space between them are apart, as keywords and variants of a title are."""
    if _has_text(parts):
        return True
    nodes = [part for part in parts if isinstance(part, Node) and part.name]
    return len(nodes) > 1 and any(_kind(node) in _HIGHLIGHTS for node in nodes)


def _holds_sentence(node: Node) -> bool:
    return _has_text(node.children) or any(
        isinstance(inner, Node)
        and _kind(inner) not in _ASIDES
        and _kind(inner) not in _NOT_PROSE
        and _holds_sentence(inner)
        for inner in node.children
    )


def _stripped(token: Token, at_end: bool) -> tuple[str, Token]:
    """The indentation around a paragraph, and the rest."""
    raw, strip = str(token.raw[0]), str.rstrip if at_end else str.lstrip
    kept = strip(raw, " \t\r\n")
    space = raw[len(kept) :] if at_end else raw[: len(raw) - len(kept)]
    return space, text_token(kept, strip(token.value, " \t\r\n") if space else token.value)
