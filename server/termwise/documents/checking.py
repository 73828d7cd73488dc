"""The checks, on translations that anyone made."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import regex

from termwise.documents.result import Row
from termwise.documents.run import too_long
from termwise.formats import registry
from termwise.formats.content import ChooseLanguages, Content, Limit, Slot
from termwise.formats.memories import memories
from termwise.formats.source import SourceFile
from termwise.text import tagged
from termwise.text.segment import Segment
from termwise.translation import pipeline
from termwise.translation.setup import Setup

_ANNOTATION = regex.compile(r'</?(?:mrk|sm)(?: id="\w+")?>')


def read_bilingual(file: SourceFile, choose: ChooseLanguages, source: str, target: str) -> Content:
    """`source` and `target` are the languages that the user named, if any."""
    if file.suffix not in memories.SUFFIXES:
        content = registry.read(file, choose)
        if not content.is_bilingual:
            raise file.error("it has one language; check XLIFF, PO, TMX or .jsonl files")
        return content
    languages = choose(*memories.completed_languages(file, source, target))
    slots = [
        Slot(
            tagged.parse(unit.source), lambda *_: None, f"unit {number}", tagged.parse(unit.target)
        )
        for number, unit in enumerate(memories.read(file, languages), start=1)
        if unit
    ]
    return Content(languages, slots, bytes, is_bilingual=True)


def _comparable(segment: Segment) -> Segment:
    """Without annotations, which belong to one side only."""
    parts = (p for p in segment.parts if isinstance(p, str) or not _ANNOTATION.fullmatch(p.markup))
    return tagged.parse(*parts)


def check(content: Content, setup: Setup) -> Iterator[Row]:
    """The segments that have a translation and are not locked."""
    used: Counter[Limit] = Counter()
    for slot in content.slots:
        if slot.target is None or slot.is_locked:
            continue
        result = pipeline.check(
            setup, _comparable(slot.source), _comparable(slot.target), slot.terms
        )
        if slot.limit:
            used[slot.limit] += slot.limit.measure(slot.target.text)
            result = replace(
                result, findings=result.findings + too_long(slot.limit, used[slot.limit])
            )
        yield Row(slot.label, result.as_text())
