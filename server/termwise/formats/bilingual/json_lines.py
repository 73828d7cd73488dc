"""JSON Lines as a document: each line comes back with "target" and "findings"."""

from collections.abc import Sequence

from termwise.formats import jsonl
from termwise.formats.content import ChooseLanguages, Content, Note, Slot
from termwise.formats.source import SourceFile
from termwise.text.segment import Segment


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    lines = jsonl.read(file)

    def slot(line: jsonl.Line) -> Slot:
        def fill(target: Segment, notes: Sequence[Note]) -> None:
            line.fields.update(target=target.text, findings=[note._asdict() for note in notes])

        target = line.fields.get("target")
        existing = Segment.of(target) if isinstance(target, str) and target.strip() else None
        return Slot(Segment.of(line.source), fill, target=existing, terms=line.terms)

    def render() -> bytes:
        return "".join(jsonl.dumps(line.fields) + "\n" for line in lines).encode()

    return Content(choose("", ""), list(map(slot, lines)), render, is_bilingual=True)
