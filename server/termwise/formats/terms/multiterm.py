"""The XML export of Trados MultiTerm."""

from collections.abc import Iterator

from termwise.formats.terms.reading import Reading
from termwise.formats.terms.term_tree import read_concept
from termwise.formats.xmlstream import Element, entries
from termwise.text.concept import Concept
from termwise.text.languages import from_name, standardize


def read(reading: Reading) -> Iterator[Concept]:
    return (concept(entry, reading) for entry in entries(reading.file, "conceptGrp"))


def concept(entry: Element, reading: Reading) -> Concept:
    return read_concept(entry, reading, {"languageGrp"}, {"termGrp"}, _language)


def _language(group: Element) -> str | None:
    language = group.find("{*}language")
    if language is None:
        return None
    return standardize(language.get("lang", "")) or from_name(language.get("type", ""))
