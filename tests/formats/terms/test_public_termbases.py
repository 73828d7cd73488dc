"""Files from other tools, against counts taken from the raw XML in another way."""

import itertools

import pytest
from lxml import etree

from support import PUBLIC_DATA, needs_public_data
from termwise.formats.memories import tmx
from termwise.formats.source import SourceFile
from termwise.formats.terms import termbases
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair

pytestmark = needs_public_data
FILES = PUBLIC_DATA / "files"


def named(*patterns):
    paths = sorted(itertools.chain(*map(FILES.glob, patterns)))
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


@named("tbx/*", "multiterm/*")
def test_every_term_is_read(path):
    raw = etree.parse(path).xpath(
        "//*[local-name()='term'][normalize-space()][not(ancestor::*/@xml:lang='---')]"
    )
    concepts = termbases.read(SourceFile.at(path), Pair("en", "de"))
    read = [term.text for concept in concepts for term in concept.terms]
    assert read == [" ".join("".join(term.itertext()).split()) for term in raw]


@named("tmx/*")
def test_every_segment_is_read_without_its_native_codes(path):
    texts = "text() | .//*[local-name()='hi'][not(ancestor::*[local-name()='sub'])]/text()"
    raw = ["".join(seg.xpath(texts)) for seg in etree.parse(path).iter("{*}seg")]
    assert [v.segment.text for unit in tmx.read(SourceFile.at(path)) for v in unit] == raw


@pytest.mark.parametrize(
    ("name", "languages", "count", "example"),
    [
        ("glossary/matecat__V_-_Formato_completo.csv", "en es", 9, "House|Gato|forbidden"),
        ("glossary/matecat__V_-_Formato_semplice_solo_lingue.csv", "it es", 8, None),
        ("glossary/omegat__glossary.txt", "en ja", 2, "Error|エラー|admitted"),
        ("glossary/omegat__test-magiccomment-bom.tab", "en ja", 0, None),
        ("glossary/omegat__test.csv", "en de", 7, 'zz"zz|zz|admitted'),
        ("glossary/omegat__test.tab", "en de", 4, "kde|koo moo|admitted"),
        ("glossary/omegat__testUTF16LE.txt", "en de", 2, "LE|Little Endian|admitted"),
        ("glossary/rws__InterpretBank_Glossary1.xlsx", "fr it", 3, "FrTerm1|ItTerm1|admitted"),
        ("glossary/rws__glossary_example.xlsx", "en de", 57, "balance|Balance|forbidden"),
        (
            "glossary/rws__glossary_example_without_header_and_approved.xlsx",
            "en de",
            50,
            "hobbyhorse|Steckenpferd|admitted",
        ),
        ("glossary/tico19__f_en-fr_XX.csv", "fr en", 306, "SIDA|AIDS|admitted"),
        ("glossary/tico19__g_en_fr-FR.csv", "en fr", 336, "active cases|cas actifs|admitted"),
        ("tbx/byutrg__tbx-min-2014.tbx", "de en", 4, "Hund|hound|forbidden"),
        ("tbx/okapi__maryland.tbx", "fr it", 12, "scribe|amanuense|admitted"),
        ("tmx/omegat__test-level2.tmx", "en be", 3, None),
    ],
)
def test_pairs(name, languages, count, example):
    pairs = Termbase.read(SourceFile.at(FILES / name), Pair.parse(*languages.split())).pairs
    assert len(pairs) == count
    assert example in [None, *(f"{pair.source}|{pair.target}|{pair.status}" for pair in pairs)]


@named("tbx/ltac-basic*", "tbx/ltac-min*")
def test_dca_and_dct_style_have_the_same_statuses(path):
    concepts = termbases.read(SourceFile.at(path), Pair("en", "es"))
    statuses = [term.status for concept in concepts for term in concept.terms]
    assert (statuses.count("preferred"), statuses.count("forbidden")) == (12, 4)
