"""Rows of cells as concepts: what CSV, TSV and spreadsheets share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import regex

from termwise.formats.terms.fields import (
    Field,
    clean,
    field_key,
    is_known_field,
    is_status_field,
    make_term,
)
from termwise.text import languages
from termwise.text.concept import Concept, Term
from termwise.text.languages import Pair

Row = list[str]

_MOST_TITLE_ROWS = 10
_ROLES = {
    "source": r"(source|src)(term|string|text|word)?|term|original|quelle|ausgangstext",
    "target": r"(target|tgt|trg)(term|string|text|word)?|translation|ziel|zieltext|übersetzung",
    "source language": r"(source|src)lang(uage)?",
    "target language": r"(target|tgt|trg)lang(uage)?",
}
_TAG = regex.compile(r"[a-z]{2}([-_][a-z0-9]{2,4}){0,2}|[a-z]{3}([-_][a-z]{2,4}){1,2}", regex.I)
_DECORATION = regex.compile(r"\b(terms?|source|target|benennung)\b|[_:]\s*$", regex.I)


@dataclass(frozen=True)
class _TermColumn:
    index: int
    language: str
    language_index: int | None = None
    """The column that gives the language row by row."""
    fields: tuple[tuple[str, int], ...] = ()


def read(rows: Iterable[Row], pair: Pair) -> Iterator[Concept]:
    """Without a header, the columns are source, target and comment, as in OmegaT."""
    filled = _filled(rows)
    head = list(islice(filled, _MOST_TITLE_ROWS + 1))
    header, columns = _find_header(head, pair)
    for row in chain(head[header + 1 :], filled):
        if header < 0 or row != head[header]:
            yield Concept(tuple(term for column in columns for term in _terms(row, column)))


def has_header(rows: Iterable[Row], pair: Pair) -> bool:
    return _find_header(list(islice(_filled(rows), _MOST_TITLE_ROWS + 1)), pair)[0] >= 0


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (cleaned for row in rows if any(cleaned := [clean(cell) for cell in row]))


def _find_header(head: list[Row], pair: Pair) -> tuple[int, list[_TermColumn]]:
    wide = [number for number, row in enumerate(head) if sum(map(bool, row)) > 1]
    for number in wide:
        columns = _language_columns(head[number], pair) or _role_columns(head[number], pair)
        # Further down, a row such as "no, non" is a header only if it has the asked languages.
        if columns and (
            number == wide[0] or all(languages.match_pair(pair, (c.language for c in columns)))
        ):
            return number, _with_fields(columns, head[number], pair)
    first = min((next(i for i, cell in enumerate(head[n]) if cell) for n in wide), default=0)
    notes = (("definition", first + 2), ("status", first + 2))
    return -1, [
        _TermColumn(first, pair.source, fields=notes[:1]),
        _TermColumn(first + 1, pair.target, fields=notes),
    ]


def _language(cell: str, pair: Pair) -> str | None:
    """Nearly every short word is some language's code or name, so rare ones count only if asked."""
    label = _DECORATION.sub("", cell.replace("_", " _ ")).replace(" _ ", "_").strip("_-() ")
    asked = set(map(languages.primary, pair))
    if _TAG.fullmatch(label):
        tag = languages.standardize(label)
        return None if label.lower() in {"id", "nr"} - asked else tag
    tag = languages.standardize(label) if len(label) == 3 else languages.from_name(label)
    if tag is None:
        return None
    common = len(label) > 3 and len(languages.primary(tag)) == 2
    return tag if common or languages.primary(tag) in asked else None


def _language_columns(header: Row, pair: Pair) -> list[_TermColumn]:
    columns = [
        _TermColumn(index, language)
        for index, cell in enumerate(header)
        if cell and not is_known_field(cell) and (language := _language(cell, pair))
    ]
    # One language will do beside a field's name, as in a list of what not to translate.
    is_named = any(map(is_known_field, header)) and not _role_columns(header, pair)
    asked = (languages.best_match(tag, [c.language for c in columns]) for tag in pair)
    is_header = len({column.language for column in columns}) > 1 or (is_named and any(asked))
    return columns if is_header else []


def _role_columns(header: Row, pair: Pair) -> list[_TermColumn]:
    at = {
        role: index
        for index, cell in reversed(list(enumerate(header)))
        for role, names in _ROLES.items()
        if regex.fullmatch(names, field_key(cell))
    }
    if "source" not in at or "target" not in at:
        return []
    return [
        _TermColumn(at["source"], pair.source, at.get("source language")),
        _TermColumn(at["target"], pair.target, at.get("target language")),
    ]


def _with_fields(columns: list[_TermColumn], header: Row, pair: Pair) -> list[_TermColumn]:
    """Give each term column its own fields first, then those of the whole row."""
    fields: dict[_TermColumn, list[tuple[str, int]]] = {column: [] for column in columns}
    shared = []
    for index, cell in enumerate(header):
        named, name = _split_language(cell, pair)
        if not is_known_field(name):
            continue
        before = [column for column in columns if column.index < index]
        positional = is_status_field(name) or header.count(cell) > 1
        if named:
            owners = [c for c in columns if languages.best_match(named, [c.language])]
        elif before and positional and (len(columns) == 2 or header.count(cell) > 1):
            owners = before[-1:]
        else:
            shared.append((name, index))
            continue
        for owner in owners:
            fields[owner].append((name, index))
    return [replace(column, fields=(*own, *shared)) for column, own in fields.items()]


def _split_language(cell: str, pair: Pair) -> tuple[str | None, str]:
    """ "German status" and "Status (de)" are a language and a field's name."""
    words = regex.findall(r"[^\s_():]+", cell)
    if len(words) > 1:
        for word, rest in ((words[0], words[1:]), (words[-1], words[:-1])):
            if is_known_field(name := " ".join(rest)) and (language := _language(word, pair)):
                return language, name
    return None, cell


def _terms(row: Row, column: _TermColumn) -> Iterator[Term]:
    def cell(index: int) -> str:
        return row[index] if index < len(row) else ""

    language: str | None = column.language
    if column.language_index is not None and cell(column.language_index):
        language = languages.standardize(cell(column.language_index))
    for position, synonym in enumerate(cell(column.index).split("|")):
        fields = [_field_of_synonym(name, cell(index), position) for name, index in column.fields]
        if language and synonym.strip():
            yield make_term(synonym, language, fields)


def _field_of_synonym(name: str, value: str, position: int) -> Field:
    """Synonyms that share a cell have their statuses in one cell too, in the same order."""
    if "|" in value and is_status_field(name):
        return name, "".join(value.split("|")[position : position + 1])
    return name, value
