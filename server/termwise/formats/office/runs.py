"""Paragraphs of formatted runs, as Word, PowerPoint and Excel all have them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from lxml import etree

from termwise.formats.content import Note, Slot
from termwise.formats.xml_file import XML_SPACE, shallow_copy, sibling_tag
from termwise.formats.xmlstream import Element, local_name, writable
from termwise.text.languages import Pair, is_right_to_left
from termwise.text.segment import Code, Kind, Part, Segment

_PROOFING = {"lang", "altLang", "noProof", "dirty", "err", "smtClean", "hint"}
_BEFORE, _AFTER = {"pPr", "sdtPr", "smartTagPr", "customXmlPr"}, {"endParaRPr", "phoneticPr"}

Look = tuple[object, ...]


def look(properties: Element | None) -> Look:
    """Equal for runs that differ only in proofing marks."""
    if properties is None:
        return ()
    own = sorted(
        (k, v) for k, v in properties.items() if str(k).rpartition("}")[2] not in _PROOFING
    )
    inner = [
        (name, found)
        for part in properties.iterchildren("*")
        if (name := local_name(part)) not in _PROOFING
        and ((found := look(part)) or name != "rFonts")
    ]
    return (*own, *inner)


@dataclass
class Run:
    text: str
    properties: Element | None
    look: Look


@dataclass
class Opaque:
    """An element that is moved whole."""

    element: Element
    run: Element | None = None
    """The run that it is part of. It gets a copy of that to itself."""


@dataclass
class Frozen:
    """Items that stay together and as they are."""

    items: list[Item]


@dataclass
class Group:
    """Content inside an element, as a link's is; or between two marks, as a field's is."""

    items: list[Item]
    opening: list[Item]
    closing: list[Item] = field(default_factory=list)
    inside: Element | None = None


Item = Run | Opaque | Frozen | Group
MakeRun = Callable[[Element, str, Element | None], Element]
"""From the paragraph, a text and properties to copy."""


def plain_run(paragraph: Element, text: str, properties: Element | None) -> Element:
    run = paragraph.makeelement(sibling_tag(paragraph, "r"))
    if properties is not None:
        run.append(deepcopy(properties))
    etree.SubElement(run, sibling_tag(paragraph, "t")).text = writable(text)
    return run


def run_with_spaces(paragraph: Element, text: str, properties: Element | None) -> Element:
    """Word and Excel drop a text's outer space unless they are told to keep it."""
    run = plain_run(paragraph, text, properties)
    run[-1].set(XML_SPACE, "preserve")
    return run


def content_of(parent: Element) -> list[Element]:
    """Its children, without its own properties."""
    return [c for c in parent.iterchildren("*") if local_name(c) not in _BEFORE | _AFTER]


class Paragraph:
    """The plainest format of each level needs no code; the others become pairs."""

    def __init__(self, element: Element, items: Sequence[Item], make_run: MakeRun) -> None:
        self.element, self._make_run = element, make_run
        self._natives: dict[int, tuple[Item, Element | None]] = {}
        self._usual = _usual(items)
        self.source = Segment.of(*self._parts(items, self._usual))

    def _code(self, kind: Kind, item: Item, usual: Run | None = None) -> Code:
        self._natives[len(self._natives) + 1] = item, usual.properties if usual else None
        return Code(kind, len(self._natives))

    def _parts(self, items: Sequence[Item], usual: Run | None) -> Iterator[Part]:
        for key, alike in groupby(items, lambda i: i.look if isinstance(i, Run) else id(i)):
            item, *more = alike
            if isinstance(item, Opaque | Frozen):
                yield self._code(Kind.STANDALONE, item)
            elif isinstance(item, Group):
                inner = _usual(item.items) or usual
                code = self._code(Kind.OPEN, item, inner)
                yield from (code, *self._parts(item.items, inner), Code(Kind.CLOSE, code.id))
            else:
                text = item.text + "".join(run.text for run in more if isinstance(run, Run))
                if usual is None or key == usual.look:
                    yield text
                else:
                    code = self._code(Kind.OPEN, item, item)
                    yield from (code, text, Code(Kind.CLOSE, code.id))

    def fill(self, target: Segment, _: Sequence[Note]) -> None:
        _clear(self.element)
        last = [part for part in self.element.iterchildren("*") if local_name(part) in _AFTER]
        levels = [(self.element, self._usual.properties if self._usual else None)]
        for part in target.parts:
            parent, properties = levels[-1]
            if isinstance(part, str):
                parent.append(self._make_run(self.element, part, properties))
                continue
            item, own = self._natives[part.id]
            if isinstance(item, Opaque | Frozen):
                self._put([item], parent)
            elif part.kind is Kind.CLOSE:
                levels.pop()
                self._put(item.closing if isinstance(item, Group) else [], levels[-1][0])
            else:
                levels.append(
                    (self._open(item, parent) if isinstance(item, Group) else parent, own)
                )
        self.element.extend(last)

    def _open(self, group: Group, parent: Element) -> Element:
        """Returns the parent of its content."""
        self._put(group.opening, parent)
        if group.inside is None:
            return parent
        _clear(group.inside)
        return group.inside

    def _put(self, items: Sequence[Item], parent: Element) -> None:
        """Untranslated. Elements are moved, since they may hold paragraphs of their own."""
        for item in items:
            if isinstance(item, Run):
                parent.append(self._make_run(self.element, item.text, item.properties))
            elif isinstance(item, Frozen):
                self._put(item.items, parent)
            elif isinstance(item, Group):
                self._put(item.items, self._open(item, parent))
                self._put(item.closing, parent)
            elif item.run is None:
                parent.append(item.element)
            else:
                run = shallow_copy(item.run, parent)
                run.extend([*map(deepcopy, item.run.iterchildren("{*}rPr")), item.element])


def _clear(parent: Element) -> None:
    for part in content_of(parent):
        parent.remove(part)


def _usual(items: Sequence[Item]) -> Run | None:
    runs = [item for item in items if isinstance(item, Run)]
    if len(runs) < 2:
        return runs[0] if runs else None
    sizes: Counter[Look] = Counter()
    for run in runs:
        sizes[run.look] += len(run.text.strip())
    return min(runs, key=lambda run: (not sizes[run.look], len(run.look), -sizes[run.look]))


def paragraph_slots(
    paragraphs: Iterable[Paragraph], pair: Pair, turn: Callable[[Element, bool], None]
) -> list[Slot]:
    """`turn` makes a paragraph go right to left, or not, if its translation goes the other way."""
    source_way, target_way = map(is_right_to_left, pair)

    def fill(paragraph: Paragraph, target: Segment, notes: Sequence[Note]) -> None:
        paragraph.fill(target, notes)
        if target.text != paragraph.source.text:
            turn(paragraph.element, target_way)

    return [
        Slot(p.source, p.fill if source_way == target_way else partial(fill, p))
        for p in paragraphs
        if p.source.text.strip()
    ]


def simple_slot(element: Element, attribute: str = "") -> Slot:
    """An attribute, or an element's text."""
    text = element.get(attribute, "") if attribute else element.text or ""
    return Slot(Segment.of(text), partial(_fill_simple, element, attribute))


def _fill_simple(element: Element, attribute: str, target: Segment, _: Sequence[Note]) -> None:
    if attribute:
        element.set(attribute, writable(target.text))
    else:
        element.text = writable(target.text)
