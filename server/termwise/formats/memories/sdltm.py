"""Trados's memory files, which are SQLite databases. Nothing is written to one or beside it."""

import logging
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

from lxml import etree

from termwise.formats.memories import tmx
from termwise.formats.source import SourceFile
from termwise.formats.terms.fields import Field
from termwise.formats.terms.reading import Reading
from termwise.formats.xmlstream import Element
from termwise.text.languages import Pair, match_pair, standardize
from termwise.text.segment import Code, Kind, Part, Segment

_SQLITE = b"SQLite format 3\0"
_ADVICE = "in Trados, export it as TMX"
_KINDS = {"Start": Kind.OPEN, "End": Kind.CLOSE}
# The lowest byte of a unit's flags is its origin, and the third its confirmation level.
_ORIGINS = dict.fromkeys((2, 5, 6, 7), "mt")
_LEVELS = {1: "Draft", 2: "Translated", 3: "Rejected", 4: "Approved", 5: "Rejected", 6: "Approved"}
_AUTHORSHIP = {
    "changeid": "change_user",
    "changedate": "change_date",
    "creationid": "creation_user",
    "creationdate": "creation_date",
}
_STATUSES = {
    "string_attributes": "SELECT translation_unit_id, name, value FROM string_attributes",
    "picklist_attributes": "SELECT translation_unit_id, name, value FROM picklist_attributes "
    "JOIN picklist_values ON picklist_values.id = picklist_value_id",
}


@contextmanager
def _opened(file: SourceFile) -> Iterator[sqlite3.Connection]:
    start = next(file.chunks(), b"") if file.content is None else file.content
    if not start.startswith(_SQLITE):
        raise file.error(f"encrypted, or not a Trados memory; {_ADVICE}")
    place = f"{file.path.resolve().as_uri()}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(":memory:" if file.content else place, uri=True)) as database:
            if file.content:
                # SQLite takes a database into memory only if its header names no log file.
                database.deserialize(file.content[:18] + b"\1\1" + file.content[20:])
            database.text_factory = lambda data: data.decode(errors="replace")
            database.row_factory = sqlite3.Row
            yield database
    except sqlite3.Error, IndexError, UnicodeDecodeError:
        raise file.error(f"damaged, or not a Trados memory; {_ADVICE}") from None


def languages(file: SourceFile) -> tuple[str, str]:
    with _opened(file) as database:
        row = database.execute("SELECT * FROM translation_memories").fetchall()[0]
        source, target = (str(row[f"{side}_language"]) for side in ("source", "target"))
        return standardize(source) or source, standardize(target) or target


def read_pairs(file: SourceFile, wanted: Pair, reading: Reading) -> Iterator[tmx.Unit | None]:
    """In either direction. None stands for a unit that is left out."""
    offered = languages(file)
    source, target = match_pair(wanted, offered)
    if not source or not target:
        raise file.error(
            f"no units from {wanted.source} to {wanted.target}; it has {', '.join(sorted(offered))}"
        )
    sides = ("source", "target") if source == offered[0] else ("target", "source")
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    damaged = 0
    with _opened(file) as database:
        statuses = _statuses(database)
        rows = database.execute("SELECT * FROM translation_units ORDER BY id")
        for reading.number, row in enumerate(map(dict, rows), start=1):
            ids: dict[object, int] = {}
            try:
                roots = [etree.fromstring(_bytes(row[f"{side}_segment"]), parser) for side in sides]
            except etree.XMLSyntaxError, KeyError:
                reading.note("Left out, as the text is damaged or has a control character")
                damaged += 1
                yield None
                continue
            one, other = (Segment.of(*_parts(root, ids)) for root in roots)
            if one.text.strip() and other.text.strip():
                yield tmx.Unit(one, other, (*_fields(row), *statuses.get(row["id"], ())), ())
            else:
                reading.note(tmx.LACKS_A_LANGUAGE)
                yield None
    if damaged and damaged == reading.number:
        raise file.error(f"none of its units can be read; {_ADVICE}")
    if damaged:
        logging.getLogger("termwise").warning(
            "units left out of a memory as damaged: %d; `termwise memory` lists them", damaged
        )


def _bytes(segment: object) -> bytes:
    """Without a declaration, which names the encoding of .NET's strings."""
    text = segment.decode(errors="replace") if isinstance(segment, bytes) else str(segment)
    text = text.replace("\ufffd", "\0")  # so that bytes which were no text are not parsed
    return text[max(text.find("<Segment"), 0) :].encode()


def _statuses(database: sqlite3.Connection) -> dict[int, list[Field]]:
    """From the fields that the memory's owner has defined."""
    tables = {row["name"] for row in database.execute("SELECT name FROM sqlite_master")}
    found = defaultdict(list)
    for select in (select for table, select in _STATUSES.items() if table in tables):
        sql = f"{select} JOIN attributes ON attributes.id = attribute_id WHERE name LIKE '%status'"
        for unit, name, value in database.execute(sql):
            found[unit].append((str(name), str(value)))
    return found


def _fields(row: dict[str, object]) -> Iterator[Field]:
    """As in Trados's TMX."""
    flags = flags if isinstance(flags := row.get("flags"), int) else 0
    yield "x-ConfirmationLevel", _LEVELS.get(flags >> 16 & 0xFF, "")
    yield "x-Origin", _ORIGINS.get(flags & 0xFF, "")
    yield from ((name, str(row.get(column) or "")) for name, column in _AUTHORSHIP.items())


def _parts(segment: Element, ids: dict[object, int]) -> Iterator[Part]:
    """A tag's anchor links its halves, and its alignment anchor links it to the other side."""
    opened: dict[str | None, int] = {}
    seen: Counter[object] = Counter()
    for element in segment.iterfind("Elements/*"):
        if element.tag != "Tag":
            yield element.findtext("Value") or ""
            continue
        own = {field.tag: field.text for field in element}
        kind, anchor = _KINDS.get(own.get("Type") or "", Kind.STANDALONE), own.get("Anchor")
        if kind is Kind.CLOSE and anchor in opened:
            yield Code(kind, opened.pop(anchor))
            continue
        link = own.get("AlignmentAnchor") or "0"
        seen[identity := (kind, link, own.get("TagID") if link == "0" else "")] += 1
        id_ = ids.setdefault((identity, seen[identity]), len(ids) + 1)
        if kind is Kind.OPEN:
            opened[anchor] = id_
        yield Code(kind, id_)
