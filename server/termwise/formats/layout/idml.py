"""InDesign's IDML: stories with their tables and notes, variables, and image descriptions."""

from collections.abc import Iterator

import regex

from termwise.formats.content import ChooseLanguages, Content, Slot
from termwise.formats.layout.flow import Flow, Leaf, Path, Wrapper
from termwise.formats.office.package import Package
from termwise.formats.office.runs import Look, look, simple_slot
from termwise.formats.source import SourceFile
from termwise.formats.xmlstream import Element

_PARAGRAPHS, _CHARACTERS = "ParagraphStyleRange", "CharacterStyleRange"
_HOLDERS = ("Story", "Cell", "Footnote", "Note", "HiddenText")
_WRAPPERS = {_PARAGRAPHS, _CHARACTERS, "Change", "XMLElement", "EndnoteRange"}
_WRAPPERS |= {"HyperlinkTextSource", "CrossReferenceSource"}
_MARKS = {"HyperlinkTextDestination", "ParagraphDestination", "PageReference", "Note", "Change"}
_MARKS |= {"HiddenText", "XMLComment", "XMLInstruction", "XMLAttribute"}
_NO_STYLE = ("AppliedCharacterStyle", "CharacterStyle/$ID/[No character style]")
# These belong to the source's very letters: their readings, and the space between two of them.
_OF_THE_SOURCE = ("Ruby", "KerningValue")
_NOT_SEEN = (*_OF_THE_SOURCE, "AppliedLanguage", "Date", "UserName", "AppliedDocumentUser")
# A tab, a forced line break, and the stand-ins for markers and anchored objects.
_SPECIAL = regex.compile("([\t\n\u2028\ufeff\ufffc])")
_DESCRIBED = regex.compile(rb'CustomAltText="(?!\$ID/"|")')


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    package = Package(file)
    if not (maps := package.parts(r"designmap\.xml")):
        raise package.damaged()
    listed = {story.get("src") for story in maps[0].iterchildren("{*}Story")}
    if not listed <= set(package.names(".*")):
        raise package.damaged()
    stories = package.parts(r"Stories/[^/]+\.xml")
    flows = [Flow(holder) for story in stories for holder in _holders(story)]
    reader = _Reader()
    slots = [slot for flow in flows for slot in reader.slots(flow)]
    slots += map(simple_slot, maps[0].iterfind(".//CustomTextVariablePreference//Contents"))
    spreads = package.names(r"(Master)?Spreads/[^/]+\.xml")
    described = (package.part(name) for name in spreads if _DESCRIBED.search(package.read(name)))
    for root in (*stories, *described):
        for options in root.iter("ObjectExportOption"):
            if options.get("CustomAltText", "$ID/") != "$ID/":
                slots.append(simple_slot(options, "CustomAltText"))

    def render() -> bytes:
        for flow in flows:
            flow.write()
        return package.data()

    return Content(choose("", ""), slots, render)


def _is_deleted(element: Element) -> bool:
    return element.get("ChangeType") == "DeletedText"


def _holders(story: Element) -> Iterator[Element]:
    return (
        h for h in story.iter(*_HOLDERS) if not any(map(_is_deleted, h.iterancestors("Change")))
    )


class _Reader:
    def __init__(self) -> None:
        self._looks: dict[object, Look] = {}

    def slots(self, flow: Flow) -> Iterator[Slot]:
        """A paragraph ends at a <Br/>, however deep that lies."""
        row: list[Leaf] = []
        for leaf in self._leaves(flow.holder, ()):
            element = None if isinstance(leaf.content, str) else leaf.content
            if not leaf.path or (element is not None and element.tag in ("Br", "Table")):
                yield from flow.paragraph(row)
                flow.keep([leaf])
                row = []
            else:
                row.append(leaf)
        yield from flow.paragraph(row)

    def _leaves(self, parent: Element, path: Path) -> Iterator[Leaf]:
        is_empty = True
        for element in parent:
            tag = element.tag
            if tag == "Properties" and path:
                continue
            is_empty = False
            if tag == "Content":
                yield from _content(element, (*path, Wrapper(tag)))
            elif tag in _WRAPPERS and not _is_deleted(element) and _has_content(element):
                yield from self._leaves(element, (*path, self._wrapper(element)))
            else:
                yield Leaf(path, element, is_code=True, is_mark=tag in _MARKS)
        if is_empty:
            yield Leaf(path, None)

    def _wrapper(self, element: Element) -> Wrapper:
        tag, attributes = element.tag, tuple((str(k), str(v)) for k, v in element.items())
        properties = tuple(element.iterchildren("Properties"))
        if tag == _PARAGRAPHS or element.get("Self"):
            return Wrapper(tag, attributes, (), tag != _PARAGRAPHS, properties)
        if (seen := self._looks.get(attributes)) is None:
            shown = (own for own in attributes if not own[0].startswith(_NOT_SEEN))
            seen = self._looks[attributes] = tuple(sorted(set(shown) - {_NO_STYLE}))
        for own in (own for group in properties for own in group.iterchildren("*")):
            if not own.tag.startswith(_NOT_SEEN):
                seen += ((own.tag, look(own), "".join(map(str, own.itertext())).strip()),)
        wrapper = Wrapper(tag, attributes, seen, False, properties)
        if any(name.startswith(_OF_THE_SOURCE) for name, _ in attributes):
            kept = [own for own in attributes if not own[0].startswith(_OF_THE_SOURCE)]
            wrapper.translated = Wrapper(tag, kept, seen, False, properties)
        return wrapper


def _has_content(element: Element) -> bool:
    """An empty link or tag is a code. Empty formatting is nothing."""
    return element.tag in (_PARAGRAPHS, _CHARACTERS) or any(
        inner.tag != "Properties" for inner in element
    )


def _content(element: Element, path: Path) -> Iterator[Leaf]:
    """Page numbers and the like are processing instructions in the text."""
    if not element.text and not len(element):
        yield Leaf(path, None)
    yield from _text(element.text, path)
    for special in element:
        yield Leaf(path, special, is_code=True)
        yield from _text(special.tail, path)


def _text(text: str | None, path: Path) -> Iterator[Leaf]:
    for number, part in enumerate(_SPECIAL.split(text or "")):
        if part:
            yield Leaf(path, part, is_code=number % 2 == 1, is_mark=part == "\ufeff")
