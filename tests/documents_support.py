"""Documents through the job, with a function in place of the model."""

import asyncio
import io
import re
import zipfile

from termwise.documents.job import DocumentJob
from termwise.formats.documents import registry
from termwise.formats.source import SourceFile
from termwise.languages import Pair
from termwise.translation.result import Origin, Translation

_TAG_OR_WORD = re.compile(r"(<[^<>]*>|%\S+|\{[^{}]*\})|([^\W\d_]+)")


def marked(text):
    """Each word gets a mark that no test file has."""
    return _TAG_OR_WORD.sub(lambda found: found[1] or f"{found[2]}ǂ", text)


def read(name, data, target="de"):
    file = SourceFile.of(data if isinstance(data, bytes) else data.encode(), name)
    return registry.read(file, lambda *_: Pair("en", target))


def translated(name, data, translate=marked, findings=(), target="de", retranslates=False):
    async def answer(item):
        new = translate[item.text] if isinstance(translate, dict) else translate(item.text)
        return Translation(item.text, new, findings, (), Origin("model"))

    return asyncio.run(DocumentJob(read(name, data, target), answer, None, retranslates).run())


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
