"""Mined pairs as a termbase for the translator to review: TBX-Basic or a spreadsheet."""

from collections.abc import Callable, Iterator, Sequence

from termwise.formats import spreadsheet
from termwise.formats.terms import tbx_writer
from termwise.formats.xmlstream import writable
from termwise.mining.induction import MinedPair
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair


def _tbx(pairs: Sequence[MinedPair], languages: Pair) -> bytes:
    def entry(pair: MinedPair) -> tbx_writer.Entry:
        note = f"score {pair.score:.2f}, count {pair.count}"
        return tbx_writer.Entry([_term_pair(pair)], note, pair.example)

    return tbx_writer.write(map(entry, pairs), languages, "Mined by Termwise; not yet reviewed.")


def _term_pair(pair: MinedPair) -> TermPair:
    """A guess is only a hint. Its example from the corpus serves as its definition."""
    if pair.is_guess:
        return TermPair(pair.source, pair.target, Status.HINT, "", pair.example[1], pair.score)
    return TermPair(pair.source, pair.target)


def _rows(pairs: Sequence[MinedPair], languages: Pair) -> Iterator[list[str | float]]:
    evidence = ["definition"] * any(pair.is_guess for pair in pairs)
    yield [*languages, "status", "score", "count", "source example", "target example", *evidence]
    for pair in pairs:
        examples = list(map(writable, pair.example))
        status = Status.HINT.value * pair.is_guess
        examples = [*examples, *(writable(_term_pair(pair).definition) for _ in evidence)]
        yield [pair.source, pair.target, status, round(pair.score, 2), pair.count, *examples]


WRITERS: dict[str, Callable[[Sequence[MinedPair], Pair], bytes]] = {
    ".tbx": _tbx,
    ".xlsx": lambda *mined: spreadsheet.as_xlsx(_rows(*mined), (32, 32, 10, 10, 10, 70, 70)),
    ".csv": lambda *mined: spreadsheet.as_csv(_rows(*mined)),
}
