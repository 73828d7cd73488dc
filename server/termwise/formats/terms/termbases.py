"""Any termbase file as concepts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from termwise.formats.memories import tmx
from termwise.formats.source import SourceFile
from termwise.formats.terms import delimited, multiterm, tbx
from termwise.formats.terms.fields import make_term, named
from termwise.formats.terms.reading import Reading
from termwise.formats.terms.vocabulary import clean
from termwise.formats.xmlstream import root_name
from termwise.text.concept import Concept, Status
from termwise.text.languages import Pair

_XML = {".tbx", ".tbxm", ".tmx", ".xml"}
_DELIMITED = {".csv", ".tsv", ".tab", ".txt", ".utf8"}
_MOST_WORDS_IN_A_TERM = 5
_SHARE_OF_TERMS_IN_A_TERM_LIST = 0.9


def read(file: SourceFile, pair: Pair, reading: Reading | None = None) -> Iterator[Concept]:
    """`pair` names the columns of a table that does not name them itself."""
    reading = reading or Reading(file, pair)
    if file.suffix in _DELIMITED:
        return delimited.read(reading)
    if file.suffix in (".xlsx", ".xlsm"):
        from termwise.formats.terms import xlsx  # noqa: PLC0415  (openpyxl is slow to import)

        return xlsx.read(reading)
    if file.suffix == ".sdltb":
        from termwise.formats.terms import sdltb  # noqa: PLC0415  (as is its library)

        reading.unit = "entry"
        return sdltb.read(reading)
    if file.suffix not in _XML:
        raise file.unknown_format("termbase", "TBX, TMX, MultiTerm XML, .sdltb, CSV, TSV or xlsx")
    readers = {"martif": tbx.read, "tbx": tbx.read, "mtf": multiterm.read, "tmx": _read_tmx}
    root = root_name(file)
    if root not in readers:
        raise file.error(f"unknown termbase format: <{root}> is not TBX, TMX or MultiTerm XML")
    reading.unit = "entry"
    return readers[root](reading)


def is_memory(file: SourceFile) -> bool:
    """By its first units."""
    if file.suffix != ".tmx":
        return file.suffix in (".jsonl", ".sdltm")
    return not _is_term_list(islice(_tmx_units(file), 2000))


def _is_term_list(units: Iterable[tuple[Concept, bool]]) -> bool:
    counts = Counter(is_short for _, is_short in units)
    return counts[True] >= _SHARE_OF_TERMS_IN_A_TERM_LIST * counts.total()


def _looks_like_term(text: str) -> bool:
    words = text.split()
    is_sentence = text.endswith(("!", "?", "。")) or (text.endswith(".") and len(words) > 2)
    return len(words) <= _MOST_WORDS_IN_A_TERM and len(text) <= 60 and not is_sentence


def _tmx_units(file: SourceFile, reading: Reading | None = None) -> Iterator[tuple[Concept, bool]]:
    """Each unit, and whether it is as short as a term."""
    for number, unit in enumerate(tmx.read(file), start=1):
        if reading:
            reading.number = number
        if damaged := next((v.damaged for v in unit if v.damaged), ""):
            if reading:
                reading.note(tmx.DAMAGED, damaged)
            continue
        terms = (
            make_term(clean(v.segment.text), v.language, named(v.fields), reading) for v in unit
        )
        concept = Concept(tuple(term for term in terms if term.text))
        like_terms = sum(_looks_like_term(term.text) for term in concept.terms)
        yield concept, like_terms * 2 > len(concept.terms)


def _read_tmx(reading: Reading) -> Iterator[Concept]:
    """A term list gives terms. Any other TMX is a memory, whose short units are only hints."""
    is_term_list = _is_term_list(_tmx_units(reading.file))
    reading.say(
        "Nearly all units are short, so the file is read as a list of terms"
        if is_term_list
        else "The file is a memory: its short units are hints, and its sentences are left out"
    )
    for concept, is_short in _tmx_units(reading.file, reading if is_term_list else None):
        if is_term_list:
            yield concept
        elif is_short:
            yield Concept(tuple(replace(term, status=Status.HINT) for term in concept.terms))
        else:  # no terms, but it tells which languages the file has
            yield Concept(tuple(replace(term, text="") for term in concept.terms))
