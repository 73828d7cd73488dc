"""Coverage-guided fuzzing of our parsers: any input gives a result or an InputError.

pip install atheris
python tests/fuzz.py CORPUS_FOLDER [--seed SAMPLES_FOLDER] -max_total_time=600 -max_len=4000
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["termwise"]):
    from documents_support import marked, read, translated, unzipped, zipped
    from termwise import InputError
    from termwise.checks.finding import Finding
    from termwise.formats.bilingual import (
        po,  # noqa: F401
        xliff,  # noqa: F401
    )
    from termwise.formats.markup import (
        html,  # noqa: F401
        markdown,  # noqa: F401
        srt,  # noqa: F401
    )
    from termwise.formats.memories import memories
    from termwise.formats.office import (
        docx,  # noqa: F401
        pptx,  # noqa: F401
    )
    from termwise.formats.source import SourceFile
    from termwise.formats.terms import xlsx  # noqa: F401
    from termwise.terms.termbase import Termbase
    from termwise.text.languages import Pair

# An input's first byte picks its kind. For Office files, the rest is the member that has the text.
KINDS = [".xlf", ".sdlxliff", ".mqxliff", ".po", ".html", ".md", ".srt", ".txt", ".jsonl"]
KINDS += [".docx", ".pptx", ".xlsx", ".tbx", ".csv", ".tmx"]
MEMBERS = {
    ".docx": ("word/document.xml",),
    ".pptx": ("ppt/slides/slide1.xml", "ppt/presentation.xml"),
    ".xlsx": ("xl/sharedStrings.xml", "xl/workbook.xml"),
}
SCRATCH = tempfile.TemporaryDirectory()


def try_one(data):
    kind, content = KINDS[data[0] % len(KINDS)] if data else ".txt", data[1:]
    if kind in MEMBERS:
        content = zipped(**dict(zip(MEMBERS[kind], (content, "<a/>"), strict=False)))
    if kind in (".tbx", ".csv", ".tmx"):
        (path := Path(SCRATCH.name, f"a{kind}")).write_bytes(content)
        with suppress(InputError):
            Termbase.read(SourceFile.at(path), Pair("en", "de")).sources.find("a valve")
        with suppress(InputError):
            list(memories.read(SourceFile.at(path), Pair("en", "de")))
        return
    try:
        done = translated(f"a{kind}", content, marked, (Finding("a", "b"),), retranslates=True)
    except InputError:
        return
    read(f"a{kind}", done.data)  # what we write, we must read


def seed(corpus, samples):
    for number, path in enumerate(p for p in samples.rglob("*") if p.suffix in KINDS):
        content = path.read_bytes()
        if path.suffix in MEMBERS:
            content = unzipped(content).get(MEMBERS[path.suffix][0], b"")
        (corpus / f"seed-{number}").write_bytes(bytes([KINDS.index(path.suffix)]) + content)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(exist_ok=True)
    if sys.argv[2:3] == ["--seed"]:
        seed(Path(sys.argv[1]), Path(sys.argv[3]))
        del sys.argv[2:4]
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
