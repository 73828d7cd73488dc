"""TBX: the 2008 standard, version 3 in DCA and DCT style, and TBX-Min."""

from collections.abc import Iterator

from termwise.formats.terms.reading import Reading
from termwise.formats.terms.term_tree import read_concept
from termwise.formats.xmlstream import entries, language_of
from termwise.text.concept import Concept
from termwise.text.languages import standardize


def read(reading: Reading) -> Iterator[Concept]:
    for entry in entries(reading.file, "termEntry", "conceptEntry", "entry"):
        yield read_concept(
            entry,
            reading,
            language_levels={"langSet", "langSec", "langGroup"},
            term_levels={"tig", "ntig", "termSec", "termGroup"},
            language_of=lambda section: standardize(language_of(section)),
        )
