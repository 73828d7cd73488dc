"""XML read whole, to be changed in places and written back. Nothing is fetched."""

import codecs
import io
from typing import Any

from lxml import etree

from termwise.formats.source import SourceFile
from termwise.formats.xmlstream import Element, malformed

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_DEEPEST = 256
_TOO_DEEP = etree.XPath("boolean(" + "/*" * (_DEEPEST + 1) + ")")


class XmlFile:
    def __init__(self, file: SourceFile, data: bytes) -> None:
        # Trados embeds the original document as one text, longer than libxml2 takes by default.
        parser = etree.XMLParser(
            resolve_entities="internal",  # type: ignore[arg-type]
            no_network=True,
            strip_cdata=False,
            huge_tree=True,
        )
        try:
            self._tree = etree.parse(io.BytesIO(data), parser)
        except etree.XMLSyntaxError as error:
            raise malformed(file, error) from None
        self.root = self._tree.getroot()
        if _TOO_DEEP(self.root):
            raise file.error(f"XML nested deeper than the limit of {_DEEPEST}")
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""

    def data(self) -> bytes:
        info = self._tree.docinfo
        settings: dict[str, Any] = {"standalone": True} if info.standalone else {}
        encoding = "UTF-8" if self._mark else info.encoding
        written = io.BytesIO()
        self._tree.write(written, encoding=encoding or "UTF-8", xml_declaration=True, **settings)
        return self._mark + written.getvalue()


def sibling_tag(element: Element, name: str) -> str:
    """That name in the element's namespace."""
    return element.tag[: element.tag.rfind("}") + 1] + name


def child(element: Element, name: str) -> Element | None:
    return next(element.iterchildren(sibling_tag(element, name)), None)


def properties_of(element: Element, name: str) -> Element:
    """The child of that name, made as the first if there is none."""
    if (found := child(element, name)) is None:
        element.insert(0, found := element.makeelement(sibling_tag(element, name)))
    return found


def add_after(anchor: Element, name: str) -> Element:
    """A new sibling, indented as `anchor` is."""
    new = anchor.makeelement(sibling_tag(anchor, name))
    before, parent = anchor.getprevious(), anchor.getparent()
    indent = before.tail if before is not None else parent.text if parent is not None else None
    tail, anchor.tail = anchor.tail, None
    anchor.addnext(new)
    anchor.tail, new.tail = indent, tail
    return new


def shallow_copy(element: Element, parent: Element) -> Element:
    """Its name and attributes, as the parent's last child."""
    return etree.SubElement(parent, element.tag, {str(k): str(v) for k, v in element.items()})


def append_text(parent: Element, text: str) -> None:
    if (last := next(parent.iterchildren(reversed=True), None)) is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text


def empty(element: Element) -> None:
    element.text = None
    del element[:]


def inherited(element: Element, attribute: str) -> str | None:
    holder: Element | None = element
    while holder is not None:
        if (value := holder.get(attribute)) is not None:
            return value
        holder = holder.getparent()
    return None
