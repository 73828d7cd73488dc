"""What OpenDocument's styles say of formatting, language and direction."""

from collections.abc import Sequence

import regex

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


def looks(root: Element) -> dict[str, Look]:
    """Of the automatic text styles, whose names mean nothing."""
    found = {}
    for style in root.iterfind(f"{{*}}automatic-styles/{_STYLE}style"):
        if style.get(f"{_STYLE}family") == "text":
            own = [pair for properties in style for pair in properties.items()]
            own += [("", parent)] if (parent := style.get(f"{_STYLE}parent-style-name")) else []
            shown = (pair for pair in own if not _NOT_SEEN.fullmatch(pair[0]))
            found[style.get(f"{_STYLE}name", "")] = tuple(sorted(shown))
    return found


def set_language(roots: Sequence[Element], target: str) -> None:
    """Or every word would be underlined, and hyphenated by the source's rules."""
    kind = _SCRIPT_KINDS.get(languages.script(target) or "", "")
    space = _STYLE if kind else _FO
    language, _, country = languages.with_region(target).partition("-")
    for properties in (p for root in roots for p in root.iter(f"{_STYLE}text-properties")):
        is_default = any(True for _ in properties.iterancestors(f"{_STYLE}default-style"))
        if is_default or properties.get(f"{space}language{kind}", "none") not in _NO_LANGUAGE:
            properties.set(f"{space}language{kind}", language)
            properties.set(f"{space}country{kind}", country if country.isalpha() else "none")
            for stale in (f"{space}script{kind}", f"{_STYLE}rfc-language-tag{kind}"):
                properties.attrib.pop(stale, "")


def turn(roots: Sequence[Element], is_right_to_left: bool) -> None:
    """Paragraphs get the target's direction. Pages, tables and slides keep theirs."""
    way = "rl-tb" if is_right_to_left else "lr-tb"
    for style in (
        s for root in roots for s in root.iter(f"{_STYLE}default-style", f"{_STYLE}style")
    ):
        properties = style.find(f"{_STYLE}paragraph-properties")
        if properties is not None and (
            style.tag == f"{_STYLE}default-style" or properties.get(f"{_STYLE}writing-mode")
        ):
            properties.set(f"{_STYLE}writing-mode", way)
