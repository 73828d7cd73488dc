"""MultiTerm's termbase files: Access databases that hold each entry as shortened MultiTerm XML."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from access_parser import AccessParser
from lxml import etree

from termwise.formats.source import SourceFile
from termwise.formats.terms import multiterm
from termwise.formats.terms.reading import Reading
from termwise.text.concept import Concept
from termwise.text.languages import standardize

_NAMES = {
    "cG": "conceptGrp",
    "c": "concept",
    "lG": "languageGrp",
    "l": "language",
    "tG": "termGrp",
    "t": "term",
    "dG": "descripGrp",
    "d": "descrip",
    "trG": "transacGrp",
}
_SIGNATURES = (b"Standard Jet DB", b"Standard ACE DB")
_ADVICE = "in MultiTerm, export it with the default export definition as XML"

# It would log the pages that it cannot read, terms and all.
logging.getLogger("access_parser").setLevel(logging.CRITICAL + 1)


def _columns(file: SourceFile, **wanted: str) -> list[Sequence[object]]:
    """A column of each of these tables."""
    data = file.data()
    if not data.startswith(_SIGNATURES, 4):
        raise file.error(f"encrypted, or not a MultiTerm termbase; {_ADVICE}")
    with TemporaryDirectory() as folder:
        path = file.path if file.content is None else Path(folder, "termbase")
        if file.content is not None:
            path.write_bytes(data)
        try:
            database = AccessParser(str(path))
            tables = [(database.get_table(name), column) for name, column in wanted.items()]
            found = [(t.parse()[column], t.table_header.number_of_rows) for t, column in tables]
        except Exception:
            found = []
    if not found or any(len(values) < count for values, count in found):
        raise file.error(f"damaged or encrypted; {_ADVICE}")
    return [values for values, _ in found]


def _tags(locales: Sequence[object]) -> set[str]:
    return {tag for locale in locales if (tag := standardize(str(locale)))}


def languages(file: SourceFile) -> set[str]:
    return _tags(*_columns(file, mtIndexes="locale"))


def read(reading: Reading) -> Iterator[Concept]:
    entries, locales = _columns(reading.file, mtConcepts="text", mtIndexes="locale")
    reading.languages |= _tags(locales)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    for text in filter(None, entries):
        # The library may read past an entry's end, into a deleted one.
        own, end, _ = str(text).partition("</cG>")
        try:
            entry = etree.fromstring((own + end).encode(errors="replace"), parser)
        except etree.XMLSyntaxError:
            raise reading.file.error(f"entry {reading.number + 1} is damaged; {_ADVICE}") from None
        for element in entry.iter(*_NAMES):
            element.tag = _NAMES[element.tag]
        yield multiterm.concept(entry, reading)
