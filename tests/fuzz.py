"""Coverage-guided fuzzing of our parsers: any input gives a result or an InputError.

pip install atheris
python tests/fuzz.py CORPUS_FOLDER [--seed SAMPLES_FOLDER] -max_total_time=600 -max_len=4000
"""

import pkgutil
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["termwise"]):
    from documents_support import marked, read, translated, unzipped, zipped
    from termwise import InputError, formats
    from termwise.checks.finding import Finding
    from termwise.formats.memories import memories
    from termwise.formats.source import SourceFile
    from termwise.terms.termbase import Termbase
    from termwise.text.languages import Pair
    from trados_support import sdlppx, sdltm

    for module in pkgutil.walk_packages(formats.__path__, "termwise.formats."):
        import_module(module.name)

# An input's first byte picks its kind. For a zip file, the rest is the member that has the text.
KINDS = [".xlf", ".sdlxliff", ".mqxliff", ".po", ".html", ".md", ".srt", ".txt", ".jsonl"]
KINDS += [".docx", ".pptx", ".xlsx", ".tbx", ".csv", ".tmx", ".sdltm", ".sdltb", ".sdlppx"]
KINDS += [".mdx", ".vtt", ".txlf", ".dita", ".odt", ".idml"]
KINDS += [".json", ".arb", ".yml", ".xml", ".strings", ".properties", ".resx"]
MEMBERS = {
    ".docx": ("word/document.xml",),
    ".pptx": ("ppt/slides/slide1.xml", "ppt/presentation.xml"),
    ".xlsx": ("xl/sharedStrings.xml", "xl/workbook.xml"),
    ".odt": ("content.xml",),
    ".idml": ("Stories/Story_a.xml", "designmap.xml"),
}
PACKAGE = unzipped(sdlppx({"a.sdlxliff": ["Stop."]}, **{"a.sdltm": sdltm(("Stop.", "Halt."))}))
SCRATCH = tempfile.TemporaryDirectory()


def try_one(data):
    kind, content = KINDS[data[0] % len(KINDS)] if data else ".txt", data[1:]
    if kind in MEMBERS:
        content = zipped(**dict(zip(MEMBERS[kind], (content, "<a/>"), strict=False)))
    if kind == ".sdlppx":
        content = zipped(**PACKAGE | {"job.sdlproj": content})
    if kind in (".tbx", ".csv", ".tmx", ".sdltm", ".sdltb"):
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
            folder, members = MEMBERS[path.suffix][0].partition("_")[0], unzipped(content)
            content = next((members[name] for name in members if name.startswith(folder)), b"")
        elif path.suffix == ".sdlppx":
            content = PACKAGE["job.sdlproj"]
        (corpus / f"seed-{number}").write_bytes(bytes([KINDS.index(path.suffix)]) + content)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(exist_ok=True)
    if sys.argv[2:3] == ["--seed"]:
        seed(Path(sys.argv[1]), Path(sys.argv[3]))
        del sys.argv[2:4]
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
