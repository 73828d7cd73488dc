"""OpenDocument, IDML and DITA files from other tools."""

import re
import subprocess

import pytest
from lxml import etree

from documents_support import read, translated, unzipped, zipped
from support import PUBLIC_DATA, needs_public_data

pytestmark = needs_public_data
UNMARKED = re.compile(r"(?<![^\W\d_])[^\W\d_ǂ]{3,}(?![^\W\d_])")
FORMATTING = ("span", "CharacterStyleRange", "Content", "Change")
UNSEEN = re.compile("rsid|language|country|Kerning|Date")


def files(*folders):
    paths = [path for folder in folders for path in sorted(PUBLIC_DATA.glob(f"files/{folder}/*"))]
    return pytest.mark.parametrize("path", paths, ids=[path.name for path in paths])


def canonical(data):
    is_xml = b"<?xml" in data[:9]
    return etree.tostring(etree.fromstring(data), method="c14n") if is_xml else data


@files("odf", "idml")
def test_nothing_changes_if_each_target_is_its_source(path):
    before, after = map(
        unzipped, (data := path.read_bytes(), translated(path.name, data, str).data)
    )
    assert list(before) == list(after)
    assert list(map(canonical, before.values())) == list(map(canonical, after.values()))


def seen(element):
    return {(k, v.replace("ǂ", "")) for k, v in element.items() if not UNSEEN.search(k)}


def outline(data):
    """Each character with its format and its place, and every element that is no formatting."""
    root = etree.fromstring(data)
    styles = {
        style.get(etree.QName(style, "name")): {pair for own in style for pair in seen(own)}
        for style in root.iterfind("{*}automatic-styles/{*}style")
    }

    def place(element):
        found = []
        for own in (element, *element.iterancestors()):
            if (name := etree.QName(own).localname) == "span":
                found += sorted(p for _, v in own.items() for p in styles.get(v, [("", v)]))
            elif name != "Content":
                found += [name, *sorted(seen(own)), own.findtext("Properties/AppliedFont")]
        return found

    characters = []
    for text in root.xpath("//text()[not(ancestor::Properties)]"):
        own = place(text.getparent().getparent() if text.is_tail else text.getparent())
        characters += [(c, own) for c in text if not c.isspace() and c not in "ǂ\xad"]
    others = root.xpath("//*[not(ancestor-or-self::Properties)]")
    named = ((etree.QName(element).localname, seen(element)) for element in others)
    return characters, [own for own in named if own[0] not in (*FORMATTING, "s", "soft-page-break")]


@files("odf", "idml")
def test_each_character_keeps_its_format_and_no_text_is_passed_over(path):
    data = translated(path.name, path.read_bytes()).data
    before, after = unzipped(path.read_bytes()), unzipped(data)
    for name in (name for name in before if before[name] != after[name]):
        assert outline(after[name]) == outline(before[name]), name
    shown = (
        "//Content/text() | //*[local-name()='p' or local-name()='h' or local-name()='span' "
        "or local-name()='a']/text()"
    )
    deleted = "ancestor::*[local-name()='deletion' or @ChangeType='DeletedText']"
    for name in filter(re.compile("content.xml|Stories/.+").fullmatch, after):
        texts = etree.fromstring(after[name]).xpath(f"({shown})[not({deleted})]")
        assert UNMARKED.findall(re.sub("{.*?}", "", " ".join(texts))) == [], name


def body_texts(path):
    body = zipped(**{"content.xml": unzipped(path.read_bytes())["content.xml"]})
    return {"".join(slot.source.text.split()) for slot in read(path.name, body).slots}


@pytest.mark.office
def test_libreoffice_shows_the_translations(tmp_path):
    paths = sorted(PUBLIC_DATA.glob("files/odf/*"))
    for path in paths:
        (tmp_path / path.name).write_bytes(translated(path.name, path.read_bytes()).data)
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'own').as_uri()}", "--headless"]
    for kind in ("odt", "ods", "odp"):
        own = [path.name for path in paths if path.suffix == f".{kind}"]
        subprocess.run(
            [*command, "--convert-to", kind, "--outdir", "saved", *own], cwd=tmp_path, check=True
        )
    for path in paths:
        written, shown = (body_texts(own / path.name) for own in (tmp_path, tmp_path / "saved"))
        assert {text for text in written if "ǂ" in text} <= shown, path.name


@files("dita")
def test_dita_changes_only_in_its_text_and_language(path):
    before = path.read_bytes()
    language = re.compile(rb' xml:lang="[\w-]+"')
    assert language.sub(b"", translated(path.name, before, str).data) == language.sub(b"", before)
    after = translated(path.name, before).data
    assert language.sub(b"", after).replace("ǂ".encode(), b"").count(b"<") == before.count(b"<")
    roots = [etree.fromstring(data) for data in (before, after)]
    texts = ["".join("".join(root.itertext()).replace("ǂ", "").split()) for root in roots]
    assert texts[0] == texts[1] and roots[1].xpath("@xml:lang") == ["de"]
    prose = "//p/text() | //title/text() | //li/text() | //entry/text() | //cmd/text()"
    assert UNMARKED.findall(" ".join(roots[1].xpath(prose))) == []
