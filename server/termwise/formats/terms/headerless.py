"""The columns of a table that has no header."""

from collections.abc import Sequence

from termwise.formats.terms import statuses
from termwise.formats.terms.evidence import (
    ID,
    are_statuses,
    are_terms,
    has_languages_in_rows,
    set_direction,
    votes,
    wide_rows,
)
from termwise.formats.terms.fields import Meaning, Role
from termwise.formats.terms.headers import label
from termwise.formats.terms.layout import Layout, Row, TermColumn, letter, sample
from termwise.formats.terms.reading import Reading, quoted
from termwise.text.languages import Pair, english_name


def layout(rows: Sequence[Row], reading: Reading) -> Layout:
    """Source, target and comment, as in OmegaT, after any columns of numbers or of a domain."""
    wide = wide_rows(rows)
    if wide:
        _refuse_unclear_header(rows[wide[0]], reading)
    body = rows[wide[0] :] if wide else rows
    if wide and _names_columns(body, reading.pair):
        reading.say(f"Row {body[0].number} is a header that names no languages")
        rows = body = body[1:]
    else:
        reading.say("No header was found, so the first row is read as a term")
    filled = [
        i for i in range(max((len(r.cells) for r in body[:200]), default=0)) if sample(body, i)
    ]
    while len(filled) > 2 and _is_no_term_column(body, filled, reading.pair):
        del filled[0]
    first = filled[0] if filled else 0
    second = filled[1] if len(filled) > 1 and not _is_comment(body, filled[1], first) else first + 1
    source, target = TermColumn(first, reading.pair.source), TermColumn(second, reading.pair.target)
    if has_languages_in_rows(rows):
        source.language_index, target.language_index = second + 1, second + 2
        return Layout([source, target], rows)
    set_direction(source, target, body, reading)
    for index in sorted({second + 1, *(i for i in filled if i > second)}):
        name, cells = f"column {letter(index)}", sample(rows, index)
        if are_statuses(cells):
            target.fields.append((Meaning(name, Role.STATUS), index))
        elif index == second + 1 and cells:
            target.fields.append((Meaning(name, Role.COMMENT), index))
        if index == second + 1 and cells:
            for column in (source, target):
                column.fields.append((Meaning(name, Role.DEFINITION), index))
    return Layout([source, target], rows)


def _names_columns(rows: Sequence[Row], pair: Pair) -> bool:
    """As "Column1, Column2" does, or any row that has "ID" above numbers."""
    labels = [label(rows[0].cell(index), pair) for index in range(len(rows[0].cells))]
    if all(one.kinds == {"column"} and one.text[-1].isdigit() for one in labels):
        return True
    numbers = sample(rows[1:], 0)
    is_counted = (
        len(labels) > 2 and bool(numbers) and all(cell.rstrip(".").isdigit() for cell in numbers)
    )
    return is_counted and not ID.fullmatch(labels[0].text) and bool(labels[0].text)


def _is_comment(body: Sequence[Row], index: int, first: int) -> bool:
    """After an empty column of translations, as in a list of what not to translate."""
    return index > first + 1 and any(statuses.of_remark(cell, "") for cell in sample(body, index))


def _refuse_unclear_header(row: Row, reading: Reading) -> None:
    """ "Term, Definition" is a header; "note, Hinweis" is a term and its translation."""
    labels = [label(row.cell(i), reading.pair) for i in range(len(row.cells)) if row.cell(i)]
    known = [one for one in labels if one.is_known and one.kinds.isdisjoint(statuses.KINDS)]
    meanings = {(one.language, one.kinds) for one in known}
    has_terms = any(one.kinds == {"term"} for one in known)
    has_field = any(one.is_field or "other" in one.kinds for one in known)
    is_titled = all(not one.text[0].islower() for one in labels)
    if len(meanings) > 1 and has_field and is_titled and (has_terms or len(meanings) > 2):
        if len(labels) == 2 and [*votes((one.text for one in labels), reading.pair)] == [
            *reading.pair
        ]:
            return  # "Description, Bezeichnung"
        reading.number = row.number
        names = " and ".join(quoted(english_name(tag)) for tag in reading.pair)
        raise reading.unclear(
            f"the header {quoted(', '.join(one.text for one in labels))} does not say which "
            f"columns hold the terms; name them {names}"
        )


def _is_no_term_column(body: Sequence[Row], filled: list[int], pair: Pair) -> bool:
    first, second, third = (sample(body, index) for index in filled[:3])
    if len(third) * 2 < len(second) or are_statuses(third):
        return False
    if sum(bool(ID.fullmatch(cell)) for cell in first) >= 0.9 * len(first):
        return all(cell[0].isdigit() for cell in first) or len({c[0] for c in first}) == 1 < len(
            first
        )
    if not are_terms(third) or not are_terms(second):
        return False
    if len(set(first)) * 2 > len(first) and len(first) * 2 > len(second):
        return False
    one, other = votes(second, pair), votes(third, pair)
    return one[pair.source] > 3 * one[pair.target] and other[pair.target] >= other[pair.source]
