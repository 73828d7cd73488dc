"""Which module reads which file, and what to tell of those that none reads."""

from importlib import import_module

from termwise.formats.documents.content import ChooseLanguages, Content
from termwise.formats.source import SourceFile

_READERS = {
    "xliff.read": ".xlf .xliff .sdlxliff .mqxliff .mxliff",
    "xliff.read_zipped": ".mqxlz",
    "po.read": ".po .pot",
    "docx.read": ".docx .docm .dotx",
    "pptx.read": ".pptx .pptm .ppsx .potx",
    "xlsx.read": ".xlsx .xlsm .xltx",
    "html.read": ".html .htm .xhtml",
    "markdown.read": ".md .markdown",
    "srt.read": ".srt",
    "text.read": ".txt",
    "json_lines.read": ".jsonl",
}
SUFFIXES = {suffix: reader for reader, own in _READERS.items() for suffix in own.split()}


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    if file.suffix not in SUFFIXES:
        raise file.unknown_format(
            "document", "XLIFF, PO, DOCX, PPTX, XLSX, HTML, Markdown, SRT, .txt or .jsonl"
        )
    module, _, function = SUFFIXES[file.suffix].partition(".")
    content: Content = getattr(import_module(f"{__package__}.{module}"), function)(file, choose)
    return content
