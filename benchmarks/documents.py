"""Reading and writing documents, without the model or the checks.

python benchmarks/documents.py [FORMAT...]
"""

import asyncio
import io
import resource
import sys
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor

from termwise.cli.main import collect_garbage_seldom
from termwise.documents.run import DocumentRun
from termwise.formats import registry
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair
from termwise.translation.result import Origin, Result

A, B, C = "Close the ", "safety valve", " of pump {n} before you open the housing."
DRAWING = 'xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"'
RUNS = f"<r><t>{A}</t></r><r><rPr><b/></rPr><t>{B}</t></r><r><t>{C}</t></r>"
MARKED = f'<mrk mtype="seg" mid="{{n}}">{A}<g id="1">{B}</g>{C}</mrk>'
ODF = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text", "table", "drawing"))  # fmt: skip
SPANS = f'<text:p>{A}<text:span text:style-name="B">{B}</text:span>{C}</text:p>'
RANGE = "<CharacterStyleRange%s><Content>%s</Content>%s</CharacterStyleRange>"
RANGES = RANGE % ("", A, "") + RANGE % (' FontStyle="Bold"', B, "") + RANGE % ("", C, "<Br/>")
# A format's frame, a segment with one bold phrase, and for a zip its main and its marking member.
FORMATS = {
    "xlf": ('<xliff version="1.2"><file><body>%s</body></file></xliff>', f'<trans-unit id="{{n}}"><source>{A}<g id="1">{B}</g>{C}</source></trans-unit>'),
    "xliff": ('<xliff version="2.0"><file>%s</file></xliff>', f'<unit id="{{n}}"><segment><source>{A}<pc id="1">{B}</pc>{C}</source></segment></unit>'),
    "sdlxliff": ('<xliff xmlns:s="http://sdl.com/FileTypes/SdlXliff/1.0"><file>%s</file></xliff>', f'<trans-unit><source/><seg-source>{MARKED}</seg-source><s:seg id="{{n}}"/></trans-unit>'),
    "txlf": ('<xliff xmlns:w="http://www.gs4tr.org/schema/xliff-ext"><file><body>%s</body></file></xliff>', f'<trans-unit id="{{n}}"><source>{A}<bx id="1"/>{B}<ex id="2" rid="1"/>{C}</source></trans-unit>'),
    "po": ("%s", f'#: a.c:{{n}}\nmsgid "{A}<b>{B}</b>{C}"\nmsgstr ""\n\n'),
    "docx": ('<document xmlns="w"><body>%s</body></document>', f"<p>{RUNS}</p>", "word/document.xml"),
    "pptx": (f"<sld {DRAWING}>%s</sld>", f"<p>{RUNS}</p>", "ppt/slides/slide1.xml", "ppt/presentation.xml"),
    "xlsx": ('<sst xmlns="x">%s</sst>', f"<si>{RUNS}</si>", "xl/sharedStrings.xml", "xl/workbook.xml"),
    "odt": (f"<office:document-content {ODF}><office:body><office:text>%s</office:text></office:body></office:document-content>", SPANS, "content.xml"),
    "ods": (f"<office:document-content {ODF}><office:body><office:spreadsheet>%s</office:spreadsheet></office:body></office:document-content>", f'<table:table-cell office:value-type="string">{SPANS}</table:table-cell>', "content.xml"),
    "odp": (f"<office:document-content {ODF}><office:body><office:presentation>%s</office:presentation></office:body></office:document-content>", f"<drawing:frame><drawing:text-box>{SPANS}</drawing:text-box></drawing:frame>", "content.xml"),
    "idml": ("<a><Story><ParagraphStyleRange>%s</ParagraphStyleRange></Story></a>", RANGES, "Stories/Story_u1.xml", "designmap.xml"),
    "dita": ("<topic><body>%s</body></topic>", f"<p>{A}<b>{B}</b>{C}</p>\n"),
    "html": ("<html><body>%s</body></html>", f"<p>{A}<b>{B}</b>{C}</p>\n"),
    "md": ("%s", f"{A}**{B}**{C}\n\n"),
    "mdx": ("%s", f"{A}<Term>{B}</Term>{C}\n\n"),
    "srt": ("%s", f"{{n}}\n00:00:01,000 --> 00:00:02,000\n{A}<b>{B}</b>\n{C}\n\n"),
    "json": ('{%s"end": "End"}', f'"key{{n}}": "{A}<b>{B}</b>{C}",\n'),
    "yml": ("en:\n%s", f"  key{{n}}: {A}<b>{B}</b>{C}\n"),
    "xml": ("<resources>%s</resources>", f'<string name="key{{n}}">{A}<b>{B}</b>{C}</string>\n'),
    "strings": ("%s", f'/* A step */\n"key{{n}}" = "{A}<b>{B}</b>{C}";\n'),
    "properties": ("%s", f"key{{n}}={A}<b>{B}</b>{C}\n"),
    "resx": ("<root>%s</root>", f'<data name="key{{n}}"><value>{A}&lt;b>{B}&lt;/b>{C}</value></data>\n'),
    "vtt": ("WEBVTT\n\n%s", f"00:01.000 --> 00:02.000\n{A}<b>{B}</b>\n\n00:02.000 --> 00:03.000\n{C}\n\n"),
    "txt": ("%s", f"{A}{B}{C}\n"),
}  # fmt: skip
FORMATS["sdlppx"] = (*FORMATS["sdlxliff"], "de/a.sdlxliff", "a.sdlproj")
MARKING = '<a><LanguageDirection SourceLanguageCode="en" TargetLanguageCode="de"/></a>'


def made(suffix: str, size: int) -> bytes:
    frame, segment, *members = FORMATS[suffix]
    text = frame % "".join(segment.format(n=n) for n in range(size))
    if not members:
        return text.encode()
    with zipfile.ZipFile(written := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in zip(members, (text, MARKING), strict=False):
            archive.writestr(name, content)
    return written.getvalue()


async def answer(item):
    target = item.source.with_texts(lambda text: text.replace("Close", "Shut"))
    return Result(item.source, target, (), (), Origin("model"))


def through(file: SourceFile):
    content = registry.read(file, lambda *_: Pair("en", "de"))
    return asyncio.run(DocumentRun(content, answer, None).run())


def measure(suffix: str, size: int) -> str:
    collect_garbage_seldom()
    through(SourceFile.of(made(suffix, 1), f"a.{suffix}"))
    file = SourceFile.of(made(suffix, size), f"a.{suffix}")
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    assert len(through(file).rows) >= size
    seconds = time.process_time() - start
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) >> 10
    return f"{round(size / seconds, -2):,.0f} | {grown}"


if __name__ == "__main__":
    print("| Format | 10,000: segments a second | MB | 100,000: segments a second | MB |")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for suffix in sys.argv[1:] or FORMATS:
            cells = (pool.submit(measure, suffix, size).result() for size in (10_000, 100_000))
            print("|", " | ".join([suffix, *cells]), "|", flush=True)
