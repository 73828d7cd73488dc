"""A self-contained HTML page: source beside target, terms highlighted, findings first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from importlib import resources
from typing import NamedTuple

from termwise.documents.result import Row
from termwise.text.languages import Pair
from termwise.text.segment import Span
from termwise.translation.result import TermResult


class Section(NamedTuple):
    name: str
    languages: Pair
    rows: Sequence[Row]


def render(sections: Sequence[Section]) -> bytes:
    return "".join(_page(sections)).encode()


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
        "The checks cover terms, tags, numbers and completeness, not meaning.</p><p>"
    )
    yield from (f"<span class=count>{escape(id_)} {n:,}</span> " for id_, n in counts.most_common())
    for heading, has_findings in (("With findings", True), ("Without findings", False)):
        for name, languages, own in sections:
            numbered = enumerate(own, start=1)
            shown = [(n, r) for n, r in numbered if bool(r.translation.findings) is has_findings]
            if shown:
                yield f"<h2>{heading}: <bdi>{escape(name)}</bdi></h2><table><tr><th>Segment"
                yield f"<th>Source ({languages.source})<th>Target ({languages.target})"
                yield from (_row(number, row, languages) for number, row in shown)
                yield "</table>"


def _row(number: int, row: Row, languages: Pair) -> str:
    result = row.translation
    source = _marked(result.source, [(s, t) for t in result.terms for s in t.source_spans])
    target = _marked(result.target, [(s, t) for t in result.terms for s in t.target_spans])
    findings = "".join(f"<li><b>{escape(f.id)}</b> {escape(f.message)}" for f in result.findings)
    return (
        f'<tr><td>{escape(row.label) or number}<td><p lang="{languages.source}" dir=auto>{source}'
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
