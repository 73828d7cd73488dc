"""Word: body, tables, text boxes, headers, footers, notes and comments."""

from collections.abc import Iterable, Iterator

import regex

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.office import docx_language, drawing
from termwise.formats.office.package import Package
from termwise.formats.office.runs import (
    Frozen,
    Group,
    Item,
    Opaque,
    Paragraph,
    Run,
    content_of,
    look,
    paragraph_slots,
)
from termwise.formats.source import SourceFile
from termwise.formats.xml_file import child, sibling_tag
from termwise.formats.xmlstream import Element, local_name

_CONTAINERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo", "fldSimple"}
_DROPPED = {"proofErr", "lastRenderedPageBreak", "softHyphen"}
_MARKS = regex.compile(r"(bookmark|commentRange|perm|move\w+Range)(Start|End)")
# The results of other fields are worked out by Word: page numbers, dates, counters.
_FIELD_WITH_PROSE = regex.compile(
    r"\s*(HYPERLINK|TOC|REF|STYLEREF|FORMTEXT|INDEX|IF|QUOTE|TITLE|SUBJECT|DOCPROPERTY)\b", regex.I
)
# Older versions of Word write a reading as an equation that overlays it on its word.
_RUBY_FIELD = regex.compile(
    r"\s*EQ\b[^(]*\\o\s*(?:\\a\w)?\(\\s\s*\\(?:up|do) ?\d+\([^()]*\)[,;](.+)\)\s*"
)


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    package = Package(file)
    if not (roots := package.parts(r"word/document\d*\.xml")):
        raise package.damaged()
    roots += package.parts(r"word/(header|footer|footnotes|endnotes|comments)\d*\.xml")
    pair = choose("", "")
    make_run = docx_language.RunMaker(pair.target)
    slots = []
    for root in roots:
        paragraphs = [Paragraph(p, _items(p), make_run) for p in root.iter(sibling_tag(root, "p"))]
        slots += paragraph_slots(paragraphs, pair, docx_language.turn)
    for root in roots + package.parts(f"word/{drawing.SHARED_PARTS}"):
        slots += drawing.slots(root, pair)
    return Content(pair, slots, package.data)


def _items(parent: Element) -> list[Item]:
    items = [item for part in content_of(parent) for item in _items_of(part)]
    if all(isinstance(item, Run) for item in items):
        return items
    return _with_fields(_out_of_words(items))


def _items_of(element: Element) -> Iterator[Item]:
    name = local_name(element)
    if name == "r" and "math" not in element.tag:
        properties = child(element, "rPr")
        own = look(properties)
        for part in element.iterchildren("*"):
            if (kind := local_name(part)) in ("t", "noBreakHyphen"):
                yield Run(part.text or "" if kind == "t" else "\u2011", properties, own)
            elif kind == "ruby":  # its reading spells the source, so a translation has none
                for base in part.iterchildren("{*}rubyBase"):
                    yield from (item for run in content_of(base) for item in _items_of(run))
            elif kind != "rPr" and kind not in _DROPPED:
                yield Opaque(part, element)
    elif name == "sdt" and (inside := child(element, "sdtContent")) is not None:
        # Word fills a control that is bound to data anew when it opens the file.
        is_bound = element.find("{*}sdtPr/{*}dataBinding") is not None
        yield (
            Opaque(element) if is_bound else Group(_items(inside), [Opaque(element)], inside=inside)
        )
    elif name in _CONTAINERS and (
        name != "fldSimple"
        or _FIELD_WITH_PROSE.match(element.get(sibling_tag(element, "instr"), ""))
    ):
        yield Group(_items(element), [Opaque(element)], inside=element)
    elif name not in _DROPPED:
        yield Opaque(element)


def _out_of_words(items: list[Item]) -> list[Item]:
    """A bookmark in the middle of a word, as where the cursor last stood, moves to its end."""
    placed: list[Item] = []
    waiting: list[Item] = []
    for item in items:
        last = placed[-1] if placed else None
        is_mark = isinstance(item, Opaque) and _MARKS.fullmatch(local_name(item.element))
        if is_mark and isinstance(last, Run) and last.text[-1:].isalnum():
            waiting.append(item)
        elif waiting and isinstance(item, Run) and (rest := regex.match(r"\w+", item.text)):
            placed.append(Run(rest[0], item.properties, item.look))
            if remainder := item.text[rest.end() :]:
                placed += [*waiting, Run(remainder, item.properties, item.look)]
                waiting = []
        else:
            placed += [*waiting, item]
            waiting = []
    return placed + waiting


def _field_mark(item: Item) -> str | None:
    if isinstance(item, Opaque) and local_name(item.element) == "fldChar":
        return item.element.get(sibling_tag(item.element, "fldCharType"))
    return None


def _with_fields(items: Iterable[Item]) -> list[Item]:
    """A field's marks and instruction never part. One may also span paragraphs."""
    levels: list[list[Item]] = [[]]
    for item in items:
        if (mark := _field_mark(item)) == "begin":
            levels.append([])
        levels[-1].append(item)
        if mark == "end" and len(levels) > 1:
            field = levels.pop()
            levels[-1] += _field(field, is_whole=True)
    while len(levels) > 1:
        field = levels.pop()
        levels[-1] += _field(field, is_whole=False)
    return levels[0]


def _field(items: list[Item], is_whole: bool) -> list[Item]:
    marks = list(map(_field_mark, items))
    cut = marks.index("separate") + 1 if "separate" in marks else len(items)
    parts = (item.element for item in items[:cut] if isinstance(item, Opaque))
    instruction = "".join(part.text or "" for part in parts if local_name(part) == "instrText")
    if not is_whole:
        return [Frozen(items[:cut]), *items[cut:]]
    if ruby := _RUBY_FIELD.fullmatch(instruction):
        run = next((i.run for i in reversed(items[: cut - 1]) if isinstance(i, Opaque)), None)
        properties = None if run is None else child(run, "rPr")
        return [Run(ruby[1], properties, look(properties))]
    if cut < len(items) and _FIELD_WITH_PROSE.match(instruction):
        return [Group(items[cut:-1], items[:cut], items[-1:])]
    return [Frozen(items)]
