"""XLIFF of any version or vendor, told apart by its content."""

from termwise.formats.bilingual import xliff1, xliff2, xliff_vendors
from termwise.formats.content import ChooseLanguages, Content, Slot
from termwise.formats.office.package import Package
from termwise.formats.source import SourceFile
from termwise.formats.xml_file import XmlFile
from termwise.formats.xmlstream import Element, local_name
from termwise.text.languages import Pair, primary


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    xml = XmlFile(file, file.data())
    return Content(*slots_of(file, xml.root, choose), xml.data, is_bilingual=True)


def read_zipped(file: SourceFile, choose: ChooseLanguages) -> Content:
    package = Package(file)
    if len(roots := package.parts(r".*\.mqxliff")) != 1:
        raise package.damaged()
    return Content(*slots_of(file, roots[0], choose), package.data, is_bilingual=True)


def slots_of(file: SourceFile, root: Element, choose: ChooseLanguages) -> tuple[Pair, list[Slot]]:
    if local_name(root) != "xliff":
        raise file.error(f"not XLIFF: it starts with <{local_name(root)}>")
    if root.get("version", "").startswith("2"):
        languages = choose(root.get("srcLang", ""), root.get("trgLang", ""))
        return languages, list(xliff2.slots(root, languages))
    parts = list(root.iterchildren("{*}file"))
    stated = []
    for attribute in ("source-language", "target-language"):
        tags = [tag for part in parts if (tag := part.get(attribute))]
        if len({primary(tag.lower()) for tag in tags}) > 1:
            raise file.error("its parts are in several language pairs; export one file for each")
        stated.append(tags[0] if tags else "")
    languages = choose(*stated)
    vendor = xliff_vendors.of(root)
    return languages, [slot for part in parts for slot in xliff1.slots(part, languages, vendor)]
