"""The YAML or TOML at the top of a Markdown file. What readers see of it is translated."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress

import regex
import yaml

from termwise.formats.markup.html import template_tokens
from termwise.formats.markup.splice import Hole, Piece, Text

_FRONT_MATTER = regex.compile(
    r"\A\s*+(?:---[ \t]*+\R(?=\s*+(?:#[^\r\n]*+\s*+)*+(?:[^\r\n:]++:(?!\S)|\{))"
    r".*?(?<=[\r\n])(?:---|\.\.\.)|(?<toml>\+\+\+)[ \t]*+\R.*?(?<=[\r\n])\+\+\+)[ \t]*+(?![^\r\n])",
    regex.S,
)
_KEY = r"""(?<=[\r\n])["']?(?i:title|subtitle|linktitle|sidebar_label|description|summary)["']?"""
_YAML_VALUE = regex.compile(rf"{_KEY}[ \t]*+:(?!\S)\K[^\r\n]*+(?:[\r\n]++[ \t][^\r\n]*+)*+")
_TOML_VALUE = regex.compile(
    rf"[\r\n]\[.*+(*SKIP)(*F)|{_KEY}[ \t]*+=[ \t]*+\K"
    r'''(?:""".*?"""|\'\'\'.*?\'\'\'|"(?:[^"\\\r\n]|\\.)*+"|'[^'\r\n]*+')''',
    regex.S,
)


class _Value(Hole):
    def __init__(self, raw: str, text: str, is_bare: bool) -> None:
        super().__init__(template_tokens(text, str))
        self._raw, self._is_bare = raw, is_bare

    def __str__(self) -> str:
        if not self.is_translated:
            return self._raw
        text = super().__str__()
        with suppress(yaml.YAMLError, ValueError):
            if self._is_bare and text.isprintable() and yaml.safe_load(f"a: {text}") == {"a": text}:
                return text
        if self._raw.startswith("'") and text.isprintable() and "'" not in text:
            return f"'{text}'"
        # A JSON string is one in YAML and TOML too.
        quoted = json.dumps(text, ensure_ascii=False)
        return regex.sub(r"[\x7f-\x9f\u2028\u2029]", lambda s: f"\\u{ord(s[0]):04x}", quoted)


def front_matter(text: Text) -> tuple[list[Piece], int]:
    """And where it ends."""
    if not (matter := _FRONT_MATTER.match(text.text)):
        return [], 0
    pieces: list[Piece] = []
    done = 0
    for start, end, value, is_bare in (_toml if matter["toml"] else _yaml)(matter[0]):
        text.holes.append(_Value(text.text[start:end], value, is_bare))
        pieces += [text.text[done:start], text.holes[-1]]
        done = end
    return [*pieces, text.text[done : matter.end()]], matter.end()


def _yaml(matter: str) -> Iterator[tuple[int, int, str, bool]]:
    """Each value is read alone, so that a slip in another line does no harm."""
    for found in _YAML_VALUE.finditer(matter):
        written = found[0]
        if written.lstrip()[:1] in "&*![":  # a reference, a type or a list
            continue
        try:
            entry = yaml.compose(f"a:{written}")
        except yaml.YAMLError:  # as "title: Pumps: a guide" is
            start = found.end() - len(written.lstrip())
            yield start, start + len(written.strip()), " ".join(written.split()), True
            continue
        node = entry and entry.value[0][1]
        if isinstance(node, yaml.ScalarNode) and node.tag.endswith(":str"):
            start, end = (found.start() + m.index - 2 for m in (node.start_mark, node.end_mark))
            yield start, len(matter[:end].rstrip()), node.value, not node.style


def _toml(matter: str) -> Iterator[tuple[int, int, str, bool]]:
    for found in _TOML_VALUE.finditer(matter):
        with suppress(tomllib.TOMLDecodeError):
            yield *found.span(), tomllib.loads(f"a = {found[0]}")["a"], False
