"""ICU MessageFormat, with the `choice` of Java's: a message as a tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from termwise.formats.plurals import CATEGORIES
from termwise.text.segment import Code, Segment

CHOICE = re.compile(r"\{\s*([\w.-]+)\s*,\s*(plural|selectordinal|select|choice)\s*,")
_DEEPEST, _LONGEST = 20, 20_000
_CODE = "\ufffc"
_OFFSET = re.compile(r"\s*offset\s*:\s*(\d{1,6})")
_KEY = re.compile(r"\s*([^\s{}]+)\s*\{")
_RANGE = re.compile(r"\s*([-\d.∞]+\s*[#<≤])")
_END = re.compile(r"\s*\}")
_ARGUMENT = re.compile(r"\{\{[^{}]*\}\}|\{\s*([\w.-]+)\s*(?:,(?:[^{}]|\{[^{}]*\})*)?\}")
_PLAIN = re.compile(rf"[^{{}}#|'{_CODE}]+|.", re.S)
_QUOTED = r"'[{}%s](?:[^'\ufffc]|'')*+'?"
_QUOTED_BRACE = re.compile(r"'[{}]+'")
_EXACT = re.compile(r"=-?\d{1,9}(?:\.\d+)?")


class BrokenMessage(Exception):
    pass


class Selector(NamedTuple):
    name: str
    kind: str
    offset: int = 0

    @property
    def is_plural(self) -> bool:
        return self.kind in ("plural", "selectordinal")

    def __str__(self) -> str:
        return f"{{{self.name}, {self.kind}}}"


@dataclass(frozen=True)
class Fixed:
    """An argument, or quoted syntax, as it is written."""

    raw: str
    name: str = ""


@dataclass(frozen=True)
class Count:
    """The sign `#`."""

    of: Selector


@dataclass
class Choice:
    selector: Selector
    head: str
    branches: dict[str, list[Node]]


Node = str | Code | Fixed | Count | Choice


def walk(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Choice):
            for branch in node.branches.values():
                yield from walk(branch)


def parse(message: Segment, quotes: bool) -> list[Node]:
    """`quotes`: an apostrophe before a brace begins literal text. Not so in Flutter or Angular."""
    if len(message.text) > _LONGEST:
        raise BrokenMessage(f"it is longer than the limit of {_LONGEST:,} characters")
    return _Parser(message, quotes).nodes(None, 0)


class _Parser:
    def __init__(self, message: Segment, quotes: bool) -> None:
        self._quotes, self._at, self._text = quotes, 0, ""
        self._codes: dict[int, Code] = {}
        for part in message.parts:
            if isinstance(part, Code):
                self._codes[len(self._text)] = part
            self._text += part if isinstance(part, str) else _CODE

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def nodes(self, parent: Selector | None, depth: int) -> list[Node]:
        special = (
            "#"
            if parent and parent.is_plural
            else "|"
            if parent and parent.kind == "choice"
            else ""
        )
        quoted = re.compile(_QUOTED % special) if self._quotes else _QUOTED_BRACE
        found: list[Node] = []
        while sign := self._text[self._at : self._at + 1]:
            if parent and (sign == "}" or sign == special == "|"):
                return found
            if sign == "}":
                raise BrokenMessage("a closing brace has no opening one")
            if sign == "{":
                found.append(self._argument(depth))
            elif self._text.startswith("''", self._at):
                self._at += 2
                found.append("'")
            elif sign == "'" and (literal := self._take(quoted)):
                found.append(Fixed(literal[0] + "'" * (literal[0].count("'") % 2)))
            elif parent and sign == special:
                self._at += 1
                found.append(Count(parent))
            else:
                code, plain = self._codes.get(self._at), self._take(_PLAIN)
                found.append(code or (plain[0] if plain else ""))
        if parent:
            raise BrokenMessage(f"{parent} is not closed; look at its braces and apostrophes")
        return found

    def _argument(self, depth: int) -> Node:
        start = self._at
        if head := self._take(CHOICE):
            if depth >= _DEEPEST:
                raise BrokenMessage(f"it is nested deeper than the limit of {_DEEPEST}")
            offset = self._take(_OFFSET)
            selector = Selector(head[1], head[2], int(offset[1]) if offset else 0)
            read = self._ranges if selector.kind == "choice" else self._branches
            return Choice(selector, self._text[start : self._at], read(selector, depth + 1))
        if (found := self._take(_ARGUMENT)) and _CODE not in found[0]:
            return Fixed(found[0], found[1] or "")
        raise BrokenMessage("an opening brace begins no argument")

    def _branches(self, selector: Selector, depth: int) -> dict[str, list[Node]]:
        branches: dict[str, list[Node]] = {}
        while not self._take(_END):
            if not (found := self._take(_KEY)):
                raise BrokenMessage(f"{selector} is not closed, or has text between its branches")
            key = found[1]
            if key in branches:
                raise BrokenMessage(f"{selector} has the branch {key} twice")
            if selector.is_plural and key not in CATEGORIES and not _EXACT.fullmatch(key):
                raise BrokenMessage(f"{key} is not a plural form")
            branches[key] = self.nodes(selector, depth)
            self._at += 1
        # Angular, which names its selectors so, does without.
        if "other" not in branches and not (branches and selector.name.startswith("VAR_")):
            raise BrokenMessage(f"{selector} lacks the branch other")
        return branches

    def _ranges(self, selector: Selector, depth: int) -> dict[str, list[Node]]:
        branches = {}
        while found := self._take(_RANGE):
            branches[found[1]] = self.nodes(selector, depth)
            self._at += 1
            if self._text[self._at - 1] == "}":
                return branches
        raise BrokenMessage(f"a range of {selector} does not begin with its number")
