"""Which module reads which file, and what to tell of those that none reads."""

from importlib import import_module

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.source import SourceFile

_READERS = {
    "bilingual.xliff.read": ".xlf .xliff .sdlxliff .mqxliff .mxliff .txlf",
    "bilingual.xliff.read_zipped": ".mqxlz",
    "bilingual.trados_package.read": ".sdlppx .sdlrpx",
    "bilingual.po.read": ".po .pot",
    "office.docx.read": ".docx .docm .dotx",
    "office.pptx.read": ".pptx .pptm .ppsx .potx",
    "office.xlsx.read": ".xlsx .xlsm .xltx",
    "layout.odf.read": ".odt .ods .odp .odg .ott .ots .otp",
    "layout.idml.read": ".idml",
    "layout.dita.read": ".dita .ditamap .bookmap",
    "markup.html.read": ".html .htm .xhtml",
    "markup.markdown.read": ".md .markdown",
    "markup.srt.read": ".srt",
    "markup.text.read": ".txt",
    "bilingual.json_lines.read": ".jsonl",
}
SUFFIXES = {suffix: reader for reader, own in _READERS.items() for suffix in own.split()}


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    if file.suffix not in SUFFIXES:
        raise file.unknown_format(
            "document", "XLIFF, PO, DOCX, PPTX, XLSX, HTML, Markdown, SRT, .txt or .jsonl"
        )
    module, _, function = SUFFIXES[file.suffix].rpartition(".")
    content: Content = getattr(import_module(f"{__package__}.{module}"), function)(file, choose)
    return content
