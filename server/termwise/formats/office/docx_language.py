"""What Word must be told of a translation: its language, and the direction of its script."""

from collections.abc import Sequence
from copy import deepcopy

import regex

from termwise.formats.office.runs import run_with_spaces
from termwise.formats.xml_file import child, properties_of, sibling_tag
from termwise.formats.xmlstream import Element, local_name
from termwise.text import languages

_SCRIPT_SLOTS = {
    **dict.fromkeys(("Hans", "Hant", "Jpan", "Kore"), "eastAsia"),
    **dict.fromkeys(("Arab", "Hebr", "Thai", "Deva"), "bidi"),
}
# The ends of the schema's sequences, since Word refuses properties that are out of order.
_RUN_ORDER = ("rtl", "cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "rPrChange")
_PARAGRAPH_ORDER = (
    *("bidi", "adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing"),
    *("mirrorIndents", "suppressOverlap", "jc", "textDirection", "textAlignment"),
    *("textboxTightWrap", "outlineLvl", "divId", "cnfStyle", "rPr", "sectPr", "pPrChange"),
)
# A run that goes right to left takes its weight, slant and size from properties of its own.
_TWINS = (("b", "bCs"), ("i", "iCs"), ("sz", "szCs"))
_LEFT_TO_RIGHT = regex.compile(r"(\d*\p{bc=L}(?:[^\p{bc=R}\p{bc=AL}]*[\p{bc=L}\p{bc=EN}])?)")


class RunMaker:
    """In the target language, or Word would underline every word."""

    def __init__(self, language: str) -> None:
        self._slot = _SCRIPT_SLOTS.get(languages.script(language) or "", "val")
        self._tag = languages.with_region(language)

    def __call__(self, paragraph: Element, text: str, properties: Element | None) -> Element:
        run = run_with_spaces(paragraph, text, properties)
        mark = _property(properties_of(run, "rPr"), "lang", _RUN_ORDER)
        mark.set(sibling_tag(run, self._slot), self._tag)
        return run


def turn(paragraph: Element, is_right_to_left: bool) -> None:
    direction = _property(properties_of(paragraph, "pPr"), "bidi", _PARAGRAPH_ORDER)
    direction.set(sibling_tag(paragraph, "val"), str(int(is_right_to_left)))
    for text in list(paragraph.iter(sibling_tag(paragraph, "t"))):
        run = text.getparent()
        if run is None or next(run.iterancestors(paragraph.tag)) is not paragraph:
            continue
        # A run that was kept whole may hold more than text, which must not be copied.
        if text.text and len(run) == 1 + (child(run, "rPr") is not None):
            _turn_run(run, text, is_right_to_left)


def _turn_run(run: Element, text: Element, is_right_to_left: bool) -> None:
    """A run has one direction, so Latin words in Arabic text get runs of their own."""
    whole, was_right_to_left = text.text or "", run.find("{*}rPr/{*}rtl") is not None
    stretches = _LEFT_TO_RIGHT.split(whole) if is_right_to_left else ["", whole]
    for number, stretch in enumerate(stretches):
        if stretch:
            text.text = stretch
            run.addprevious(piece := deepcopy(run))
            if (number % 2 == 0) != was_right_to_left:
                _reverse(properties_of(piece, "rPr"))
    if (parent := run.getparent()) is not None:
        parent.remove(run)


def _reverse(properties: Element) -> None:
    if (mark := child(properties, "rtl")) is None:
        _property(properties, "rtl", _RUN_ORDER)
    else:
        properties.remove(mark)
    for twins in _TWINS:
        shown, hidden = twins if mark is None else twins[::-1]
        if (stale := child(properties, hidden)) is not None:
            properties.remove(stale)
        if (own := child(properties, shown)) is not None:
            twin = deepcopy(own)
            twin.tag = sibling_tag(own, hidden)
            properties.insert(properties.index(own) + (mark is None), twin)


def _property(properties: Element, name: str, order: Sequence[str]) -> Element:
    """Made if it is not there. Other namespaces' elements stay behind it."""
    if (found := child(properties, name)) is None:
        after = order[order.index(name) + 1 :]
        later = (
            properties.index(part)
            for part in properties.iterchildren("*")
            if (own := local_name(part)) in after or part.tag != sibling_tag(properties, own)
        )
        found = properties.makeelement(sibling_tag(properties, name))
        properties.insert(next(later, len(properties)), found)
    return found
