"""A Weblate project's glossary as TBX. All of it: Weblate's own matching misses inflected terms."""

from typing import Any
from xml.etree import ElementTree

from weblate.checks.flags import Flags
from weblate.glossary.models import get_glossary_units
from weblate.utils.state import STATE_TRANSLATED

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CONTROLS = dict.fromkeys(range(32), " ")


def as_tbx(translation: Any, languages: tuple[str, str]) -> bytes | None:
    """None if there is no term."""
    component = translation.component
    units = get_glossary_units(component.project, component.source_language, translation.language)
    rows = units.order_by("translation__component__priority", "pk").values_list(
        "source",
        "target",
        "state",
        "source_unit__explanation",
        "flags",
        "extra_flags",
        "source_unit__extra_flags",
    )
    root = ElementTree.Element("martif")
    for source, target, state, explanation, *written in rows:
        flags = Flags(*written) if any(written) else ()
        if "read-only" in flags and "forbidden" not in flags:
            _add(root, languages, (source, source), "do not translate", explanation)
        elif target and "forbidden" in flags:
            _add(root, languages, (source, target), "forbidden", "")
        elif target and state >= STATE_TRANSLATED:
            _add(root, languages, (source, target), "admitted", explanation)
    return bytes(ElementTree.tostring(root, encoding="utf-8")) if len(root) else None


def _add(
    root: ElementTree.Element,
    languages: tuple[str, str],
    terms: tuple[str, str],
    status: str,
    definition: str,
) -> None:
    entry = ElementTree.SubElement(root, "termEntry")
    ElementTree.SubElement(entry, "descrip", type="definition").text = definition.translate(
        _CONTROLS
    )
    for language, term in zip(languages, terms, strict=True):
        group = ElementTree.SubElement(
            ElementTree.SubElement(entry, "langSet", {_XML_LANG: language}), "tig"
        )
        ElementTree.SubElement(group, "term").text = term.translate(_CONTROLS)
    ElementTree.SubElement(group, "termNote", type="administrativeStatus").text = status
