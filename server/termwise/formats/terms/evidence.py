"""What the cells of a column show: their language, and what kind of thing they are."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache

import regex

from termwise.formats.terms import statuses
from termwise.formats.terms.layout import Row, TermColumn
from termwise.formats.terms.reading import Reading
from termwise.text import languages
from termwise.text.concept import Status
from termwise.text.languages import Pair, primary, script

_MOST_TITLE_ROWS = 10
_ENOUGH_VOTES = 4
_MOST_WORDS_IN_A_TERM = 5
ID = regex.compile(r"#?[\d.,/: -]+|[\p{L}_-]{1,10}[-_.]?\d[\d._-]*|[\da-fA-F-]{16,}")
_SHORT_TAG = regex.compile(r"[a-z]{2}(-[a-z]{2,4})?", regex.I)
_TAG = regex.compile(r"[a-z]{2,3}([-_]\w{2,4}){0,2}", regex.I)
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_WORD = regex.compile(r"\p{L}{3,}")
_RAREST = 3e-7
_TIMES_AS_COMMON = 8


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq  # noqa: PLC0415  (slow to import)

    if primary(language) not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(primary(language), "small")


def votes(cells: Iterable[str], tags: Collection[str]) -> Counter[str]:
    """A cell votes only if its script, or how common its words are, leaves one language."""
    return Counter(filter(None, (_language(cell, tags) for cell in cells if cell)))


def _language(cell: str, tags: Collection[str]) -> str | None:
    is_latin = not _NOT_LATIN.search(cell)
    possible = [tag for tag in tags if (script(tag) == "Latn") == is_latin]
    if len(possible) == 1:
        return possible[0]
    if not possible or not all(map(_frequencies, possible)):
        return None
    likelihoods = dict.fromkeys(possible, 1.0)
    for word in _WORD.findall(cell.casefold())[:10]:
        for tag in possible:
            likelihoods[tag] *= _frequencies(tag).get(word, _RAREST)
    best, second, *_ = sorted(possible, key=likelihoods.__getitem__, reverse=True)
    return best if likelihoods[best] > _TIMES_AS_COMMON * likelihoods[second] else None


def has_languages_in_rows(rows: Sequence[Row]) -> bool:
    """As in DeepL's "shaft,Welle,EN,DE"."""
    tags = [row.cell(index) for row in rows[:50] for index in (2, 3)]
    is_filled = all(row.cell(0) and row.cell(1) for row in rows[:50])
    return is_filled and all(map(_SHORT_TAG.fullmatch, tags)) and are_languages(tags)


def wide_rows(rows: Sequence[Row]) -> list[int]:
    head = rows[: _MOST_TITLE_ROWS + 1]
    return [n for n, row in enumerate(head) if sum(bool(c.strip()) for c in row.cells) > 1]


def are_languages(cells: list[str]) -> bool:
    def is_language(cell: str) -> bool:
        return bool((languages.standardize if _TAG.fullmatch(cell) else languages.from_name)(cell))

    return bool(cells) and sum(map(is_language, cells)) >= 0.9 * len(cells)


def are_statuses(cells: list[str], share: float = 1) -> bool:
    """For a column whose header does not say so. "Old" and "new" alone could be anything."""
    filled = [cell for cell in cells if not statuses.is_blank(cell)]
    is_telling = any(statuses.of_remark(c, "") or c.lower() in set(Status) for c in filled)
    return is_telling and sum(bool(statuses.plain(cell)) for cell in filled) >= share * len(filled)


def are_terms(cells: list[str]) -> bool:
    short = [c for c in cells if len(c.split()) <= _MOST_WORDS_IN_A_TERM and not ID.fullmatch(c)]
    return len(short) * 2 > len(cells)


def are_ticks(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not statuses.is_blank(cell)]
    ticks = sum(statuses.answer(c) is not None or bool(statuses.of_flags(c)) for c in filled)
    return ticks * 3 >= len(filled) or not are_terms(filled)


def leaning(body: Sequence[Row], first: int, second: int, pair: Pair) -> int:
    """1 if two columns are clearly source and target, -1 if clearly the reverse, else 0."""
    rows = [row for row in body[:100] if row.cell(first) != row.cell(second)]
    if len(rows) * 2 < _ENOUGH_VOTES:
        return 0
    one, other = (votes((row.cell(i) for row in rows), pair) for i in (first, second))
    forward, backward = one[pair.source] + other[pair.target], one[pair.target] + other[pair.source]
    if max(forward, backward) < max(_ENOUGH_VOTES, 5 * min(forward, backward), len(rows) / 2):
        return 0
    is_reversed = backward > forward and one[pair.target] and other[pair.source]
    return (
        -1
        if is_reversed
        else int(forward > backward and bool(one[pair.source] and other[pair.target]))
    )


def set_direction(
    source: TermColumn, target: TermColumn, body: Sequence[Row], reading: Reading
) -> None:
    """Of two columns whose languages the table does not name."""
    if leaning(body, source.index, target.index, reading.pair) < 0:
        source.language, target.language = target.language, source.language
        reading.say("The table names no languages. They were told from its words")
    else:
        reading.say("The table names no languages. They were taken from the direction asked for")
