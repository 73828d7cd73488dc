"""Documents through the job, with a function in place of the model."""

import asyncio
import io
import re
import zipfile

from termwise.documents.run import DocumentRun
from termwise.formats import registry
from termwise.formats.source import SourceFile
from termwise.text import tagged
from termwise.text.languages import Pair
from termwise.translation.result import Origin, Result

_TAG_OR_WORD = re.compile(r"(<[^<>]*>|%\S+|\{[^{}]*\})|([^\W\d_]+)")


def marked(text):
    """Each word gets a mark that no test file has."""
    return _TAG_OR_WORD.sub(lambda found: found[1] or f"{found[2]}ǂ", text)


def read(name, data, target="de", source="en"):
    file = SourceFile.of(data if isinstance(data, bytes) else data.encode(), name)
    return registry.read(file, lambda *_: Pair(source, target))


def translated(name, data, translate=marked, findings=(), retranslates=False, **languages):
    async def answer(item):
        text = item.source.markup
        new = translate[text] if isinstance(translate, dict) else translate(text)
        return Result(item.source, tagged.parse(new), findings, (), Origin("model"))

    return asyncio.run(DocumentRun(read(name, data, **languages), answer, None, retranslates).run())


def zipped(**members):
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return written.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped(**{"word/document.xml": document})
