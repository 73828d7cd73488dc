"""InDesign's IDML: stories with their tables and notes, variables, and image descriptions."""

from collections.abc import Iterator
from dataclasses import replace

import regex
from lxml import etree

from termwise.formats.content import ChooseLanguages, Content, Slot
from termwise.formats.layout.flow import Attributes, Flow, Leaf, Path, Wrapper, attributes_of
from termwise.formats.office.package import Package
from termwise.formats.office.runs import look, simple_slot
from termwise.formats.source import SourceFile
from termwise.formats.xmlstream import Element, text_of

_PARAGRAPHS = "ParagraphStyleRange"
_RANGES = {_PARAGRAPHS, "CharacterStyleRange"}
_CONTENT = Wrapper("Content")
_HOLDERS = ("Story", "Cell", "Footnote", "Note", "HiddenText")
_ENCLOSING = {"HyperlinkTextSource", "CrossReferenceSource", "XMLElement", "EndnoteRange", "Change"}
_MARKS = {"HyperlinkTextDestination", "ParagraphDestination", "PageReference", "Note", "Change"}
_MARKS |= {"HiddenText", "XMLComment", "XMLInstruction", "XMLAttribute"}
_NO_STYLE = ("AppliedCharacterStyle", "CharacterStyle/$ID/[No character style]")
# These belong to the source's very letters: their readings, and the space between two of them.
_OF_THE_SOURCE = ("RubyFlag", "RubyString", "KerningValue")
_OF_A_CHANGE = ("Date", "UserName", "AppliedDocumentUser")
_NOT_SEEN = ("Ruby", "KerningValue", *_OF_A_CHANGE, "AppliedLanguage", "ParagraphBreakType")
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
        self._formats: dict[object, Wrapper] = {}

    def slots(self, flow: Flow) -> Iterator[Slot]:
        """A paragraph ends at a <Br/>, however deep that lies."""
        leaves: list[Leaf] = []
        self._add(flow.holder, (), leaves)
        start = 0
        for end, (path, content, *_) in enumerate(leaves):
            if not path or getattr(content, "tag", None) in ("Br", "Table"):
                yield from flow.paragraph(leaves[start:end])
                flow.keep([leaves[end]])
                start = end + 1
        yield from flow.paragraph(leaves[start:])

    def _add(self, parent: Element, path: Path, leaves: list[Leaf]) -> None:
        count = len(leaves)
        for element in parent:
            if (tag := element.tag) == "Content":
                _add_content(element, (*path, _CONTENT), leaves)
            elif tag in _RANGES or (tag in _ENCLOSING and _is_filled(element)):
                self._add(element, (*path, self._wrapper(element)), leaves)
            elif tag != "Properties" or not path:
                leaves.append(Leaf(path, element, is_code=True, is_mark=tag in _MARKS))
        if len(leaves) == count:
            leaves.append(Leaf(path, None))

    def _wrapper(self, element: Element) -> Wrapper:
        tag, attributes = element.tag, attributes_of(element)
        properties = tuple(element.iterchildren("Properties"))
        if tag == _PARAGRAPHS or element.get("Self"):
            return Wrapper(tag, attributes, (), tag != _PARAGRAPHS, properties)
        key = (tag, attributes, *map(etree.tostring, properties))
        if (wrapper := self._formats.get(key)) is None:
            wrapper = _format(tag, attributes, properties)
            if not wrapper.translated:  # two neighbours with the same reading stay two
                self._formats[key] = wrapper
        return wrapper


def _format(tag: str, attributes: Attributes, properties: tuple[Element, ...]) -> Wrapper:
    shown: list[tuple[str, object]] = [own for own in attributes if own != _NO_STYLE]
    for own in (own for group in properties for own in group.iterchildren("*")):
        shown.append((own.tag, (look(own), text_of(own).strip())))
    seen = tuple(sorted((own for own in shown if not own[0].startswith(_NOT_SEEN)), key=str))
    wrapper = Wrapper(tag, attributes, seen, False, properties)
    kept = tuple(own for own in attributes if own[0] not in _OF_THE_SOURCE)
    if kept != attributes:
        wrapper.translated = replace(wrapper, attributes=kept)
    return wrapper


def _is_filled(element: Element) -> bool:
    """Else it is a code."""
    return not _is_deleted(element) and any(inner.tag != "Properties" for inner in element)


def _add_content(element: Element, path: Path, leaves: list[Leaf]) -> None:
    """Page numbers and the like are processing instructions in the text."""
    _add_text(element.text, path, leaves)
    for special in element:
        leaves.append(Leaf(path, special, is_code=True))
        _add_text(special.tail, path, leaves)


def _add_text(text: str | None, path: Path, leaves: list[Leaf]) -> None:
    for number, part in enumerate(_SPECIAL.split(text or "")):
        if part:
            leaves.append(Leaf(path, part, number % 2 == 1, part == "\ufeff"))
