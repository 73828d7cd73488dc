"""TMX 1.1 to 1.4."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from termwise.formats.source import SourceFile
from termwise.formats.terms.fields import Field
from termwise.formats.terms.reading import Reading
from termwise.formats.xmlstream import (
    STRAY,
    Element,
    entries,
    has_stray,
    language_of,
    local_name,
    text_of,
)
from termwise.text.languages import Pair, best_match, match_pair, parse, standardize
from termwise.text.segment import Code, Kind, Part, Segment

LACKS_A_LANGUAGE = "Left out, as there is no text in both languages"
DAMAGED = "Left out, as the text has a control character"
_KINDS = {"bpt": Kind.OPEN, "begin": Kind.OPEN, "ept": Kind.CLOSE, "end": Kind.CLOSE}


@dataclass(frozen=True)
class Variant:
    language: str
    segment: Segment
    fields: tuple[Field, ...]
    """Its properties and attributes, then its unit's."""
    damaged: str = ""
    """Its text, if that has a control character. Then it has no segment."""


@dataclass(frozen=True)
class Unit:
    source: Segment
    target: Segment
    fields: tuple[Field, ...]
    """Of the target."""
    source_fields: tuple[Field, ...]


def read(file: SourceFile) -> Iterator[list[Variant]]:
    """Each unit as its variants."""
    for unit in entries(file, "tu", mends=True):
        unit_fields, codes = _fields(unit), _Codes()
        yield [
            _variant(language, codes.segment(seg), _fields(variant) + unit_fields)
            for variant in unit.iterchildren("{*}tuv")
            if (language := standardize(language_of(variant)))
            for seg in variant.iterchildren("{*}seg")
        ]


def _variant(language: str, segment: Segment, fields: tuple[Field, ...]) -> Variant:
    if has_stray(segment.text):
        return Variant(language, Segment(), fields, segment.text.replace(STRAY, "�"))
    return Variant(language, segment, fields)


def read_pairs(file: SourceFile, languages: Pair, reading: Reading) -> Iterator[Unit | None]:
    """Each unit in two languages, or None if it is left out. A file with none says what it has."""
    offered: set[str] = set()
    has_any, damaged = False, 0
    for reading.number, variants in enumerate(read(file), start=1):
        filled = {v.language: v for v in reversed(variants) if v.segment.text.strip() or v.damaged}
        offered.update(filled)
        source, target = (filled.get(tag or "") for tag in match_pair(languages, filled))
        if not source or not target:
            reading.note(LACKS_A_LANGUAGE)
            yield None
            continue
        has_any = True
        if example := source.damaged or target.damaged:
            reading.note(DAMAGED, example)
            damaged += 1
            yield None
        else:
            yield Unit(source.segment, target.segment, target.fields, source.fields)
    if offered and not has_any:
        raise file.error(
            f"no units from {languages.source} to {languages.target}; "
            f"it has {', '.join(sorted(offered))}"
        )
    if damaged:
        logging.getLogger("termwise").warning(
            "units left out of a memory for a control character: %d; `termwise memory` lists them",
            damaged,
        )


def _fields(element: Element) -> tuple[Field, ...]:
    properties = (
        (p.get("type", ""), (p.text or "").replace(STRAY, " "))
        for p in element.iterchildren("{*}prop")
    )
    return (
        *properties,
        *((str(name), str(value).replace(STRAY, " ")) for name, value in element.items()),
    )


class _Codes:
    """Gives a code the same id in each variant of a unit: by its `x`, else by its native markup."""

    def __init__(self) -> None:
        self._ids: dict[object, int] = {}

    def segment(self, seg: Element) -> Segment:
        if not len(seg):
            return Segment((seg.text,) if seg.text else ())
        return Segment.of(*self._parts(seg, Counter(), {}))

    def _parts(
        self, element: Element, seen: Counter[object], opened: dict[str, int]
    ) -> Iterator[Part]:
        yield element.text or ""
        for child in element:
            name = local_name(child)
            if name == "hi":
                yield from self._parts(child, seen, opened)
            else:
                kind, markup = _KINDS.get(child.get("pos", name), Kind.STANDALONE), text_of(child)
                id_ = opened.pop(child.get("i", ""), None) if name == "ept" else None
                if id_ is None:
                    identity = (kind, child.get("x") or markup)
                    seen[identity] += 1
                    id_ = self._ids.setdefault((identity, seen[identity]), len(self._ids) + 1)
                if name == "bpt":
                    opened[child.get("i", "")] = id_
                yield Code(kind, id_, markup)
            yield child.tail or ""


def completed_languages(file: SourceFile, source: str, target: str) -> tuple[str, str]:
    """Where a language is not given, a memory of two languages states it."""
    if source and target:
        return source, target
    header = next(entries(file, "header", mends=True), None) if file.suffix == ".tmx" else None
    if header is not None:
        source = source or standardize(header.get("srclang", "")) or ""
        offered = {variant.language for unit in islice(read(file), 1000) for variant in unit}
        others = offered - {best_match(parse(source), offered)} if source else set()
        if source and (target or len(others) == 1):
            return source, target or others.pop()
    raise file.error("it does not say which languages to use; add --from and --to")
