"""Any translation memory file as units."""

from collections.abc import Iterator

from termwise.formats import jsonl
from termwise.formats.memories import sdltm, tmx
from termwise.formats.memories.properties import Properties
from termwise.formats.source import SourceFile
from termwise.formats.terms.reading import Reading
from termwise.formats.xmlstream import root_name
from termwise.store.units import Context, Unit
from termwise.text import tagged
from termwise.text.languages import Pair, best_match, parse

SUFFIXES = (".tmx", ".sdltm")
"""Of the files that are nothing but memories."""


def read(
    file: SourceFile, languages: Pair, reading: Reading | None = None
) -> Iterator[Unit | None]:
    """None stands for a unit that is left out, and `reading` is told why."""
    reading = reading or Reading(file, languages)
    reading.unit = "entry"
    if file.suffix == ".jsonl":
        return _units_of_lines(reading)
    if file.suffix == ".sdltm":
        return map(_unit_of_tmx, sdltm.read_pairs(file, languages, reading))
    if file.suffix not in (".tmx", ".xml") or root_name(file) != "tmx":
        raise file.unknown_format("memory", "TMX or .sdltm")
    return map(_unit_of_tmx, tmx.read_pairs(file, languages, reading))


def completed_languages(file: SourceFile, source: str, target: str) -> tuple[str, str]:
    """Where a language is not given, a memory of two languages states it."""
    if file.suffix != ".sdltm" or (source and target):
        return tmx.completed_languages(file, source, target)
    own, other = sdltm.languages(file)
    if (source and not best_match(parse(source), [own])) or (
        target and not best_match(parse(target), [other])
    ):
        own, other = other, own
    return source or own, target or other


def _unit_of_tmx(unit: tmx.Unit | None) -> Unit | None:
    if unit is None:
        return None
    made, context = Properties(unit.fields), Properties(unit.source_fields).context
    texts = tagged.write(unit.source), tagged.write(unit.target)
    return Unit(*texts, made.is_machine, made.date, made.author, context)


def _units_of_lines(reading: Reading) -> Iterator[Unit | None]:
    """A "reference" is a person's. A "target" with "findings" is what Termwise wrote."""
    for number, line in enumerate(jsonl.read(reading.file), start=1):
        reading.number, fields = number, line.fields
        target = fields.get("reference") or fields.get("target")
        if not isinstance(target, str) or not target.strip() or not line.source.strip():
            reading.note(tmx.LACKS_A_LANGUAGE)
            yield None
            continue
        is_match = (
            isinstance(origin := fields.get("origin"), dict) and origin.get("kind") == "memory"
        )
        is_machine = not fields.get("reference") and "findings" in fields and not is_match
        yield Unit(line.source, target, is_machine, context=Context.of(keys_of(line)))


def keys_of(line: jsonl.Line) -> tuple[str, ...]:
    return tuple(key for name in ("context", "id") if isinstance(key := line.fields.get(name), str))
