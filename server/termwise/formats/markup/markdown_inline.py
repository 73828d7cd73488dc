"""The inside of a Markdown paragraph: emphasis and links become pairs, and code stays."""

import html
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

import regex
from markdown_it.common.utils import normalizeReference, unescapeAll

from termwise.formats.markup.html import BLOCKS, BRACES, MARKUP, TEMPLATE_TAG, Markup
from termwise.formats.markup.markdown_writing import Paragraph
from termwise.formats.markup.ruby import SHORT_RUBY
from termwise.formats.markup.splice import (
    Hole,
    OnceTranslated,
    Piece,
    Token,
    text_token,
    unwrapped,
)
from termwise.text.segment import Kind

# HTML's, and those of JSX and of templates.
TAGS = regex.compile(
    rf"""<(?<closes>/?)(?<name>[A-Za-z][^\s/<>]*+)"""
    rf"""(?<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|{BRACES}|[^<>])*+)>"""
    rf"|{MARKUP.pattern}|</?>|{TEMPLATE_TAG}",
    regex.S,
)
_WHOLE = (
    r"(?:\{[\w:-]++\})?(?<!`)(?<ticks>`++).+?(?<!`)(?P=ticks)(?!`)",  # code, with MyST's role
    r"<[\w+.-]++[:@][^\s<>]*+>|\bhttps?://[^\s<>\[\]()]*[\w/=#]",
    r"\[\^[^\]\s]++\]|\[@[\w:-]++[^\[\]]{0,80}+\](?![(\[])",  # a footnote, a citation
    r"!?\[\[[^\[\]|\n]++\]\](?![(\[])|!\[\[[^\[\]\n]++\]\]",  # a wiki's page or picture
    r"""\{(?::| ?[#.]\p{L}| ?[\w-]++=)[^{}]{0,200}+\}""",  # an attribute list
    # Maths. In "$5 or $6", neither sign could end a formula.
    r"\$\$[^$]++\$\$|\$(?![\s$])(?:[^$\\`]|\\.){1,1000}+(?<!\s)\$(?![A-Za-z\d])|\$`[^`]++`\$",
    r"\\\((?:(?=[^()]{0,200}?[\\^_=][^)])|(?=\w\\\))).{1,1000}?\\\)",
    r":(?<![A-Za-z\d:]:)(?:[a-z][a-z\d_-]*+|[+-]1|100):(?![A-Za-z\d])",  # an emoji
    r"\+\+(?<!\w..)\w[\w-]*+(?:\+[\w-]++)*+\+\+",  # keys
)
_SYNTAX = (
    r"(?=[\n\\&`{<h\[\]!$:+*_~=｜《])(?:(?<break>\\?\n)"
    rf"|(?<template>{TEMPLATE_TAG})|{SHORT_RUBY}|(?<whole>{'|'.join(_WHOLE)}|EXPRESSION)"
    r"|(?<escaped>\\[[:punct:]]|&#?\w{1,31};)"
    r"|(?<page>\[\[[^\[\]|\n]++\|)(?<shown>[^\[\]\n]++)\]\]|(?<open>!?\[)"
    rf"|(?<close>\](?:\(\s*+(?:<[^<>\n]*+>|(?:{TEMPLATE_TAG}|[^\s()]|\([^\s()]*+\))*+)"
    r"""(?:\s++(?:"(?<title>[^"]*+)"|'(?<title>[^']*+)'))?\s*+\)|\[(?<label>[^\[\]]*+)\]"""
    r"|(?<span>\{[#.][^{}]*+\}))?)"
    r"|(?<emphasis>\*{1,3}|_{1,3}|~~|==)|(?<tag><(?=[A-Za-z/!?>])))"
)
_MARKDOWN, _MDX = (
    regex.compile(_SYNTAX.replace("EXPRESSION", e), regex.S) for e in ("(*F)", BRACES)
)
_SHOWN_ARGUMENT = regex.compile(r"""(?<![\w-])(?:title|caption|alt|label)="\K[^"{}\\\r\n]++(?=")""")

Anchors = Callable[[Sequence[Token], Hole], Piece]


