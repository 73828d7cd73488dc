"""JSON Lines as a document: each line comes back with "target" and "findings"."""

from collections.abc import Sequence

from termwise.formats import jsonl
from termwise.formats.content import ChooseLanguages, Content, Made, Note, Slot
from termwise.formats.memories.memories import keys_of
from termwise.formats.source import SourceFile
from termwise.text.segment import Segment

_KINDS = {Made.CONFIRMED: "memory", Made.EXACT_MATCH: "memory", Made.ADAPTED_MATCH: "adapted"}


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    lines = jsonl.read(file)

    def slot(line: jsonl.Line) -> Slot:
        def fill(target: Segment, notes: Sequence[Note]) -> None:
            line.fields.update(target=target.text, findings=[note._asdict() for note in notes])

        def mark(made: Made, _: bool) -> None:
            if made in _KINDS:
                line.fields["origin"] = {"kind": _KINDS[made]}
            elif isinstance(origin := line.fields.get("origin"), dict) and "kind" in origin:
                line.fields["origin"] = {"kind": "model"}

        target = line.fields.get("target")
        existing = Segment.of(target) if isinstance(target, str) and target.strip() else None
        return Slot(
            Segment.of(line.source),
            fill,
            target=existing,
            terms=line.terms,
            keys=keys_of(line),
            mark=mark,
        )

    def render() -> bytes:
        return "".join(jsonl.dumps(line.fields) + "\n" for line in lines).encode()

    return Content(choose("", ""), list(map(slot, lines)), render, is_bilingual=True)
