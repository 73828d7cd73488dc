"""Gives the columns of a table with a header their roles, by name and content together."""

from collections.abc import Sequence
from dataclasses import replace

from termwise.formats.terms import statuses
from termwise.formats.terms.evidence import (
    ID,
    are_languages,
    are_statuses,
    are_ticks,
    has_languages_in_rows,
    leaning,
    set_direction,
    votes,
    wide_rows,
)
from termwise.formats.terms.fields import Meaning, Role, field_key
from termwise.formats.terms.headers import Label, label
from termwise.formats.terms.layout import Layout, Row, TermColumn, letter, sample
from termwise.formats.terms.reading import Reading, quoted
from termwise.text import languages
from termwise.text.concept import Status
from termwise.text.languages import Pair, english_name

_CODE = 3


def layout(rows: Sequence[Row], reading: Reading) -> Layout | None:
    """The first row that names both sides beyond doubt, else the first that comes near it."""
    pair, near = reading.pair, None
    wide = wide_rows(rows)
    if has_languages_in_rows(rows):
        return None
    for position in wide:
        header = _Header(*_joined(rows, position, pair), reading)
        sure = [c for c in header.columns if header.labels[c.index].is_known]
        if not header.columns or header.is_a_term():
            continue
        # Further down, a row such as "no, non" is a header only if it has the asked languages.
        is_asked = all(languages.match_pair(pair, (c.language for c in sure)))
        if header.is_complete and (is_asked or position == wide[0]):
            return header.layout()
        has_fields = any(label.role for label in header.labels)
        if near is None and (position == wide[0] or is_asked or (sure and has_fields)):
            near = header
    return near.layout() if near else None


def _joined(rows: Sequence[Row], position: int, pair: Pair) -> tuple[Row, Sequence[Row]]:
    """A header and its body. Languages may stand over a second row: "Term", "Definition"."""
    upper, body = rows[position], rows[position + 1 :]
    if body:
        lower = [label(body[0].cell(i), pair) for i in range(len(body[0].cells))]
        is_known = all(one.is_known and not one.language for one in lower if one.text)
        if is_known and any(one.role and not upper.cell(i) for i, one in enumerate(lower)):
            cells, above = [], ""
            for index, one in enumerate(lower):
                above = upper.cell(index) or above
                cells.append(f"{above} {one.text}".strip())
            if any(
                label(cell, pair).language and "term" in label(cell, pair).kinds for cell in cells
            ):
                return Row(upper.number, cells), body[1:]
    return upper, body


