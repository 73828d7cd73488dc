"""Android's string resources."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.sax.saxutils import escape

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.plurals import CATEGORIES
from termwise.formats.source import SourceFile
from termwise.formats.strings.entries import Entry, Member, Strings
from termwise.formats.strings.values import SYNTAX, Escapes
from termwise.formats.strings.xml_places import MARKUP, Place, in_cdata, read_places, unescaped
from termwise.text.segment import Code, Kind, Part, Segment

_ESCAPES = Escapes(
    r"\\u([\dA-Fa-f]{4})|\\(.)", {"n": "\n", "t": "\t"}, r"""["'\\\0-\x1f\ufffe\uffff]"""
)
_OWN_ENTITY = re.compile(r"(&(?!#|(?:lt|gt|amp|quot|apos);)[^;]+;)")
_QUOTE_OR_SPACE = re.compile(r'\\.|"|[ \t\r\n]+', re.S)
_IS_NOT_PLAIN = re.compile(r'[\\"\t\r\n]|  ')
_LOST_SPACE = re.compile(r"\A | \Z")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text, root = read_places(file)
    strings = Strings(text, choose("", ""))
    is_barred = root.attributes.get("translatable") == "false"

    def entry(name: str, place: Place, parent: Place) -> Entry:
        value = _Value(text.text, place)
        is_locked = is_barred or "false" in (
            p.attributes.get("translatable") for p in (place, parent)
        )
        comment = place.comment or parent.comment or parent.attributes.get("description", "")
        return Entry(name, value.segment, place.inner, value.written, comment, is_locked)

    for place in root.children:
        name = place.attributes.get("name", "")
        items = [child for child in place.children if child.name == "item"]
        forms = {item.attributes.get("quantity", ""): item for item in items}
        is_open = not is_barred and place.attributes.get("translatable") != "false"
        if place.name == "string" or (place.name, place.attributes.get("type")) == (
            "item",
            "string",
        ):
            strings.add(entry(name, place, place))
        elif place.name == "plurals" and (unknown := sorted(forms.keys() - {*CATEGORIES})):
            line = text.text.count("\n", 0, forms[unknown[0]].outer.start) + 1
            raise file.error(f'"{unknown[0]}" is not a quantity, such as one or other', line)
        elif (
            place.name == "plurals"
            and is_open
            and "other" in forms
            and forms["other"].inner.of(text.text)
        ):
            members = {
                key: Member(entry(name, item, place), item.outer) for key, item in forms.items()
            }
            strings.add_plural(name, members, "")
        elif place.name in ("plurals", "string-array"):
            for index, item in enumerate(items):
                strings.add(entry(f"{name}[{index}]", item, place))
    return strings.content()


class _Value:
    """A text as Android reads it: spaces collapse outside double quotes."""

    def __init__(self, text: str, place: Place) -> None:
        self._raw, self._is_in_quotes, self._ids = place.inner.of(text), False, 0
        self._wrapped: defaultdict[str, list[str]] = defaultdict(list)
        parts = list(Segment.of(*self._parts(text, place)).parts)
        for edge, strip in ((0, str.lstrip), (-1, str.rstrip)):
            if parts and isinstance(outer := parts[edge], str):
                parts[edge] = strip(outer, " ")
        is_reference = self._raw.lstrip().startswith(("@", "?"))
        self.segment = Segment(() if is_reference else tuple(map(self._read, filter(None, parts))))

    @staticmethod
    def _read(part: Part) -> Part:
        return _ESCAPES.read(part) if isinstance(part, str) else part

    def _code(self, kind: Kind, markup: str) -> Code:
        self._ids += 1
        return Code(kind, self._ids, markup)

    def _parts(self, text: str, place: Place) -> Iterator[Part]:
        done = place.inner.start
        for child in place.children:
            yield from self._characters(text[done : child.outer.start])
            done, inner = child.outer.end, child.inner.of(text)
            if child.name.endswith(":g") and SYNTAX.fullmatch(inner):
                # Shown as a placeholder, it can be told from others and stand for a count.
                self._wrapped[inner].append(child.outer.of(text))
                yield inner
            elif child.name.endswith(":g") or not inner:
                yield self._code(Kind.STANDALONE, child.outer.of(text))
            else:
                yield (code := self._code(Kind.OPEN, text[child.outer.start : child.inner.start]))
                yield from self._parts(text, child)
                yield Code(Kind.CLOSE, code.id, text[child.inner.end : done])
        yield from self._characters(text[done : place.inner.end])

    def _characters(self, raw: str) -> Iterator[Part]:
        if "<" not in raw and "&" not in raw:
            yield self._spaced(raw)
            return
        done = 0
        for found in (*MARKUP.finditer(raw), None):
            for index, piece in enumerate(_OWN_ENTITY.split(raw[done : found and found.start()])):
                is_entity = index % 2
                yield (
                    self._code(Kind.STANDALONE, piece)
                    if is_entity
                    else self._spaced(unescaped(piece))
                )
            if found and found["data"] is not None:
                yield self._spaced(found["data"])
            elif found:
                yield self._code(Kind.STANDALONE, found[0])
            done = found.end() if found else done

    def _spaced(self, text: str) -> str:
        """The spaces that count are escaped, so that only the others are stripped."""
        if not self._is_in_quotes and not _IS_NOT_PLAIN.search(text):
            return text

        def read(found: re.Match[str]) -> str:
            if found[0] == '"':
                self._is_in_quotes = not self._is_in_quotes
                return ""
            if found[0][0] == "\\":
                return "\\u0020" if found[0] == "\\ " else found[0]
            return "".join(f"\\u{ord(s):04x}" for s in found[0]) if self._is_in_quotes else " "

        return _QUOTE_OR_SPACE.sub(read, text)

    def written(self, target: Segment) -> str:
        raw = self._raw.strip()
        is_cdata = raw.startswith("<![CDATA[") and not target.codes and not self._wrapped
        pieces = [
            self._escaped(p, is_cdata) if isinstance(p, str) else p.markup for p in target.parts
        ]
        text = "".join(pieces)
        text = "\\" * text.startswith(("@", "?")) + _LOST_SPACE.sub(r"\\u0020", text)
        return in_cdata(text) if is_cdata else text

    def _escaped(self, text: str, is_cdata: bool) -> str:
        text = _ESCAPES.write(text, self._raw).replace("  ", " \\u0020")
        text = text if is_cdata else escape(text)
        return SYNTAX.sub(self._wrapped_again, text) if self._wrapped else text

    def _wrapped_again(self, found: re.Match[str]) -> str:
        if not (wrappers := self._wrapped.get(found[0])):
            return found[0]
        wrappers.append(wrappers.pop(0))
        return wrappers[-1]