class Inline:
    def __init__(self, markup: Markup, references: Container[str], is_mdx: bool) -> None:
        self._markup, self._references, self._is_mdx = markup, references, is_mdx

    def title(self, raw: str) -> Hole:
        escape = partial(regex.sub, r"""["'()\\]""", r"\\\g<0>")
        return self._markup.text.hole([text_token(raw, unescapeAll(raw))], escape)

    def tag(self, written: str) -> list[Piece]:
        """Of a template. Its arguments stay, but for those that readers see."""
        pieces: list[Piece] = []
        done = 0
        for value in _SHOWN_ARGUMENT.finditer(written):
            hole = self._markup.text.hole([text_token(value[0])], _argument)
            pieces += [written[done : value.start()], hole]
            done = value.end()
        return [*pieces, written[done:]]

    def paragraph(
        self,
        lines: Sequence[str],
        gaps: Sequence[str],
        anchors: Anchors | None = None,
        is_quoted: bool = False,
    ) -> list[Piece]:
        """`gaps` stand between the lines in the file. A block's tag ends a paragraph."""
        pieces: list[Piece] = []
        run: list[Token] = []
        for token in [*unwrapped(self._tokens("\n".join(lines), iter(gaps))), None]:
            if token and not (token.kind and token.value in BLOCKS):
                run.append(token)
                continue
            if any(own.value.strip() for own in run if not own.kind):
                pieces += run.pop(0).raw if run[0].value.isspace() else ()
                after = run.pop().raw if run[-1].value.isspace() else ()
                self._markup.text.holes.append(hole := Paragraph(run, self._is_mdx, is_quoted))
                pieces += [hole, anchors(run, hole) if anchors and not token else "", *after]
            else:
                pieces += (piece for own in run for piece in own.raw)
            pieces += token.raw if token else ()
            run = []
        return pieces

    def _tokens(self, content: str, gaps: Iterator[str]) -> list[Token]:
        def as_written(text: Piece) -> Piece:
            if type(text) is not str or "\n" not in text:
                return text
            return regex.sub("\n", lambda _: next(gaps), text)

        tokens: list[Token] = []
        brackets: list[tuple[int, int]] = []
        emphases: list[int] = []
        done = 0
        while found := (_MDX if self._is_mdx else _MARKDOWN).search(content, done):
            tokens += [text_token(content[done : found.start()])] * (found.start() > done)
            token, done = text_token(found[0]), found.end()
            if found["break"]:
                gap = next(gaps)
                is_hard = found[0] != "\n" or gap.startswith("  ")
                kind = Kind.STANDALONE if is_hard else None
                tokens.append(Token((found[0][:-1] + gap,), kind, "\n"))
                continue
            if found["escaped"]:
                token = text_token(found[0], html.unescape(found[0].removeprefix("\\")))
            elif found["whole"]:
                token = Token((found[0],), Kind.STANDALONE)
            elif found["template"]:
                token = Token(self.tag(found[0]), Kind.STANDALONE)
            elif found["base"] is not None:
                token = text_token(found[0], found["base"])
            elif found["page"]:
                tokens += [Token((found["page"],), Kind.OPEN, "[["), text_token(found["shown"])]
                token = Token(("]]",), Kind.CLOSE, "[[")
            elif found["open"]:
                brackets.append((len(tokens), done))
            elif found["close"]:
                index, start = brackets.pop() if brackets else (-1, 0)
                if index >= 0 and (end := self._link_end(found, content[start : found.start()])):
                    tokens[index] = tokens[index]._replace(kind=Kind.OPEN, value="[")
                    token = Token(end, Kind.CLOSE, "[")
                else:
                    token, done = text_token("]"), found.start() + 1
            elif found["emphasis"]:
                token = _emphasis(found, tokens, emphases)
            elif tag := TAGS.match(content, found.start()):
                token, done = self._markup.token(tag)
            tokens.append(token._replace(raw=tuple(map(as_written, token.raw))))
        return tokens + [text_token(content[done:])] * (done < len(content))

    def _link_end(self, found: regex.Match[str], text: str) -> tuple[Piece, ...]:
        """Empty if the brackets are no link. One that is found by its text gets that as a label."""
        if found["title"]:
            start, end = found.span("title")
            before, after = found.string[found.start() : start], found.string[end : found.end()]
            return before, self.title(found["title"].replace("\n", " ")), after
        if found[0].startswith("](") or found["span"]:
            return (found[0],)
        label = found["label"] or text.replace("\n", " ")
        if normalizeReference(label) not in self._references:
            return ()
        return (found[0] if found["label"] else OnceTranslated(found[0], f"][{label}]"),)


def _argument(text: str) -> str:
    """Templates agree on no escape, so what could end the tag is replaced by its like."""
    return " ".join(text.split()).translate(str.maketrans('"{}\\', "”()/"))


def _emphasis(found: regex.Match[str], tokens: list[Token], opened: list[int]) -> Token:
    """A mark is text until its partner turns up."""
    mark = found[0]
    before = found.string[found.start() - 1 : found.start()] or " "
    after = found.string[found.end() : found.end() + 1] or " "
    is_underscore = mark[0] == "_"
    if not before.isspace() and not (is_underscore and after.isalnum()):
        if opened and tokens[opened[-1]].value == mark:
            index = opened.pop()
            tokens[index] = tokens[index]._replace(kind=Kind.OPEN)
            return Token((mark,), Kind.CLOSE, mark)
        if opened and tokens[opened[-1]].value[0] == mark[0] and not after.isalnum():
            for index in opened[-2:]:  # as in ***one* two**: the marks stay, each on its own
                tokens[index] = tokens[index]._replace(kind=Kind.STANDALONE)
            return Token((mark,), Kind.STANDALONE)
    if not after.isspace() and not (is_underscore and before.isalnum()):
        opened.append(len(tokens))
    return text_token(mark)
