"""Rows of cells as concepts: what CSV, TSV and spreadsheets share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import regex

from termwise.formats.terms import cells, columns, headerless, marks, statuses
from termwise.formats.terms.fields import Meaning, Role, make_term
from termwise.formats.terms.layout import Layout, Row, TermColumn, Unusable, sample
from termwise.formats.terms.reading import Reading
from termwise.formats.terms.vocabulary import clean
from termwise.text import languages
from termwise.text.concept import Concept, Status, Term

_MAY_BE_MARKED = regex.compile(r"[|;/,*(\[{<\n；／、，（【]| [-–—] | [mfn][\w.]{0,4}$")
_PART_OF_SPEECH = Meaning("", Role.PART_OF_SPEECH)
_STATUS_ROLES = (Role.STATUS, Role.FLAGS, Role.TICK)
_LONGEST_MARKED = 300


def read(rows: Sequence[Row], reading: Reading) -> Iterator[Concept]:
    layout = columns.layout(rows, reading) or headerless.layout(rows, reading)
    return concepts(layout, rows, reading)


def concepts(layout: Layout, rows: Sequence[Row], reading: Reading) -> Iterator[Concept]:
    if header := layout.header:
        is_first = header.number == rows[0].number
        reading.say(
            f"Row {header.number} is the header"
            + ", and what is above it is left out" * (not is_first)
        )
    for sentence in layout.describe():
        reading.say(sentence)
    return iter(_Table(layout, reading))


class _Table:
    def __init__(self, layout: Layout, reading: Reading) -> None:
        self._layout, self._reading = layout, reading
        main = [column for column in layout.columns if not column.is_extra] or layout.columns
        self._first = main[0]
        """The language that the glossary starts from."""
        asked = {*languages.match_pair(reading.pair, (c.language for c in main))}
        others = [c for c in main if c.language != self._first.language]
        self._second = next((c for c in others if c.language in asked), next(iter(others), None))
        self._origins = dict.fromkeys(others, self._first)
        """The column that each column translates."""
        if self._second and reading.is_target(self._first.language):
            self._origins[self._first] = self._second
        # Where two columns are asked for, what happens in the others is of no interest.
        self._told = {
            column
            for column in layout.columns
            if column.language_index is not None
            or languages.primary(column.language) in map(languages.primary, reading.pair)
        }
        self._has_articles = {column: self._count_articles(column) for column in layout.columns}
        self._first_cells = cache(lambda: Counter(r.cell(self._first.index) for r in layout.body))
        self._is_explained = False

    def _count_articles(self, column: TermColumn) -> bool:
        some = sample(self._layout.body, column.index)
        count = sum(cell.startswith(marks.articles(column.language)) for cell in some)
        return count > 1 and count * 2 >= len(some)

    def __iter__(self) -> Iterator[Concept]:
        header, index = self._layout.header, self._layout.concept_index
        body = (row for row in self._layout.body if not header or row.cells != header.cells)
        if index is None:
            for row in body:
                yield from self._concepts([row])
            return
        entries: dict[str | int, list[Row]] = {}
        for row in body:
            entries.setdefault(row.cell(index) or row.number, []).append(row)
        for rows in entries.values():
            yield from self._concepts(rows)

    def _concepts(self, rows: list[Row]) -> Iterator[Concept]:
        self._is_explained = False
        terms: list[Term] = []
        for row in rows:
            self._reading.number = row.number
            for column in self._layout.columns:
                terms += self._terms(row, column)
        concept = Concept(tuple(dict.fromkeys(terms) if len(rows) > 1 else terms))
        sources, targets = concept.sides(self._reading.pair)
        if not sources and targets and any(map(self._has_lost_term, rows)):
            concept = Concept(())  # or a word would be forbidden everywhere
        elif not sources or not targets:
            self._tell_lack(sources, targets)
        yield concept
        if len(sources) == len(targets) == 1 and "/" in sources[0].text:
            yield from self._parallel(sources[0], targets[0])

    def _has_lost_term(self, row: Row) -> bool:
        cell = row.raw(self._first.index)
        return isinstance(cell, Unusable) or (bool(cell) and cells.is_error(cell))

    def _parallel(self, source: Term, target: Term) -> Iterator[Concept]:
        """ "Inlet / outlet" for "Einlass / Auslass" are no synonyms: each part has its own."""
        ones, others = cells.slashed(source.text), cells.slashed(target.text)
        if len(ones) == len(others) > 1 and not self._layout.is_mined:
            self._reading.note("Read whole, and also part by part", source.text)
            for one, other in zip(ones, others, strict=True):
                yield Concept((replace(source, text=one), replace(target, text=other)))

    def _tell_lack(self, sources: list[Term], targets: list[Term]) -> None:
        if any(term.status is Status.FORBIDDEN for term in targets):
            self._reading.note(
                "Forbidden everywhere, as the row has no source term", targets[0].text
            )
        elif not self._is_explained and all(term.status is not Status.KEEP for term in sources):
            language = languages.english_name(self._reading.pair[bool(sources)])
            example = next((term.text for term in (*sources, *targets)), "")
            self._reading.note(f"Left out, as there is no {language} term", example)

    def _note(self, column: TermColumn, cause: str, example: str) -> None:
        if column in self._told:
            self._reading.note(cause, example)

    def _terms(self, row: Row, column: TermColumn, may_keep: bool = True) -> Iterable[Term]:
        language = column.language
        if column.language_index is not None and (name := row.cell(column.language_index)):
            language = languages.standardize(name) or languages.from_name(name) or ""
        if not language:
            return ()
        text = row.cell(column.index)
        fields = [(meaning, row.cell(index)) for meaning, index in column.fields]
        if text and (why := self._why_no_term(row, column, text)):
            if not column.is_extra:
                self._note(column, f"Left out, as {why}", text)
                self._is_explained |= column in self._told
            self._reading.languages.add(language)
            text = ""
        if may_keep and (origin := self._origins.get(column)):
            # A term that is not to be translated needs no translation.
            if text:
                is_kept = (
                    statuses.says_keep(text)
                    and statuses.plain(row.cell(origin.index)) is not Status.KEEP
                )
            else:
                is_kept = (
                    make_term("", language, fields, None, is_untranslated=True).status
                    is Status.KEEP
                )
            if is_kept:
                return self._kept(row, origin, column, language)
        if not text:
            return ()
        if self._layout.is_mined or not _may_be_marked(text, row.raw(column.index), language):
            is_alone = bool(fields) and self._beside(row, column).text in ("", text)
            return (
                make_term(
                    text, language, fields, self._reading, column.status, is_untranslated=is_alone
                ),
            )
        return self._marked(row, column, language, fields)

    def _beside(self, row: Row, column: TermColumn) -> marks.Beside:
        other = self._second if column.language == self._first.language else self._first
        return marks.Beside(row.cell(other.index) if other else "", (other or column).language)

    def _why_no_term(self, row: Row, column: TermColumn, text: str) -> str:
        if isinstance(raw := row.raw(column.index), Unusable):
            return raw.why
        if cells.is_error(text):
            return "the cell holds an error of the spreadsheet"
        is_missing = not text[0].isalpha() and cells.is_dash(text)
        if cells.is_placeholder(text) and not self._layout.is_mined:
            is_headword = column is self._first and self._first_cells()[text] == 1
            is_missing = not is_headword and not cells.means_placeholder(
                self._beside(row, column).text
            )
        return "the cell only stands in for a missing term" if is_missing else ""

    def _kept(
        self, row: Row, origin: TermColumn, column: TermColumn, language: str
    ) -> Iterator[Term]:
        for term in self._terms(row, origin, may_keep=False):
            self._note(column, "Kept untranslated", term.text)
            yield replace(term, language=language, status=Status.KEEP)

    def _marked(
        self, row: Row, column: TermColumn, language: str, fields: list[tuple[Meaning, str]]
    ) -> Iterator[Term]:
        text, beside = row.cell(column.index), self._beside(row, column)
        raw = cells.without_wildcards(row.raw(column.index), self._layout.has_wildcards)
        is_translation = column.language != self._first.language and bool(beside.text)
        parts = cells.synonyms(raw, beside.text, is_translation, column.is_extra)
        if (
            not self._layout.header
            and column is self._first
            and ";" in text
            and ";" not in beside.text
        ):
            parts = [clean(raw)]  # OmegaT's source terms are single
        if len(parts) > 1:
            self._note(column, "Read as several synonyms", text)
        for position, part in enumerate(parts):
            if len(parts) > 1 and (not part or cells.is_dash(part) or cells.is_placeholder(part)):
                continue
            marked = marks.take_off(part, language, beside, self._has_articles[column])
            if marked.text != part or clean(raw) != text:
                self._note(column, "Marks were taken off", f"{text} → {marked.text}")
            if marked.status:
                self._note(column, f"Read as {marked.status}, by the mark", part)
            if marked.text.endswith((")", "]", "）")):
                self._note(column, "The brackets are read as a part of the term", marked.text)
            own = [(m, _of_synonym(m, value, position, len(parts))) for m, value in fields]
            own.append((_PART_OF_SPEECH, marked.part_of_speech))
            for word, status in [(marked.text, marked.status), *marked.others]:
                given = statuses.strictest([status, column.status])
                yield make_term(word, language, own, self._reading, given)


def _may_be_marked(text: str, raw: str, language: str) -> bool:
    if len(text) > _LONGEST_MARKED:
        return "|" in text
    return bool(_MAY_BE_MARKED.search(raw.strip())) or text.startswith(marks.openers(language))


def _of_synonym(meaning: Meaning, value: str, position: int, count: int) -> str:
    """Synonyms that share a cell have their statuses in one cell too, in the same order."""
    if meaning.role not in _STATUS_ROLES:
        return value
    if "|" in value:
        return "".join(value.split("|")[position : position + 1]).strip()
    values = regex.split(r"[;/,]", value)
    return (
        values[position].strip()
        if len(values) == count > 1 and meaning.role is not Role.FLAGS
        else value
    )
