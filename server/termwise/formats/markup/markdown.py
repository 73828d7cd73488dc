"""Markdown and MDX. markdown-it finds the blocks; their text is replaced where it stands."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

import regex
from markdown_it.token import Token

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.front_matter import front_matter
from termwise.formats.markup.html import Markup
from termwise.formats.markup.markdown_blocks import MODULE_LINE, parser
from termwise.formats.markup.markdown_headings import TAIL, Headings
from termwise.formats.markup.markdown_inline import TAGS, Inline
from termwise.formats.markup.splice import Piece, Text
from termwise.formats.source import SourceFile

_LINE = regex.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DEFINITION_TITLE = regex.compile(r"""\]:\s*\S+\s+(?|"([^"]+)"|'([^']+)'|\(([^)]+)\))\s*$""")
# Docusaurus reads .md as MDX too, and such a file gives itself away by its imports.
_IMPORTS = regex.compile(
    rf"^[ \t]*+(```++|~~~++).*?(?:^[ \t]*+\1|\Z)(*SKIP)(*F)|^{MODULE_LINE}", regex.M | regex.S
)
_TASK_BOX = regex.compile(r"\[[ xX]\][ \t]++|")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text, languages = Text.read(file), choose("", "")
    head, start = front_matter(text)
    body = text.text[start:]
    is_mdx = file.suffix == ".mdx" or ("port " in body and bool(_IMPORTS.search(body)))
    blocks = _Blocks(body, Markup(text, languages, syntax=TAGS, has_components=True), is_mdx)
    return text.content(languages, [*head, *blocks.pieces()])


class _Blocks:
    def __init__(self, body: str, markup: Markup, is_mdx: bool) -> None:
        self._body, self._markup = body, markup
        self._starts = [0, *accumulate(map(len, _LINE.findall(body)))]
        found: dict[str, dict[str, object]] = {}
        self._tokens = parser(is_mdx).parse(body, found)
        self._inline = Inline(markup, found.get("references", {}).keys(), is_mdx)
        self._headings = Headings(
            body, (b.content for a, b in pairwise(self._tokens) if a.type == "heading_open")
        )
        self._done = 0

    def _cut(self, start: int, end: int, new: list[Piece]) -> list[Piece]:
        kept, self._done = self._body[self._done : start], end
        return [kept, *new]

    def pieces(self) -> Iterator[Piece]:
        for number, token in enumerate(self._tokens):
            if not token.map or token.type not in ("inline", "html_block", "definition", "dialect"):
                continue
            start, end = (self._starts[min(line, len(self._starts) - 1)] for line in token.map)
            if token.type == "dialect":
                yield from self._dialect(token.meta["found"], token.map[0])
            elif token.type == "definition":
                if title := _DEFINITION_TITLE.search(self._body, start, end):
                    yield from self._cut(*title.span(1), [self._inline.title(title[1])])
            elif token.type == "html_block":
                yield from self._html(start, end)
            elif token.content.strip():
                yield from self._paragraph(token.content, token.map[0], self._tokens[number - 1])
        yield self._body[self._done :]

    def _html(self, start: int, end: int) -> list[Piece]:
        first = self._body.index("<", start)
        markup = self._markup
        if depth := self._body.count(">", start, first):  # a quotation's marks are no text
            marks = rf"(?>\r\n|\r|\n)(?:[ \t]*+>){{1,{depth}}}"
            markup = replace(markup, syntax=regex.compile(f"{marks}|{TAGS.pattern}", regex.S))
        return self._cut(first, end, markup.pieces(self._body[first:end]))

    def _dialect(self, found: regex.Match[str], line: int) -> list[Piece]:
        """The parser's text has line feeds alone, so places are found by line and column."""

        def place(offset: int) -> int:
            column = offset - found.string.rfind("\n", 0, offset) - 1
            return self._starts[line + found.string.count("\n", found.start(), offset)] + column

        pieces: list[Piece] = []
        for name in filter(found.group, ("title", "attributes", "tags")):
            start, end = map(place, found.span(name))
            written = self._body[start:end]
            if name == "title":
                new = self._inline.paragraph([written], [], is_quoted=found["quoted"] is not None)
            else:
                new = self._markup.pieces(written) if name == "tags" else self._inline.tag(written)
            pieces += self._cut(start, end, new)
        return pieces

    def _paragraph(self, content: str, first_line: int, block: Token) -> list[Piece]:
        """Each line of the content stands in its line of the file, after the blocks' own marks."""
        lines: list[str] = []
        gaps: list[str] = []
        start = end = 0
        for number, line in enumerate(map(str.strip, content.split("\n")), start=first_line):
            lowest, highest = max(self._starts[number], self._done), self._starts[number + 1]
            in_table = "|" in self._body[self._starts[number] : highest]
            search = self._body.find if in_table else self._body.rfind
            if (at := search(line, lowest, highest)) < 0:
                line = line.replace("|", r"\|")  # noqa: PLW2901  (a table cell comes unescaped)
                at = search(line, lowest, highest)
            if at < 0:
                return []
            if lines:
                gaps.append(self._body[end:at])
            else:
                start = at
            lines.append(line)
            end = at + len(line)
        if block.type == "heading_open":
            tail = found[0] if (found := TAIL.match(lines[-1])) else ""
            lines[-1] = lines[-1].removesuffix(tail)
            anchors = partial(self._headings.anchors, tail=tail, is_top=block.tag == "h1")
            return self._cut(start, end - len(tail), self._inline.paragraph(lines, gaps, anchors))
        box = found.end() if (found := _TASK_BOX.match(lines[0])) else 0
        lines[0] = lines[0][box:]
        return self._cut(start + box, end, self._inline.paragraph(lines, gaps))
