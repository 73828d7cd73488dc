"""An OpenDocument paragraph as leaves, and its spaces as the standard reads and writes them."""

from collections.abc import Iterable, Iterator, Mapping

import regex
from lxml import etree

from termwise.formats.layout.flow import Leaf, Path, Wrapper, attributes_of
from termwise.formats.office.runs import Look
from termwise.formats.xmlstream import Element

TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_SPAN, _SPACES, _STYLE_NAME = f"{TEXT}span", f"{TEXT}s", f"{TEXT}style-name"
_LIBREOFFICE = "{urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0}"
_UNIQUE = {f"{TEXT}a", f"{TEXT}meta", f"{_LIBREOFFICE}content-control"}
_UNWRAPPED = {f"{TEXT}ruby", f"{TEXT}ruby-base"}
_DROPPED = {f"{TEXT}ruby-text", f"{TEXT}soft-page-break"}
_MARK = regex.compile(r".*\}(bookmark|change|annotation|.*-mark)(-start|-end)?")
_WHITE = regex.compile(r"[ \t\r\n]+")
_SPELLED = regex.compile(r"(\t|\r?\n|(?<=^| ) +)")
# More than so many spaces are a code, so that a small file cannot ask for a huge text.
_MOST_SPACES = 80


class Reader:
    """Of one paragraph."""

    def __init__(self, looks: Mapping[str, Look]) -> None:
        self._looks = looks
        self._is_after_space = True

    def leaves(self, parent: Element, path: Path = ()) -> Iterator[Leaf]:
        if parent.text:
            yield from self._text(parent.text, path)
        for element in parent:
            if isinstance(tag := element.tag, str) and tag not in _DROPPED:
                yield from self._element(element, tag, path)
            if element.tail:
                yield from self._text(element.tail, path)

    def _element(self, element: Element, tag: str, path: Path) -> Iterator[Leaf]:
        if tag == _SPAN or (tag in _UNIQUE and (element.text or len(element))):
            yield from self.leaves(element, (*path, self._wrapper(element, tag)))
        elif tag in _UNWRAPPED:
            yield from self.leaves(element, path)
        elif tag == _SPACES and (count := _count(element)):
            self._is_after_space = False
            yield Leaf(path, " " * count)
        elif tag != f"{OFFICE}event-listeners":
            is_mark = bool(_MARK.fullmatch(tag))
            self._is_after_space &= is_mark
            yield Leaf(path, element, is_code=True, is_mark=is_mark)

    def _wrapper(self, element: Element, tag: str) -> Wrapper:
        attributes = attributes_of(element)
        if tag != _SPAN:
            listeners = tuple(element.iterchildren(f"{OFFICE}event-listeners"))
            return Wrapper(tag, attributes, is_unique=True, properties=listeners)
        look = (
            part
            for own in attributes
            for part in (self._looks.get(own[1], (own,)) if own[0] == _STYLE_NAME else (own,))
        )
        return Wrapper(tag, attributes, tuple(look))

    def _text(self, written: str, path: Path) -> Iterator[Leaf]:
        text = _WHITE.sub(" ", written)
        if text := text.removeprefix(" ") if self._is_after_space else text:
            self._is_after_space = text.endswith(" ")
            yield Leaf(path, text)


def _count(spaces: Element) -> int:
    """0 if it is no small number."""
    written = spaces.get(f"{TEXT}c", "1")
    return int(written) if written.isdecimal() and float(written) <= _MOST_SPACES else 0


def spelled(leaves: Iterable[Leaf]) -> Iterator[Leaf]:
    """A reader drops a space that follows another or starts a paragraph, but not an element."""
    is_after_space = True
    for leaf in leaves:
        if not isinstance(text := leaf.content, str):
            is_after_space &= leaf.is_mark or text is None
            yield leaf
            continue
        parts = _SPELLED.split(text if is_after_space else f".{text}")
        parts[0] = parts[0] if is_after_space else parts[0][1:]
        for number, part in enumerate(parts):
            if part:
                yield Leaf(leaf.path, _white_space(part) if number % 2 else part)
        is_after_space = text.endswith(" ")


def _white_space(text: str) -> Element:
    if text[0] != " ":
        return etree.Element(f"{TEXT}tab" if text == "\t" else f"{TEXT}line-break")
    return etree.Element(_SPACES, {f"{TEXT}c": str(len(text))} if len(text) > 1 else {})
