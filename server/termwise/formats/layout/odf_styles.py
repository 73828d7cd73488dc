"""What OpenDocument's styles say of formatting, language and direction."""

from collections.abc import Sequence

import regex

from termwise.formats.layout.flow import attributes_of
from termwise.formats.office.runs import Look
from termwise.formats.xmlstream import Element
from termwise.text import languages

_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_FO = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"
# LibreOffice gives each sitting's typing a style of its own, which differs only in its "rsid".
_NOT_SEEN = regex.compile(r".*\}(.*rsid|(language|country|script|rfc-language-tag)(-\w+)?)")
_SCRIPT_KINDS = {
    **dict.fromkeys(("Hans", "Hant", "Jpan", "Kore"), "-asian"),
    **dict.fromkeys(("Arab", "Hebr", "Thai", "Deva"), "-complex"),
}
_NO_LANGUAGE = ("zxx", "none")
# To LibreOffice "start" is always left, and to the standard it is where the text starts.
_TO_THE_RIGHT = {"start": "right", "left": "right", "end": "left", "right": "left"}
_TO_THE_LEFT = {"start": "left", "left": "right", "end": "left", "right": "left"}


def looks(root: Element) -> dict[str, Look]:
    """Of the automatic text styles, whose names mean nothing."""
    found: dict[str, Look] = {}
    for style in root.iterfind(f"{{*}}automatic-styles/{_STYLE}style"):
        if style.get(f"{_STYLE}family") == "text":
            own = [pair for properties in style for pair in attributes_of(properties)]
            own += [("", parent)] if (parent := style.get(f"{_STYLE}parent-style-name")) else []
            shown = (pair for pair in own if not _NOT_SEEN.fullmatch(pair[0]))
            found[style.get(f"{_STYLE}name", "")] = tuple(sorted(shown))
    return found


def adapt(roots: Sequence[Element], pair: languages.Pair) -> None:
    """To the target's language, script and direction. Pages, tables and slides are not mirrored."""
    old, new = (_SCRIPT_KINDS.get(languages.script(tag) or "", "") for tag in pair)
    was_right_to_left, is_right_to_left = map(languages.is_right_to_left, pair)
    for root in roots:
        for properties in root.iter(f"{_STYLE}text-properties"):
            _set_language(properties, languages.with_region(pair.target), new)
            for name in ("font-weight", "font-style", "font-size"):
                if value := properties.get(_for_script(name, old)):
                    properties.set(_for_script(name, new), value)
        if was_right_to_left != is_right_to_left:
            for properties in root.iter(f"{_STYLE}paragraph-properties"):
                _turn(properties, is_right_to_left)


def _for_script(name: str, kind: str) -> str:
    """Western, Asian and complex scripts each have their own attributes."""
    return f"{_STYLE}{name}{kind}" if kind else f"{_FO}{name}"


def _is_default(properties: Element) -> bool:
    style = properties.getparent()
    return style is not None and style.tag == f"{_STYLE}default-style"


def _set_language(properties: Element, tag: str, kind: str) -> None:
    """Or every word would be underlined, and hyphenated by the source's rules."""
    language, _, country = tag.partition("-")
    name = _for_script("language", kind)
    if _is_default(properties) or properties.get(name, "none") not in _NO_LANGUAGE:
        properties.set(name, language)
        properties.set(_for_script("country", kind), country if country.isalpha() else "none")
        for stale in (_for_script("script", kind), f"{_STYLE}rfc-language-tag{kind}"):
            properties.attrib.pop(stale, "")


def _turn(properties: Element, is_right_to_left: bool) -> None:
    is_default = _is_default(properties)
    if is_default or properties.get(f"{_STYLE}writing-mode"):
        properties.set(f"{_STYLE}writing-mode", "rl-tb" if is_right_to_left else "lr-tb")
    alignment = properties.get(f"{_FO}text-align", "start" if is_default else "")
    if mirrored := (_TO_THE_RIGHT if is_right_to_left else _TO_THE_LEFT).get(alignment):
        properties.set(f"{_FO}text-align", mirrored)
