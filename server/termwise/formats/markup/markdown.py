"""CommonMark with tables. markdown-it finds the blocks; their text is replaced where it stands."""

from collections.abc import Iterator
from itertools import accumulate

import regex
from markdown_it import MarkdownIt

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.html import Markup
from termwise.formats.markup.markdown_inline import Inline
from termwise.formats.markup.splice import Piece, Text
from termwise.formats.source import SourceFile

_FRONT_MATTER = regex.compile(
    r"\A(?:---[ \t]*\R(?=\S).*?\R(?:---|\.\.\.)|\+\+\+[ \t]*\R.*?(?<=[\r\n])\+\+\+)"
    r"[ \t]*(?![^\r\n])",
    regex.S,
)
_LINE = regex.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DEFINITION_TITLE = regex.compile(r"""\]:\s*\S+\s+(?|"([^"]+)"|'([^']+)'|\(([^)]+)\))\s*$""")
_FOOTNOTE = regex.compile(r"^ {0,3}\[\^[^\]\s]+\]:[ \t]*", regex.M)
_DEEPEST = 100


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text, languages = Text.read(file), choose("", "")
    matter = _FRONT_MATTER.match(text.text)
    head = matter[0] if matter else ""
    blocks = _Blocks(text.text[len(head) :], Markup(text, languages))
    return text.content(languages, [head, *blocks.pieces()])


class _Blocks:
    def __init__(self, body: str, markup: Markup) -> None:
        self._body, self._markup = body, markup
        self._starts = [0, *accumulate(map(len, _LINE.findall(body)))]
        settings = {"inline_definitions": True, "maxNesting": _DEEPEST}
        parser = MarkdownIt("commonmark", settings).enable("table").disable(["inline", "text_join"])
        found: dict[str, dict[str, object]] = {}
        # A footnote is read as a heading, which is one line of text and ends the block before it.
        self._tokens = parser.parse(_FOOTNOTE.sub("# ", body), found)
        self._inline = Inline(markup, found.get("references", {}).keys())
        self._done = 0

    def _cut(self, start: int, end: int, new: list[Piece]) -> list[Piece]:
        kept, self._done = self._body[self._done : start], end
        return [kept, *new]

    def pieces(self) -> Iterator[Piece]:
        for token in self._tokens:
            if not token.map or token.type not in ("inline", "html_block", "definition"):
                continue
            start, end = (self._starts[min(line, len(self._starts) - 1)] for line in token.map)
            if token.type == "html_block":
                start = self._body.index("<", start)
                yield from self._cut(start, end, self._markup.pieces(self._body[start:end]))
            elif token.type == "definition":
                if title := _DEFINITION_TITLE.search(self._body, start, end):
                    yield from self._cut(*title.span(1), [self._inline.title(title[1])])
            elif token.content.strip():
                yield from self._paragraph(token.content, token.map[0])
        yield self._body[self._done :]

    def _paragraph(self, content: str, first_line: int) -> list[Piece]:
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
        return self._cut(start, end, self._inline.paragraph(lines, gaps))
