"""JSON and ARB. Comments and trailing commas are taken, as browsers and editors take them."""

import json
import re
from functools import partial

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.splice import Text
from termwise.formats.source import SourceFile
from termwise.formats.strings import tree
from termwise.formats.strings.tree import DEEPEST, Leaf, Tree
from termwise.formats.strings.values import Escapes
from termwise.text.segment import Segment, Span

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_TOKEN = re.compile(rf'{_STRING}|{_COMMENT}|[{{}}\[\],]|[^\s"{{}}\[\],:/]++')
_NOT_STRICT = re.compile(rf'({_STRING}|"[^\n]*)|{_COMMENT}|,(?=(?>\s+|{_COMMENT})*+[}}\]])')
_ESCAPES = Escapes(
    r"\\u([\dA-Fa-f]{4})|\\(.)",
    {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"},
    r'["\\\0-\x1f\u2028\u2029]',
)
_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7])")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text = Text.read(file)
    _check(file, text.text)
    return tree.content(file, text, _tree(file, text.text), choose)


def _check(file: SourceFile, text: str) -> None:
    strict = _NOT_STRICT.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
    try:
        json.loads(strict, parse_int=len)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise file.error(f"malformed JSON: {cause}", error.lineno) from None
    except RecursionError:
        raise file.error(f"nested deeper than the limit of {DEEPEST}") from None


def _tree(file: SourceFile, text: str) -> Tree:
    is_ascii = text.isascii() and bool(_ESCAPED_LETTER.search(text))
    found, comment, start, awaits_key = Tree(), "", 0, False
    path: list[str | int] = []
    for token in _TOKEN.finditer(text):
        raw = token[0]
        if raw in ("{", "["):
            path.append("" if (awaits_key := raw == "{") else 0)
            if len(path) > DEEPEST:
                raise file.error(f"nested deeper than the limit of {DEEPEST}")
        elif raw in ("}", "]"):
            path.pop()
        elif raw == ",":
            awaits_key = isinstance(path[-1], str)
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        elif raw[0] == "/":
            is_beside = (
                found.leaves and text.find("\n", found.leaves[-1].span.end, token.start()) < 0
            )
            if is_beside:
                found.leaves[-1].comment += raw.strip("/*")
            else:
                comment = comment[-400:] + raw.strip("/*")
        else:
            value = _ESCAPES.read(raw[1:-1]) if raw[0] == '"' else None
            span, write = Span(*token.span()), partial(_written, raw, is_ascii)
            if awaits_key:
                path[-1], start, awaits_key = value or "", span.start, False
                if len(path) == 1:
                    found.roots[value or ""] = span, write
            else:
                found.leaves.append(Leaf(tuple(path), value, span, write, start, ",", comment))
                comment = ""
    return found


def _written(raw: str, is_ascii: bool, target: Segment) -> str:
    return f'"{_ESCAPES.write(target.text, raw, is_ascii)}"'
