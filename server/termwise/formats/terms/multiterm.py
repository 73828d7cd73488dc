"""The XML export of Trados MultiTerm."""

from collections.abc import Iterator

from termwise.formats.source import SourceFile
from termwise.formats.terms.term_tree import read_concept
from termwise.formats.xmlstream import Element, entries
from termwise.text.concept import Concept
from termwise.text.languages import from_name, standardize


def read(file: SourceFile) -> Iterator[Concept]:
    for entry in entries(file, "conceptGrp"):
        yield read_concept(entry, {"languageGrp"}, {"termGrp"}, _language)


def _language(group: Element) -> str | None:
    language = group.find("{*}language")
    if language is None:
        return None
    return standardize(language.get("lang", "")) or from_name(language.get("type", ""))
