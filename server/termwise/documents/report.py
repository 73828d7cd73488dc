"""Findings for people: a page with source beside target, or a spreadsheet to send on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from importlib import resources
from typing import NamedTuple

from termwise.checks.finding import Severity
from termwise.documents.result import Row
from termwise.formats import spreadsheet
from termwise.formats.xmlstream import writable
from termwise.text.languages import Pair
from termwise.text.segment import Span
from termwise.translation.result import TermResult


class Section(NamedTuple):
    name: str
    languages: Pair
    rows: Sequence[Row]


_COLUMNS = {"File": 24, "Segment": 10, "Severity": 10, "Check": 16, "Finding": 44}
_COLUMNS |= {"Source": 60, "Target": 60, "Comment": 30}
_RISK_COLUMN = {"Risk, %": 9}


def render(sections: Sequence[Section], suffix: str = ".html") -> bytes:
    """A spreadsheet if the suffix is one's, and else a self-contained page."""
    if suffix.lower() not in (".xlsx", ".csv"):
        return "".join(_page(sections)).encode()
    has_risks = any(row.translation.risk is not None for one in sections for row in one.rows)
    columns = _COLUMNS | (_RISK_COLUMN if has_risks else {})
    table: spreadsheet.Table = [
        list(columns),
        *(cells[: len(columns)] for cells in _table(sections)),
    ]
    if suffix.lower() == ".csv":
        return spreadsheet.as_csv(table)
    return spreadsheet.as_xlsx(table, list(columns.values()))


def _risk(row: Row) -> int:
    return round(100 * (row.translation.risk or 0))


def _table(sections: Sequence[Section]) -> list[list[str | float]]:
    """A row for each finding: errors first, and then the riskiest."""
    found = [
        (finding, row, name, row.label or str(number))
        for name, _, own in sections
        for number, row in enumerate(own, start=1)
        for finding in row.translation.findings
    ]
    found.sort(key=lambda one: (one[0].severity is not Severity.ERROR, -_risk(one[1])))
    return [
        [*map(writable, (name, label, f.severity, f.id, f.message, *texts, "")), _risk(row)]
        for f, row, name, label in found
        for texts in [(row.translation.source, row.translation.target)]
    ]


def _page(sections: Sequence[Section]) -> Iterator[str]:
    style = resources.files(__package__).joinpath("report.css").read_text("utf-8")
    rows = [row for section in sections for row in section.rows]
    counts = Counter(str(finding.id) for row in rows for finding in row.translation.findings)
    flawed = sum(bool(row.translation.findings) for row in rows)
    yield (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        '<meta name="viewport" content="width=device-width">'
        '<meta name="google" content="notranslate">'
        f"<title>Termwise report</title><style>{style}</style><h1>Termwise report</h1>"
        f"<p>{len(rows):,} segments, {flawed:,} with findings. "
        "A segment without findings may still be wrong, and needs reading.</p><p>"
    )
    yield from (f"<span class=count>{escape(id_)} {n:,}</span> " for id_, n in counts.most_common())
    for heading in ("With errors", "With warnings", "Without findings"):
        for name, languages, own in sections:
            numbered = enumerate(own, start=1)
            shown = [(n, r) for n, r in numbered if _heading(r) == heading]
            shown.sort(key=lambda one: -_risk(one[1]))
            if shown:
                yield f"<h2>{heading}: <bdi>{escape(name)}</bdi></h2><table><tr><th>Segment"
                yield f"<th>Source ({languages.source})<th>Target ({languages.target})"
                yield from (_row(number, row, languages) for number, row in shown)
                yield "</table>"


def _heading(row: Row) -> str:
    severities = {finding.severity for finding in row.translation.findings}
    if not severities:
        return "Without findings"
    return "With errors" if Severity.ERROR in severities else "With warnings"


def _row(number: int, row: Row, languages: Pair) -> str:
    result = row.translation
    source = _marked(result.source, [(s, t) for t in result.terms for s in t.source_spans])
    target = _marked(result.target, [(s, t) for t in result.terms for s in t.target_spans])
    findings = "".join(
        f"<li class={f.severity}>{f.severity}: <b>{escape(f.id)}</b> {escape(f.message)}"
        for f in result.findings
    )
    risk = "" if result.risk is None else f"<br>risk {_risk(row)}%"
    return (
        f"<tr><td>{escape(row.label) or number}{risk}"
        f'<td><p lang="{languages.source}" dir=auto>{source}'
        f'<td><p lang="{languages.target}" dir=auto>{target}</p>'
        + (f"<ul>{findings}</ul>" if findings else "")
    )


def _marked(text: str, places: list[tuple[Span, TermResult]]) -> str:
    parts, done = [], 0
    for span, term in sorted(places, key=lambda place: place[0]):
        if span.start >= done and term.outcome != "unused":
            title = escape(f"{term.source}: {term.target} ({term.outcome})")
            parts.append(escape(text[done : span.start]))
            parts.append(
                f'<mark class="{term.outcome}" title="{title}">{escape(span.of(text))}</mark>'
            )
            done = span.end
    return "".join(parts) + escape(text[done:])
