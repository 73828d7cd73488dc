"""Any translation memory file as units."""

from collections.abc import Iterator

import regex

from termwise.formats import jsonl
from termwise.formats.memories import tmx
from termwise.formats.source import SourceFile
from termwise.formats.terms.fields import Field, field_key
from termwise.formats.xmlstream import root_name
from termwise.store.units import Unit
from termwise.text import tagged
from termwise.text.languages import Pair

_MACHINE = regex.compile(r"mt!?|nmt|amt|machine.*|.*machine.translation.*|automated.*", regex.I)
_CONFIRMED = regex.compile(r"translated|approved.*|reviewed|confirmed|final|signed.?off", regex.I)
_UNCONFIRMED = regex.compile(r"draft|new|rejected.*|unconfirmed|fuzzy|nottranslated", regex.I)


def read(file: SourceFile, languages: Pair) -> Iterator[Unit | None]:
    """None stands for a unit that lacks one of the languages."""
    if file.suffix == ".jsonl":
        return map(_unit_of_line, jsonl.read(file))
    if file.suffix not in (".tmx", ".xml") or root_name(file) != "tmx":
        raise file.unknown_format("memory", "TMX")
    return map(_unit_of_tmx, tmx.read_pairs(file, languages))


def _unit_of_tmx(unit: tmx.Unit | None) -> Unit | None:
    if unit is None:
        return None
    return Unit(tagged.write(unit.source), tagged.write(unit.target), _is_machine(unit.fields))


def _unit_of_line(line: jsonl.Line) -> Unit | None:
    """A "reference" is a person's. A "target" with "findings" is what Termwise wrote."""
    target = line.fields.get("reference") or line.fields.get("target")
    if not isinstance(target, str) or not target.strip() or not line.source.strip():
        return None
    return Unit(line.source, target, not line.fields.get("reference") and "findings" in line.fields)


def _is_machine(fields: tuple[Field, ...]) -> bool:
    """Tools tell it by a status, by an origin, or by the author "MT!"."""
    first = {field_key(name): value.strip() for name, value in reversed(fields)}
    for name, value in first.items():
        is_status = name.endswith(("confirmationlevel", "status"))
        if is_status and (_CONFIRMED.fullmatch(value) or _UNCONFIRMED.fullmatch(value)):
            return not _CONFIRMED.fullmatch(value)
    author = first.get("changeid") or first.get("creationid") or ""
    return any(_MACHINE.fullmatch(sign) for sign in (author, first.get("origin", "")))
