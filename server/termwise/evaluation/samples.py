"""Segments with a reference translation."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from termwise.formats import jsonl
from termwise.formats.memories import memories, tmx_writer
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair
from termwise.translation.item import Item


@dataclass(frozen=True)
class Sample:
    item: Item
    reference: str


def read(file: SourceFile, languages: Pair) -> list[Sample]:
    if file.suffix in memories.SUFFIXES:
        units = filter(None, memories.read(file, languages))
        return [Sample(Item(unit.source), unit.target) for unit in units if not unit.is_machine]
    if file.suffix != ".jsonl":
        raise file.error("unknown format for a test set; use .tmx, .sdltm or .jsonl")
    lines = jsonl.read(file)
    if not all(isinstance(line.fields.get("reference"), str) for line in lines):
        raise file.error('every line needs a "reference" text')
    return [Sample(Item(line.source, line.terms), line.fields["reference"]) for line in lines]


def choose(samples: list[Sample], rows: slice, size: int, seed: int) -> list[Sample]:
    """At most `size` of `rows`, drawn at random, in the file's order."""
    pool = samples[rows]
    drawn = random.Random(seed).sample(range(len(pool)), min(size, len(pool)))
    return [pool[index] for index in sorted(drawn)]


def held_out(file: SourceFile, languages: Pair, tested: list[Sample]) -> Iterator[bytes]:
    """The file as a memory without the tested segments, which would only be looked up."""
    sources = {sample.item.text for sample in tested}
    units = filter(None, memories.read(file, languages))
    return tmx_writer.write((unit for unit in units if unit.source not in sources), languages)
