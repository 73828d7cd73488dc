"""JSON Lines: one segment a line, as {"source", "terms"?: [{"source", "target", "status"?}]}."""

import json
from dataclasses import dataclass
from typing import Any

from termwise.formats.source import SourceFile
from termwise.text.concept import Status, TermPair


@dataclass(frozen=True)
class Line:
    fields: dict[str, Any]
    terms: tuple[TermPair, ...]

    @property
    def source(self) -> str:
        return str(self.fields["source"])


def read(file: SourceFile) -> list[Line]:
    lines = []
    for number, text in enumerate(file.text().split("\n"), start=1):
        if not text.strip():
            continue
        try:
            lines.append(_line(json.loads(text)))
        except json.JSONDecodeError as error:
            raise file.error(f"not JSON: {error.msg}", number) from None
        except (ValueError, RecursionError) as error:
            raise file.error(str(error), number) from None
    return lines


def _line(fields: object) -> Line:
    if not isinstance(fields, dict) or not isinstance(fields.get("source"), str):
        raise ValueError('not an object with a "source" text')
    dumps(fields).encode()  # JSON can spell half a character
    terms = fields.get("terms") or []
    if not isinstance(terms, list):
        raise ValueError('"terms" is not a list')
    return Line(fields, tuple(map(_term, terms)))


def _term(fields: object) -> TermPair:
    term = fields if isinstance(fields, dict) else {}
    source, target = term.get("source"), term.get("target")
    if not (
        isinstance(source, str) and isinstance(target, str) and source.strip() and target.strip()
    ):
        raise ValueError('a term needs a "source" and a "target" text')
    return TermPair(source, target, Status(term.get("status", Status.ADMITTED)))


def dumps(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False)
