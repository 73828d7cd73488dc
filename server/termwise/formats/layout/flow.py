"""Text under nested formatting, read as a flat row of leaves and nested again once translated."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, cast

import regex
from lxml import etree

from termwise.formats.content import Note, Slot
from termwise.formats.office.runs import Frozen, Group, Item, Look, Paragraph, Run, plain_run
from termwise.formats.xml_file import append_text
from termwise.formats.xmlstream import Element, writable
from termwise.text.segment import Code, Kind, Segment

_WORD = regex.compile(r"[\w\xad]*")
_SOFT_HYPHEN = "\xad"

Attributes = tuple[tuple[str, str], ...]


def attributes_of(element: Element) -> Attributes:
    return tuple(cast("list[tuple[str, str]]", element.items()))


@dataclass(eq=False, slots=True)
class Wrapper:
    """An element around text."""

    tag: str
    attributes: Attributes = ()
    look: Look = ()
    is_unique: bool = False
    """As a link is. Mere formatting may be repeated or left out."""
    properties: Sequence[Element] = ()
    translated: Wrapper | None = None
    """What stands in its place around a translation, if not itself."""


Path = tuple[Wrapper, ...]


class Leaf(NamedTuple):
    path: Path
    content: str | Element | None
    """None only keeps the wrappers in place."""
    is_code: bool = False
    is_mark: bool = False
    """A code without width, such as a bookmark."""


@dataclass(slots=True)
class _Text(Run):
    path: Path


@dataclass(slots=True)
class _Kept(Frozen):
    leaves: list[Leaf]


@dataclass(slots=True)
class _Within(Group):
    path: Path = ()
    plain: Path = ()


class Flow:
    """The content of one element: a paragraph, a story or a cell."""

    __slots__ = ("_rows", "holder", "is_changed")

    def __init__(self, holder: Element) -> None:
        self.holder, self.is_changed = holder, False
        self._rows: list[list[Leaf]] = []

    def keep(self, leaves: list[Leaf]) -> None:
        self._rows.append(leaves)

    def paragraph(self, leaves: list[Leaf]) -> list[Slot]:
        """Its slot, if it has text."""
        if not any(_text_of(leaf).strip() for leaf in leaves):
            self.keep(leaves)
            return []
        filled = [number for number, leaf in enumerate(leaves) if leaf.content is not None]
        start, end = filled[0], filled[-1] + 1
        self._rows += filter(None, (leaves[:start], row := leaves[start:end], leaves[end:]))
        paragraph = _Paragraph(self, row)
        return [Slot(paragraph.source, paragraph.fill)]

    def write(self, spell: Callable[[list[Leaf]], Iterable[Leaf]] = list) -> None:
        """`spell` turns text into what the format writes for it."""
        if self.is_changed:
            # What was there goes last, since its codes are moved out of it.
            self.holder.append(end_of_old := etree.Comment(""))
            _nest(list(spell([leaf for row in self._rows for leaf in row])), self.holder)
            self.holder.text = end_of_old.tail
            del self.holder[: self.holder.index(end_of_old) + 1]
            self.is_changed = False


def _text_of(leaf: Leaf) -> str:
    return leaf.content if isinstance(leaf.content, str) and not leaf.is_code else ""


def _out_of_words(leaves: list[Leaf]) -> list[Leaf]:
    """A mark in the middle of a word moves to its end."""
    placed: list[Leaf] = []
    waiting: list[Leaf] = []
    for leaf in leaves:
        if leaf.is_mark and placed and _text_of(placed[-1])[-1:].isalnum():
            waiting.append(leaf)
            continue
        text = _text_of(leaf)
        word = _WORD.match(text) if waiting else None
        if word and word[0]:
            placed.append(leaf._replace(content=word[0]))
            if rest := text[word.end() :]:
                placed += [*waiting, leaf._replace(content=rest)]
                waiting = []
        else:
            placed += [*waiting, leaf]
            waiting = []
    return placed + waiting


def _items(leaves: list[Leaf], depth: int) -> Iterator[Item]:
    """Each unique wrapper from that depth on makes a group."""

    def outermost(leaf: Leaf) -> Path:
        for index in range(depth, len(leaf.path)):
            if leaf.path[index].is_unique:
                return leaf.path[: index + 1]
        return ()

    for around, own in groupby(leaves, outermost):
        if not around:
            yield from map(_item, own)
        elif any(map(_text_of, inside := list(own))):
            inner = list(_items(inside, len(around)))
            yield _Within(inner, [], path=around, plain=_plain(inside, len(around)))
        else:
            yield _Kept([], inside)


def _item(leaf: Leaf) -> Item:
    if not (text := _text_of(leaf)):
        return _Kept([], [leaf])
    look: Look = ()
    for wrapper in leaf.path:
        look += wrapper.look
    return _Text(text.replace(_SOFT_HYPHEN, ""), None, look, leaf.path)


def _plain(leaves: list[Leaf], depth: int) -> Path:
    """The place for new text between groups, where the source has none."""
    path = next(filter(_text_of, leaves)).path
    return (*path[:depth], *(wrapper for wrapper in path[depth:] if not wrapper.is_unique))


def _shared(one: Sequence[Wrapper], other: Sequence[Wrapper]) -> int:
    depth = 0
    for own, theirs in zip(one, other, strict=False):
        if own is not theirs:
            break
        depth += 1
    return depth


class _Paragraph(Paragraph):
    def __init__(self, flow: Flow, row: list[Leaf]) -> None:
        self._flow, self._row = flow, row
        self._inner: dict[int, Run | None] = {}
        shown = [
            leaf for leaf in row if leaf.content is not None or any(w.is_unique for w in leaf.path)
        ]
        if any(leaf.is_mark for leaf in shown):
            shown = _out_of_words(shown)
        # What encloses the whole paragraph needs no code.
        self._depth = min(_shared(shown[0].path, leaf.path) for leaf in shown)
        super().__init__(flow.holder, list(_items(shown, self._depth)), plain_run)

    def _code(self, kind: Kind, item: Item, usual: Run | None = None) -> Code:
        code = super()._code(kind, item, usual)
        self._inner[code.id] = usual
        return code

    def fill(self, target: Segment, _: Sequence[Note]) -> None:
        if target.parts:
            self._row[:] = map(_in_translation, self._leaves(target))
            self._flow.is_changed = True

    def _leaves(self, target: Segment) -> list[Leaf]:
        usual = self._usual
        paths = [usual.path if isinstance(usual, _Text) else _plain(self._row, self._depth)]
        leaves: list[Leaf] = []
        for part in target.parts:
            if isinstance(part, str):
                leaves.append(Leaf(paths[-1], writable(part)))
                continue
            item, usual = self._natives[part.id][0], self._inner[part.id]
            if isinstance(item, _Kept):
                leaves += item.leaves
            elif part.kind is Kind.CLOSE:
                paths.pop()
                # A link that has lost its text is still referred to.
                if isinstance(item, _Within) and not (leaves and item.path[-1] in leaves[-1].path):
                    leaves.append(Leaf(item.path, None))
            elif isinstance(item, _Within):
                own = usual.path if isinstance(usual, _Text) else ()
                paths.append(own if item.path[-1] in own else item.plain)
            elif isinstance(item, _Text):
                paths.append(item.path)
        return leaves


def _in_translation(leaf: Leaf) -> Leaf:
    for wrapper in leaf.path:
        if wrapper.translated:
            return leaf._replace(path=tuple(own.translated or own for own in leaf.path))
    return leaf


def _nest(leaves: list[Leaf], holder: Element) -> None:
    """A unique wrapper stays open until its last leaf, so that it is never written twice."""
    last = {w: n for n, leaf in enumerate(leaves) for w in leaf.path if w.is_unique}
    opened: list[Wrapper] = []
    parents = [holder]
    for number, (path, content, *_) in enumerate(leaves):
        shared = _shared(path, opened)
        while len(opened) > shared and last.get(opened[-1], -1) < number:
            opened.pop()
            parents.pop()
        for wrapper in path[shared:]:
            if not wrapper.is_unique or wrapper not in opened:
                opened.append(wrapper)
                parents.append(etree.SubElement(parents[-1], wrapper.tag, dict(wrapper.attributes)))
                for properties in wrapper.properties:
                    parents[-1].append(deepcopy(properties))
        if isinstance(content, str):
            append_text(parents[-1], content)
        elif content is not None:
            content.tail = None
            parents[-1].append(content)
