"""A heading's id is made from its words, so a translated heading is given its old one."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

import regex

from termwise.formats.markup.splice import Hole, Later, Piece, Token, joined

# Attributes and anchors at a heading's end.
TAIL = regex.compile(
    r"""(?:[ \t]*(?:\\?\{(?::| ?[#.]|/\*)[^{}\n]*\}|<a (?:id|name)=[^<>]*(?:/>|></a>)))*""",
    regex.REVERSE,
)
_OWN_ID = regex.compile(r"\{[^{}]*#")
_HAS_OWN_ID = regex.compile(r"(?<!\\)\{#[\w-]++\}$")
_LINKED = regex.compile(r"""(?:\]\(|\]:[ \t]*+|href=["']?)[^\s#()"']*+#([^\s()"'<>]++)""")
_NOT_IN_ID = regex.compile(r"[^\p{L}\p{M}\p{N}_ -]")
_NOT_COMPARED = regex.compile(r"[^\p{L}\p{N}]")


class Headings:
    """Links from other files are not known here, so every heading but the page's title keeps it."""

    def __init__(self, body: str, headings: Iterable[str]) -> None:
        self._seen: Counter[str] = Counter()
        self._has_own_ids = any(map(_HAS_OWN_ID.search, headings))
        # Site generators differ in what they do with accents and punctuation.
        self._linked: dict[str, set[str]] = {}
        for linked in map(unquote, _LINKED.findall(body)):
            self._linked.setdefault(_compared(linked), set()).add(linked)

    def anchors(self, tokens: Sequence[Token], hole: Hole, tail: str, is_top: bool) -> Piece:
        """What goes between the heading's text and its tail."""
        is_title = is_top and not self._seen
        name = _NOT_IN_ID.sub("", "".join(map(_shown, tokens)).strip().lower()).replace(" ", "-")
        earlier = self._seen[name]
        self._seen[name] += 1
        if _OWN_ID.search(tail) or not name:
            return ""
        name += f"-{earlier}" if earlier else ""
        linked = self._linked.get(_compared(name), set())
        names = sorted(linked if is_title else {name, *linked})
        names = [n for n in names if f'"{n}"' not in tail and regex.fullmatch(r"[\w.:-]+", n)]
        own = f" {{#{names.pop()}}}" if names and self._has_own_ids and not tail else ""
        written = "".join(f'<a id="{name}"></a>' for name in names) + own
        return Later(lambda: written if hole.is_translated else "")


def _shown(token: Token) -> str:
    if not token.kind:
        return token.value
    raw = joined(token.raw)
    return raw.strip("`") if raw.startswith(("`", ":", "$")) else ""


def _compared(name: str) -> str:
    return _NOT_COMPARED.sub("", unicodedata.normalize("NFKD", name).lower())
