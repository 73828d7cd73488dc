"""The inside of a Markdown paragraph: emphasis and links become pairs, and code stays."""

import html
from collections.abc import Container, Iterator, Sequence
from functools import partial

import regex
from markdown_it.common.utils import normalizeReference, unescapeAll

from termwise.formats.markup.html import MARKUP, Markup
from termwise.formats.markup.splice import Hole, OnceTranslated, Piece, Token, text_token
from termwise.text.segment import Kind

_SYNTAX = regex.compile(
    r"(?<break>\\?\n)|(?<escaped>\\[[:punct:]]|&#?\w{1,31};)"
    r"|(?<whole>(?<!`)(?<ticks>`++).+?(?<!`)(?P=ticks)(?!`)|<[\w+.-]++[:@][^\s<>]*+>|\[\^[^\]\s]++\]"
    r"|\{\{.{0,200}?\}\}|\{%.{0,200}?%\}|\{#[\w-]++\}|\$\$[^$]++\$\$"
    r"|\bhttps?://[^\s<>\[\]()]*[\w/=#])"
    r"|(?<open>!?\[)"
    r"""|(?<close>\](?:\(\s*+(?:<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\))*+)"""
    r"""(?:\s++(?:"(?<title>[^"]*+)"|'(?<title>[^']*+)'))?\s*+\)|\[(?<label>[^\[\]]*+)\])?)"""
    r"|(?<emphasis>\*{1,3}|_{1,3}|~~)|(?<tag><(?=[A-Za-z/!?]))",
    regex.S,
)
_LEAD = regex.compile(r"\[[ xX]\]\s+|\[![A-Z]+\]\s*|")
_SPECIAL = regex.compile(r"[\\`*\[\]|]|(?<!\w)_|_(?!\w)|~~|<(?=[A-Za-z/!?])|&(?=#?\w+;)")
_STARTS_BLOCK = regex.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[-+](?:\s|$)|#+\s|>))")


class _Paragraph(Hole):
    def __str__(self) -> str:
        """A translation that begins "1. Januar" is no list."""
        written = super().__str__()
        if _STARTS_BLOCK.match("".join(map(str, self._tokens[0].raw))):
            return written
        return _STARTS_BLOCK.sub(r"\g<0>\\", written)


class Inline:
    def __init__(self, markup: Markup, references: Container[str]) -> None:
        self._markup, self._references = markup, references

    def title(self, raw: str) -> Hole:
        escape = partial(regex.sub, r"""["'()\\]""", r"\\\g<0>")
        return self._markup.text.hole([text_token(raw, unescapeAll(raw))], escape)

    def paragraph(self, lines: Sequence[str], gaps: Sequence[str]) -> list[Piece]:
        """`gaps` stand between the lines in the file."""
        content = "\n".join(lines)
        lead = found[0] if (found := _LEAD.match(content)) and "\n" not in found[0] else ""
        tokens = self._tokens(content[len(lead) :], iter(gaps))
        if not tokens:
            return [lead]
        texts = [(str(token.raw[0]), token.value) for token in tokens if not token.kind]
        # What the author could leave unescaped, as in "a[0]", stays so.
        harmless = {sign for raw, text in texts if raw == text for sign in _SPECIAL.findall(text)}
        harmless -= {text for raw, text in texts if raw != text}

        def escaped(sign: "regex.Match[str]") -> str:
            return sign[0] if sign[0] in harmless else f"\\{sign[0]}"

        self._markup.text.holes.append(_Paragraph(tokens, partial(_SPECIAL.sub, escaped)))
        return [lead, self._markup.text.holes[-1]]

    def _tokens(self, content: str, gaps: Iterator[str]) -> list[Token]:
        def as_written(text: Piece) -> Piece:
            return regex.sub("\n", lambda _: next(gaps), text) if type(text) is str else text

        tokens: list[Token] = []
        brackets: list[tuple[int, int]] = []
        emphases: list[int] = []
        done = 0
        while found := _SYNTAX.search(content, done):
            tokens += [text_token(content[done : found.start()])] * (found.start() > done)
            token, done = text_token(found[0]), found.end()
            if found["break"]:
                gap = next(gaps)
                is_hard = found[0] != "\n" or gap.startswith("  ")
                tokens.append(
                    Token((found[0][:-1] + gap,), Kind.STANDALONE if is_hard else None, " ")
                )
                continue
            if found["escaped"]:
                token = text_token(found[0], html.unescape(found[0].removeprefix("\\")))
            elif found["whole"]:
                token = Token((found[0],), Kind.STANDALONE)
            elif found["open"]:
                brackets.append((len(tokens), done))
            elif found["close"]:
                index, start = brackets.pop() if brackets else (-1, 0)
                if index >= 0 and (end := self._link_end(found, content[start : found.start()])):
                    tokens[index] = tokens[index]._replace(kind=Kind.OPEN, value="link")
                    token = Token(end, Kind.CLOSE, "link")
                else:
                    token, done = text_token("]"), found.start() + 1
            elif found["emphasis"]:
                token = _emphasis(found, tokens, emphases)
            elif tag := MARKUP.match(content, found.start()):
                token, done = self._markup.token(tag)
            tokens.append(token._replace(raw=tuple(map(as_written, token.raw))))
        return tokens + [text_token(content[done:])] * (done < len(content))

    def _link_end(self, found: "regex.Match[str]", text: str) -> tuple[Piece, ...]:
        """Empty if the brackets are no link. One that is found by its text gets that as a label."""
        if found["title"]:
            start, end = found.span("title")
            before, after = found.string[found.start() : start], found.string[end : found.end()]
            return before, self.title(found["title"].replace("\n", " ")), after
        if found[0].startswith("]("):
            return (found[0],)
        label = found["label"] or text.replace("\n", " ")
        if normalizeReference(label) not in self._references:
            return ()
        return (found[0] if found["label"] else OnceTranslated(found[0], f"][{label}]"),)


def _emphasis(found: "regex.Match[str]", tokens: list[Token], opened: list[int]) -> Token:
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
