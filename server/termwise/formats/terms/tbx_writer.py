"""Term pairs as TBX-Basic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lxml import etree
from lxml.builder import E

from termwise.formats.terms.fields import OWN_SCORE_NOTE, OWN_STATUS_NOTE
from termwise.formats.xmlstream import XML_LANG, writable
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair

_STATUSES = {
    Status.PREFERRED: "preferredTerm-admn-sts",
    Status.FORBIDDEN: "deprecatedTerm-admn-sts",
}
_PARTS_OF_SPEECH = {n.lower(): n for n in ("noun", "verb", "adjective", "adverb", "properNoun")}


@dataclass(frozen=True)
class Entry:
    pairs: Sequence[TermPair]
    """Of one source term and one meaning."""
    note: str = ""
    examples: tuple[str, str] = ("", "")


def write(entries: Iterable[Entry], languages: Pair, description: str) -> bytes:
    header = E.martifHeader(
        E.fileDesc(E.sourceDesc(E.p(description))),
        E.encodingDesc(E.p({"type": "XCSURI"}, "TBXBasicXCSV02.xcs")),
    )
    body = (_entry(number, entry, languages) for number, entry in enumerate(entries, start=1))
    parts = [etree.tostring(part, encoding="utf-8", pretty_print=True) for part in (header, *body)]
    start = b'<?xml version="1.0" encoding="UTF-8"?>\n<martif type="TBX-Basic" xml:lang="en">\n'
    return b"".join([start, parts[0], b"<text><body>\n", *parts[1:], b"</body></text></martif>\n"])


def _entry(number: int, entry: Entry, languages: Pair) -> etree._Element:
    first = entry.pairs[0]
    element: etree._Element = E.termEntry(id=f"c{number}")
    if first.definition:
        element.append(E.descrip({"type": "definition"}, writable(first.definition)))
    if entry.note:
        element.append(E.note(entry.note))
    if first.source:
        source = _term(
            TermPair("", first.source, Status.ADMITTED, first.part_of_speech), entry.examples[0]
        )
        element.append(E.langSet({XML_LANG: languages.source}, source))
    targets = (_term(pair, entry.examples[1]) for pair in entry.pairs)
    element.append(E.langSet({XML_LANG: languages.target}, *targets))
    return element


def _term(pair: TermPair, example: str) -> etree._Element:
    group: etree._Element = E.tig(E.term(writable(pair.target)))
    if pair.part_of_speech in _PARTS_OF_SPEECH:
        group.append(E.termNote({"type": "partOfSpeech"}, _PARTS_OF_SPEECH[pair.part_of_speech]))
    if pair.status in _STATUSES:
        group.append(E.termNote({"type": "administrativeStatus"}, _STATUSES[pair.status]))
    if example:
        group.append(E.descrip({"type": "context"}, writable(example)))
    if pair.status in (Status.KEEP, Status.HINT):
        group.append(E.note(OWN_STATUS_NOTE + pair.status))
    if pair.score is not None:
        group.append(E.note(f"{OWN_SCORE_NOTE}{pair.score:.2f}"))
    return group