class _Header:
    """A row, tried as a header."""

    def __init__(self, row: Row, body: Sequence[Row], reading: Reading) -> None:
        self._row, self._body, self._reading, self._pair = row, body, reading, reading.pair
        self.labels = [label(row.cell(index), self._pair) for index in range(len(row.cells))]
        self._language_columns: dict[str | None, int] = {}
        candidates = {}
        for index, one in enumerate(self.labels):
            if "language" in one.kinds and not one.language and one.is_known and not one.role:
                if are_languages(sample(body, index)):
                    self._language_columns.setdefault(one.side, index)
                elif one.side:  # "Source language" above the terms themselves
                    candidates[index] = one
            elif one.may_hold_terms and self._holds_terms(index, one):
                candidates[index] = one
        named = {i: one for i, one in candidates.items() if one.language}
        self._unnamed = {i: one for i, one in candidates.items() if not one.language}
        self.columns = [self._column(i, one.language or "") for i, one in named.items()]
        self.is_complete = len({one.language for one in named.values() if one.is_known}) > 1
        if len({column.language for column in self.columns}) < 2:
            self._add_sides()

    def _holds_terms(self, index: int, one: Label) -> bool:
        if one.language and len(one.text) <= _CODE and (cells := sample(self._body, index)):
            return not all(map(ID.fullmatch, cells)) or self._is_asked(one.language)  # "No."
        if one.role is Role.TICK:
            is_keep = not one.kinds.isdisjoint({"translate", "keep", "locked"})
            cells = sample(self._body, index)
            is_named = one.language and one.kinds & {"term", "target", "source"}
            return not is_keep and (
                not are_ticks(cells) if cells else bool(is_named or one.language)
            )
        return bool(
            one.language or (one.is_known and one.kinds & {"term", "source", "target", "synonym"})
        )

    def _is_asked(self, language: str) -> bool:
        return any(languages.match_pair(self._pair, [language]))

    def _column(self, index: int, language: str) -> TermColumn:
        one = self.labels[index]
        status = statuses.meaning(one.kinds)
        is_extra = status is Status.FORBIDDEN or "synonym" in one.kinds
        language_index = None if one.language else self._language_columns.get(one.side or "source")
        status = None if status is Status.ADMITTED else status
        return TermColumn(index, language, status, is_extra, language_index)

    def _add_sides(self) -> None:
        """Columns named "Source", "Term" or "Translation" get the languages that are left."""
        main = {i: one for i, one in self._unnamed.items() if not self._column(i, "").is_extra}

        def first(*kinds: str) -> int | None:
            return next((i for kind in kinds for i, one in main.items() if kind in one.kinds), None)

        target = first("target", "preferred", "recommended", "allowed", "use")
        main = {i: one for i, one in main.items() if i != target and one.side != "target"}
        source = first("source", "term")
        if self.columns:
            is_target = languages.best_match(self._pair.source, [self.columns[0].language])
            index = source if target is None else target
            if index is not None and self.labels[self.columns[0].index].is_known:
                language = self._pair.target if is_target else self._pair.source
                self.columns.append(self._column(index, language))
        elif source is not None and target is not None:
            self.columns = [*map(self._column, (source, target), self._pair, strict=True)]
            self.is_complete = True
        elif source is not None and None in self._language_columns:  # one term in each row
            column = self._column(source, self._pair.source)
            self.columns = [replace(column, language_index=self._language_columns[None])]
            self.is_complete = True

    def is_a_term(self) -> bool:
        """As "English, Englisch" or "it, es" are."""
        found = {column.language for column in self.columns}
        is_asked = any(languages.match_pair(self._pair, found))
        first, *others = (column.index for column in self.columns)
        if len(found) > 1:
            is_short = len(self.labels[first].text) == 2 and len(others) == 1
            return (
                is_short and not is_asked and leaning(self._body, first, others[0], self._pair) > 0
            )
        if self.is_complete:
            return False
        has_twin = any(self.labels[i].kinds == self.labels[first].kinds for i in others)
        return has_twin or not is_asked or not self.labels[first].is_known

    def layout(self) -> Layout:
        self._reading.number = self._row.number
        keys = {field_key(one.text) for one in self.labels}
        layout = Layout(self.columns, self._body, self._row)
        layout.has_wildcards = "terminfo" in keys
        layout.is_mined = {"score", "count", "sourceexample"} <= keys
        layout.concept_index = self._concept_index()
        self._drop_doubtful(layout)
        unnamed = [c for c in self.columns if not self.labels[c.index].language]
        if len(unnamed) == 2 and not self._language_columns:
            set_direction(unnamed[0], unnamed[1], self._body, self._reading)
        self._add_extras(layout)
        main = [column.language for column in self.columns if not column.is_extra]
        for column in self.columns:
            if column.status is Status.HINT and main.count(column.language) == 1:
                column.status = Status.HINT if column.is_extra else None  # "Suggested translation"
        self.columns.sort(key=lambda column: column.index)
        self._add_fields()
        self._check_translations(layout)
        return layout

    def _concept_index(self) -> int | None:
        is_tall = len(self.columns) == 1 and self.columns[0].language_index is not None
        names = {"id", "concept", "entry"} if is_tall else set()
        for index, one in enumerate(self.labels):
            if field_key(one.text) in names or ("concept" in one.kinds and not one.role):
                return index
        if is_tall:
            raise self._reading.unclear(
                'nothing says which terms belong together; add a column "Concept ID"'
            )
        return None

    def _drop_doubtful(self, layout: Layout) -> None:
        """ "German (marketing)" beside "German" could be anything."""
        clear = {c.language for c in self.columns if self.labels[c.index].is_known}
        for column in list(self.columns):
            if self.labels[column.index].is_known or column.language not in clear:
                continue
            cells = sample(self._body, column.index)
            if column.status is Status.FORBIDDEN and not are_ticks(cells):
                continue
            self.columns.remove(column)
            if self._reading.is_target(column.language) and not are_ticks(cells):
                name = english_name(column.language)
                raise self._reading.unclear(
                    f"it is unclear what column {layout.name(column.index)} holds, such as "
                    f'{quoted(cells[0])}; name it "{name}", "{name} (forbidden)" or "Comment"'
                )

    def _add_extras(self, layout: Layout) -> None:
        """Columns such as "Synonyms" and "Do not use", which name no language."""
        main = sorted(self.columns, key=lambda column: column.index)
        for index, one in self._unnamed.items():
            column = self._column(index, "")
            is_named_alike = any(self.labels[c.index].kinds == one.kinds != {"term"} for c in main)
            is_allowed = one.role and one.kinds & {"term", "target"}
            is_listed = column.is_extra or column.status or is_allowed or is_named_alike
            if is_listed and all(c.index != index for c in main) and sample(self._body, index):
                owner = self._owner(index, main, layout)
                extra = replace(column, language=owner.language, is_extra=True)
                self.columns.append(replace(extra, language_index=owner.language_index))

    def _owner(self, index: int, main: list[TermColumn], layout: Layout) -> TermColumn:
        """The term column before it, unless its name or its words show another language."""
        one = self.labels[index]
        if same_side := [c for c in main if one.side and self.labels[c.index].side == one.side]:
            return same_side[0]
        before = [column for column in main if column.index < index]
        if before and (self._is_repeated(one) or len(before) < len(main)):
            return before[-1]
        by_language = {column.language: column for column in reversed(main)}
        if len(by_language) == 2 and before and self._reading.is_target(before[-1].language):
            return before[-1]  # whatever its words are: many forbidden ones are loans
        rows = [row for row in self._body if row.raw(index)][:100]
        own = (
            r.cell(index)
            for r in rows
            if all(r.cell(index).lower() != r.cell(c.index).lower() for c in main)
        )
        counts = votes(own, by_language)
        for language, count in counts.most_common(1):
            if count > 0.75 * counts.total():
                return by_language[language]
        if len(by_language) <= 2 and before:
            return before[-1]
        raise self._reading.unclear(
            f"it is unclear which language column {layout.name(index)} is in; add the language "
            f'to its name, as in "{one.text} ({self._pair.target})"'
        )

    def _is_repeated(self, one: Label) -> bool:
        return self.labels.count(one) > 1

    def _add_fields(self) -> None:
        """Each term column gets its own fields first, then those of the whole row."""
        shared = []
        has_two = len({column.language for column in self.columns}) == 2
        for index, one in enumerate(self.labels):
            role = self._role(index, one)
            if role is None:
                continue
            field = (Meaning(one.text or f"column {letter(index)}", role, one.kinds), index)
            owners = [c for c in self.columns if self._is_about(one, c)]
            before = [c for c in owners or self.columns if c.index < index]
            is_status = role in (Role.STATUS, Role.FLAGS, Role.TICK, Role.COMMENT)
            if before and self._is_repeated(one) and one.text:
                owners = before[-1:]
            elif before and not owners and is_status and has_two:
                owners = [c for c in self.columns if c.language == before[-1].language]
            if one.language and not any(self._is_about(one, c) for c in owners):
                continue
            for owner in owners:
                owner.fields.append(field)
            if not owners:
                shared.append(field)
        for column in self.columns:
            column.fields += shared

    def _is_about(self, one: Label, column: TermColumn) -> bool:
        if one.language:
            return bool(languages.best_match(one.language, [column.language])) and (
                one.language == column.language
                or all(c.language != one.language for c in self.columns)
            )
        return bool(one.side) and one.side == self.labels[column.index].side

    def _role(self, index: int, one: Label) -> Role | None:
        if any(index in (c.index, c.language_index) for c in self.columns):
            return None
        if (
            one.role is Role.DEFINITION
            and one.side == "source"
            and self.labels[self.columns[0].index].language
        ):
            return None  # where a definition is from
        if one.role is Role.PART_OF_SPEECH and all(map(ID.fullmatch, sample(self._body, index))):
            return None  # "Pos." counts the rows
        is_open = one.role is Role.COMMENT or (one.role is None and one.kinds <= {""})
        if one.role and any(map(statuses.says_keep, sample(self._body, index))):
            return one.role  # as a comment, it does not overrule a translation
        share = 1 if one.role else 0.6
        return (
            Role.STATUS if is_open and are_statuses(sample(self._body, index), share) else one.role
        )

    def _check_translations(self, layout: Layout) -> None:
        """One language will do in a list of what is forbidden or not to be translated."""
        if len(self.columns) > 1 or self.is_complete:
            return
        for index, one in enumerate(self.labels):
            if not one.is_known and not one.role and sample(self._body, index):
                raise self._reading.unclear(
                    f"it is unclear what column {layout.name(index)} holds; name it by its "
                    f'language, as in "{english_name(self._pair.target)}", or name it "Comment"'
                )
