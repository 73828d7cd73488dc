"""The checks, on translations that anyone made."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import regex

from termwise.base.concurrency import gathered
from termwise.documents.run import broken, too_long
from termwise.engines.base import Generator
from termwise.formats import registry
from termwise.formats.content import ChooseLanguages, Content, Limit, Slot
from termwise.formats.memories import memories
from termwise.formats.source import SourceFile
from termwise.text import tagged
from termwise.text.segment import Segment
from termwise.translation import pipeline
from termwise.translation.meaning import judged
from termwise.translation.result import Result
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


class Checked(NamedTuple):
    result: Result
    slot: Slot
    ignored: frozenset[str]


def check(content: Content, setup: Setup) -> Iterator[Checked]:
    """The segments that are not locked. One without a translation is at fault."""
    used: Counter[Limit] = Counter()
    for slot in content.slots:
        if slot.is_locked or not (slot.target or slot.source.text.strip()):
            continue
        own = replace(setup, ignored=setup.ignored | slot.ignored) if slot.ignored else setup
        target = slot.target or Segment()
        result = pipeline.check(own, _comparable(slot.source), _comparable(target), slot.terms)
        # The branches of a broken message have no text to compare.
        findings = broken(slot) + (() if slot.target == Segment() else result.findings)
        if slot.limit:
            used[slot.limit] += slot.limit.measure(target.text)
            findings += too_long(slot.limit, used[slot.limit])
        findings = tuple(finding for finding in findings if finding.id not in own.ignored)
        yield Checked(replace(result, findings=findings), slot, own.ignored)


async def with_meaning(generator: Generator, setup: Setup, all_: list[Checked]) -> list[Checked]:
    async def one(checked: Checked) -> Checked:
        own = replace(setup, ignored=checked.ignored)
        return checked._replace(result=await judged(generator, own, checked.result))

    return await gathered(one, all_, pipeline.SEGMENTS_AT_ONCE)
