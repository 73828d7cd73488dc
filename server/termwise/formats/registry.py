"""Which module reads which file, and what to tell of those that none reads."""

import io
from importlib import import_module

from lxml import etree

from termwise.base.errors import InputError
from termwise.formats import icu
from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.source import SourceFile
from termwise.formats.xmlstream import local_name, malformed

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
    "markup.markdown.read": ".md .markdown .mdx",
    "markup.srt.read": ".srt",
    "markup.vtt.read": ".vtt",
    "markup.text.read": ".txt",
    "bilingual.json_lines.read": ".jsonl",
    "strings.json_tree.read": ".json .arb",
    "strings.yaml_tree.read": ".yml .yaml",
    "strings.apple.read": ".strings",
    "strings.properties.read": ".properties",
    "strings.resx.read": ".resx .resw",
    "": ".xml",
}
# An .xml file is told by the name of its root element.
_XML_READERS = {
    "strings.android.read": "resources",
    "bilingual.xliff.read": "xliff",
    "layout.dita.read": "topic concept task reference glossentry troubleshooting dita bookmap",
}
SUFFIXES = {suffix: reader for reader, own in _READERS.items() for suffix in own.split()}


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    if file.suffix not in SUFFIXES:
        usual = sorted(own.split()[0] for own in _READERS.values())
        raise file.unknown_format("document", " ".join(usual))
    if not (reader := _reader(file)):
        raise file.error(f"unknown kind of XML: it starts with <{_root_name(file)}>")
    module, _, function = reader.rpartition(".")
    content: Content = getattr(import_module(f"{__package__}.{module}"), function)(file, choose)
    return icu.unfolded(content, quotes=file.suffix != ".arb")


def reads(file: SourceFile) -> bool:
    """False for a sitemap or a build script too, though their suffix is known."""
    try:
        return file.suffix in SUFFIXES and bool(_reader(file))
    except InputError:
        return True  # reading it will say what is wrong


def _reader(file: SourceFile) -> str:
    if reader := SUFFIXES[file.suffix]:
        return reader
    root = _root_name(file)
    return next((reader for reader, own in _XML_READERS.items() if root in own.split()), "")


def _root_name(file: SourceFile) -> str:
    starts = etree.iterparse(io.BytesIO(file.data()), ("start",), resolve_entities=False)
    try:
        return local_name(next(starts)[1])
    except etree.XMLSyntaxError as error:
        raise malformed(file, error) from None
