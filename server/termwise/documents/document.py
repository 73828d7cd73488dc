"""A file as segments to translate, and the way to write it back."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from termwise.formats import jsonl, tagged
from termwise.formats.source import SourceFile
from termwise.sentences import line_starts
from termwise.translation.item import Item
from termwise.translation.pieces import join, sentences
from termwise.translation.result import Translation


@dataclass(frozen=True)
class Document:
    items: list[Item]
    render: Callable[[Sequence[Translation], str], str]
    """From the items' translations and the target language."""


def read(file: SourceFile, language: str) -> Document:
    if file.suffix == ".jsonl":
        return _json_lines(file)
    if file.suffix == ".txt":
        return plain_text(file.text(), language)
    file.open().close()
    raise file.error("unknown document format; use .txt or .jsonl")


def plain_text(text: str, language: str) -> Document:
    """Sentence by sentence. One that cannot be translated keeps its source."""
    starts = line_starts(text)
    lines = (text[start:end] for start, end in zip([0, *starts], [*starts, None], strict=True))
    paragraphs = [[s.markup for s in sentences(tagged.parse(line), language)] for line in lines]
    sources = [source for paragraph in paragraphs for source in paragraph]

    def render(results: Sequence[Translation], target_language: str) -> str:
        translated = iter(results)

        def target(source: str) -> str:
            new = next(translated).target if source.strip() else ""
            return source.replace(source.strip(), new) if new else source

        return "".join(
            join([tagged.parse(target(source)) for source in paragraph], target_language).markup
            for paragraph in paragraphs
        )

    return Document([Item(source.strip()) for source in sources if source.strip()], render)


def _json_lines(file: SourceFile) -> Document:
    lines = jsonl.read(file)

    def render(results: Sequence[Translation], _: str) -> str:
        added = ({"target": r.target, "findings": list(map(asdict, r.findings))} for r in results)
        return "".join(
            jsonl.dumps(line.fields | new) + "\n" for line, new in zip(lines, added, strict=True)
        )

    return Document([Item(line.source, line.terms) for line in lines], render)
