"""A translated paragraph as Markdown: its text stays text, and its emphasis still shows."""

from collections.abc import Sequence
from functools import cached_property

import regex

from termwise.formats.markup.splice import Hole, Token
from termwise.text.segment import Code, Kind

_SPECIAL = (
    r"[\\`*\[\]|]|(?<!\w)_|_(?!\w)|~~|<(?=[A-Za-z/!?])|&(?=#?\w+;)|(?<=\{)[{%#]"
    r"|\$(?=[^\s$][^$]*+(?<!\s)\$(?![A-Za-z\d]))|\$(?=\$)"
)
_SPECIAL_IN = {False: regex.compile(_SPECIAL), True: regex.compile(rf"{_SPECIAL}|[<{{}}]")}
_STARTS_BLOCK = regex.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[-+:](?:\s|$)|#+\s|>|([-=:!?/])\1\1))")
_LINE_BREAK = regex.compile(r"[\r\n]\s*")
_ELEMENTS = {"*": ["em"], "**": ["strong"], "***": ["em", "strong"], "~~": ["del"]}
_PUNCTUATION = regex.compile(r"[\p{P}\p{S}]")


class Paragraph(Hole):
    def __init__(self, tokens: Sequence[Token], is_mdx: bool, is_quoted: bool) -> None:
        super().__init__(tokens)
        self._special, self._is_quoted = _SPECIAL_IN[is_mdx], is_quoted

    def __str__(self) -> str:
        if self._target is None:
            return super().__str__()
        parts = self._target.parts
        written = [self._text(p) if isinstance(p, str) else self._native(p) for p in parts]
        opened: dict[int, int] = {}
        for number, part in enumerate(parts):
            if isinstance(part, Code) and part.kind is Kind.OPEN:
                opened[part.id] = number
            elif isinstance(part, Code) and part.id in opened:
                _keep_emphasis(written, opened[part.id], number)
        text = "".join(written)
        # A translation that begins "1. Januar" is no list.
        if _STARTS_BLOCK.match(text) and not _STARTS_BLOCK.match(str(self._tokens[0].raw[0])):
            return _STARTS_BLOCK.sub(r"\g<0>\\", text)
        return text

    def _text(self, text: str) -> str:
        if "\n" in text or "\r" in text:
            text = _LINE_BREAK.sub(" ", text)
        if self._is_quoted:
            text = text.replace('"', "”")
        if not self._special.search(text) and "$" not in text:
            return text
        harmless, escaped = self._habits
        text = self._special.sub(lambda s: s[0] if s[0] in harmless else f"\\{s[0]}", text)
        return regex.sub(r"(?<!\\)\$", r"\\$", text) if "$" in escaped else text

    @cached_property
    def _habits(self) -> tuple[set[str], set[str]]:
        """The signs that the author could leave unescaped, as in "a[0]", and those escaped."""
        texts = [(str(token.raw[0]), token.value) for token in self._tokens if not token.kind]
        escaped = {value for raw, value in texts if raw != value}
        plain = {s for raw, value in texts if raw == value for s in self._special.findall(value)}
        return plain - escaped, escaped


def _keep_emphasis(written: list[str], start: int, end: int) -> None:
    """Marks do not work in every place, as inside a word or in Chinese. Elements do."""
    mark = written[start]
    if not (elements := _ELEMENTS.get(mark.replace("_", "*"))):
        return
    before, after = (
        "".join(written[max(start - 1, 0) : start])[-1:],
        "".join(written[end + 1 : end + 2])[:1],
    )
    edges = (before, written[start + 1][:1]), (after, written[end - 1][-1:])
    touching = [inner for outer, inner in edges if outer.isalnum()]
    if any(map(_PUNCTUATION.match, touching)):
        written[start] = "".join(f"<{name}>" for name in elements)
        written[end] = "".join(f"</{name}>" for name in reversed(elements))
    elif touching:
        written[start] = written[end] = mark.replace("_", "*")
