"""The inline elements of XLIFF 1 and 2 as codes, and back."""

from collections.abc import Iterator
from copy import deepcopy

from termwise.formats.xml_file import append_text, empty, shallow_copy
from termwise.formats.xmlstream import Element, local_name, text_of, writable
from termwise.text.segment import Code, Kind, Part, Segment

LOCK_UNIT = "lockTU_"
_ENCLOSING = {"g", "pc", "mrk"}
_OPENING = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}
_CLOSING = set(_OPENING.values())


def _is_protected(element: Element) -> bool:
    return element.get("translate") == "no" or element.get("mtype") in (
        "protected",
        "x-sdl-deleted",
    )


def lock_of(element: Element) -> str:
    """The id of the unit that holds a code's locked content, in SDLXLIFF."""
    return unit if (unit := element.get("xid", "")).startswith(LOCK_UNIT) else ""


def _link(element: Element) -> str:
    if lock_of(element):  # Trados numbers the same locked content anew in the target
        return "locked"
    return element.get("startRef") or element.get("rid") or element.get("id") or ""


class Inline:
    """A code's markup names it alike in a source and its target, which lets them be compared."""

    def __init__(self, element: Element, skips_annotations: bool = False) -> None:
        self._natives: dict[Code, Element | str] = {}
        self._skips_annotations = skips_annotations
        self._opened: dict[tuple[str, str], Code] = {}
        self._protecting: set[int] = set()
        self.segment = Segment.of(*self._parts(element))

    def _code(self, kind: Kind, native: Element | str, markup: str, id_: int = 0) -> Code:
        code = Code(kind, id_ or len(self._natives) + 1, markup)
        self._natives[code] = native
        return code

    def _text(self, text: str | None) -> Part:
        is_code = text and self._protecting
        return self._code(Kind.STANDALONE, text or "", "<kept/>") if is_code else text or ""

    def _parts(self, element: Element) -> Iterator[Part]:
        yield self._text(element.text)
        for inner in element:
            if isinstance(inner.tag, str):
                yield from self._element(inner)
            yield self._text(inner.tail)

    def _element(self, element: Element) -> Iterator[Part]:
        name, link = local_name(element), _link(element)
        start = f'<{name} id="{link}"' if link.isalnum() else f"<{name}"
        is_filled = bool(element.text or len(element))
        if self._skips_annotations and name in ("mrk", "sm", "em") and not _is_protected(element):
            yield from self._parts(element)
        elif name in _ENCLOSING and is_filled and not _is_protected(element):
            yield (code := self._code(Kind.OPEN, element, f"{start}>"))
            yield from self._parts(element)
            yield self._code(Kind.CLOSE, element, f"</{name}>", code.id)
        elif name in _OPENING:
            yield (code := self._code(Kind.OPEN, element, f"{start}>"))
            self._opened[_OPENING[name], link] = code
            self._protecting |= {code.id} if _is_protected(element) else set()
        elif name in _CLOSING and (opening := self._opened.pop((name, link), None)):
            self._protecting.discard(opening.id)
            partner = next(one for one, other in _OPENING.items() if other == name)
            yield self._code(Kind.CLOSE, element, f"</{partner}>", opening.id)
        elif element.get("mtype") != "x-sdl-deleted":
            yield self._code(Kind.STANDALONE, element, f"{start}/>")

    def sub_flows(self) -> list[Element]:
        """Text inside codes, such as an image's description. Changing it changes the target's."""
        found = []
        for code, native in self._natives.items():
            is_opaque = not isinstance(native, str) and local_name(native) not in _ENCLOSING
            if is_opaque and not isinstance(native, str) and len(native):
                self._natives[code] = own = deepcopy(native)
                found += [sub for sub in own.iterchildren("{*}sub") if text_of(sub).strip()]
        return found

    def write(self, target: Segment, into: Element) -> None:
        empty(into)
        parents = [into]
        for part in target.parts:
            native = part if isinstance(part, str) else self._natives[part]
            if isinstance(native, str):
                append_text(parents[-1], writable(native))
            elif (
                isinstance(part, Code)
                and part.kind is not Kind.STANDALONE
                and (local_name(native) in _ENCLOSING)
            ):
                if part.kind is Kind.OPEN:
                    parents.append(shallow_copy(native, parents[-1]))
                else:
                    parents.pop()
            else:
                parents[-1].append(copy := deepcopy(native))
                copy.tail = None


def existing(target: Element | None) -> Segment | None:
    """A target that has text, without the comments that reviewers put around it."""
    if target is None or not text_of(target).strip():
        return None
    segment = Inline(target, skips_annotations=True).segment
    return segment if segment.text.strip() else None
