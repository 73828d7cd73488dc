"""TMX 1.1 to 1.4."""

from collections.abc import Iterator
from dataclasses import dataclass

from termwise.formats.fields import Field
from termwise.formats.source import SourceFile
from termwise.formats.xmlstream import Element, entries, language_of, local_name, text_of
from termwise.languages import Pair, match_pair, standardize
from termwise.segment import Code, Kind, Part, Segment


@dataclass(frozen=True)
class Variant:
    language: str
    segment: Segment
    fields: tuple[Field, ...]
    """Its properties and attributes, then its unit's."""


@dataclass(frozen=True)
class Unit:
    source: Segment
    target: Segment
    fields: tuple[Field, ...]


def read(file: SourceFile) -> Iterator[list[Variant]]:
    """Each unit as its variants."""
    for unit in entries(file, "tu"):
        unit_fields = _fields(unit)
        yield [
            Variant(language, Segment.of(*_parts(seg, {})), _fields(variant) + unit_fields)
            for variant in unit.iterchildren("{*}tuv")
            if (language := standardize(language_of(variant)))
            for seg in variant.iterchildren("{*}seg")
        ]


def read_pairs(file: SourceFile, languages: Pair) -> Iterator[Unit | None]:
    """Each unit in two languages, or None if it lacks one. A file with none says what it has."""
    offered: set[str] = set()
    has_any = False
    for variants in read(file):
        filled = {v.language: v for v in reversed(variants) if v.segment.text.strip()}
        offered.update(filled)
        source, target = match_pair(languages, filled)
        if source and target:
            has_any = True
            yield Unit(filled[source].segment, filled[target].segment, filled[target].fields)
        else:
            yield None
    if offered and not has_any:
        raise file.error(
            f"no units from {languages.source} to {languages.target}; "
            f"it has {', '.join(sorted(offered))}"
        )


def _fields(element: Element) -> tuple[Field, ...]:
    properties = ((p.get("type", ""), p.text or "") for p in element.iterchildren("{*}prop"))
    return (*properties, *((str(name), str(value)) for name, value in element.items()))


def _parts(element: Element, ids: dict[object, int]) -> Iterator[Part]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name == "hi":
            yield from _parts(child, ids)
        else:
            kind = _KINDS.get(child.get("pos", name), Kind.STANDALONE)
            identity = child.get("i", "") if name in ("bpt", "ept") else object()
            if name == "bpt" and identity in ids:  # some tools give every pair the same `i`
                ids[object()] = ids.pop(identity)
            yield Code(kind, ids.setdefault(identity, len(ids) + 1), text_of(child))
        yield child.tail or ""


_KINDS = {"bpt": Kind.OPEN, "begin": Kind.OPEN, "ept": Kind.CLOSE, "end": Kind.CLOSE}
