"""Every document format, on other tools' files, judged by readers that are not ours."""

import re
import shutil
import subprocess
from functools import cache

import lxml.html
import polib
import pytest
import webvtt
from lxml import etree
from markdown_it import MarkdownIt

from documents_support import read, translated, unzipped
from support import PUBLIC_DATA, needs_public_data
from termwise.checks.finding import Finding

pytestmark = needs_public_data
FINDING = (Finding("numbers", 'the <number> "5" is missing'),)
UNMARKED = re.compile(r"(?<![^\W\d_])[^\W\d_ǂ]{3,}(?![^\W\d_])")
OPAQUE = ("oMath", "fld", "sdt", "rPh")
NOT_WELL_FORMED = ("oasis__2.2_Good-pgs_plural.xlf", "okapi__msgctxt_notes.po")
SCHEMAS = (
    "1.2/xliff-core-1.2-strict",
    "1.2/xliff-core-1.2-transitional",
    "2.1/xliff_core_2.0",
    "2.2/xliff_core_2.2",
)


def files(*folders):
    found = (path for folder in folders for path in sorted(PUBLIC_DATA.glob(f"files/{folder}/*")))
    paths = [path for path in found if path.name not in NOT_WELL_FORMED]
    return pytest.mark.parametrize("path", paths, ids=[path.name for path in paths])


def unmark(text):
    return " ".join(text.replace("ǂ", "").split())


@files("docx", "pptx", "xlsx", "html", "markdown", "srt", "vtt")
def test_nothing_changes_if_each_target_is_its_source(path):
    before = path.read_bytes()
    after = translated(path.name, before, str).data
    if before.startswith(b"PK"):
        before, after = ({n: canonical(d) for n, d in unzipped(z).items()} for z in (before, after))
    if path.suffix == ".html":
        before, after = (
            re.sub(rb""" (xml:)?lang=["'][\w-]+["']""", b"", d) for d in (before, after)
        )
    assert after == before


def canonical(data):
    return (
        etree.tostring(etree.fromstring(data), method="c14n") if data[:9].count(b"<?xml") else data
    )


def looks(root):
    """Each character with its format and its ancestors, and every other element, in order."""
    proofing = {"lang", "altLang", "noProof", "dirty", "err", "smtClean", "hint"}
    ignored = {"r", "t", "rPr", "proofErr", "lastRenderedPageBreak", "softHyphen", "noBreakHyphen"}
    characters, others = [], []
    for element in root.iter("*"):
        name, above = (
            etree.QName(element).localname,
            [etree.QName(a).localname for a in element.iterancestors()],
        )
        if name in ("t", "noBreakHyphen") and "rPh" not in above:
            parts = (
                element.getparent().iterfind("{*}rPr//*"),
                element.getparent().iterfind("{*}rPr"),
            )
            look = {
                (etree.QName(part).localname, key, value)
                for part in (*parts[0], *parts[1])
                for key, value in [*part.items(), ("", "")]
                if not proofing & {etree.QName(part).localname, key.rpartition("}")[2]}
            } - {("rPr", "", ""), ("rFonts", "", "")}
            text = (element.text or "").replace("ǂ", "") if name == "t" else "\u2011"
            characters += [
                (c, look, [a for a in above if a != "r"]) for c in text if not c.isspace()
            ]
        elif name not in ignored and not {"rPr", "rPh"} & {name, *above}:
            others.append(
                (name, {k: unmark(v) for k, v in element.items()}, unmark(element.text or ""))
            )
    return characters, others


@files("docx", "pptx", "xlsx")
def test_office_files_keep_each_characters_format_and_lose_no_text(path):
    before, after = (
        unzipped(path.read_bytes()),
        unzipped(translated(path.name, path.read_bytes()).data),
    )
    kept = " ".join(s.source.text for s in read(path.name, path.read_bytes()).slots if s.is_locked)
    assert list(before) == list(after)
    for name in (name for name in before if before[name] != after[name]):
        assert looks(etree.fromstring(after[name])) == looks(etree.fromstring(before[name])), name
    for name in before:
        if name.endswith(".xml") and not re.search("Layout|Master|glossary|theme", name):
            worked_out = "|".join(f"ancestor::*[local-name()='{n}']" for n in OPAQUE)
            shown = f"//*[local-name()='t'][not({worked_out})]"
            texts = [t.text or "" for t in etree.fromstring(after[name]).xpath(shown)]
            assert [w for t in texts for w in UNMARKED.findall(t) if w not in kept] == [], name


@pytest.mark.office
def test_libreoffice_opens_the_office_files(tmp_path):
    paths = [
        path for kind in ("docx", "pptx", "xlsx") for path in PUBLIC_DATA.glob(f"files/{kind}/*")
    ]
    for number, path in enumerate(paths):
        (tmp_path / f"{number}{path.suffix}").write_bytes(
            translated(path.name, path.read_bytes()).data
        )
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'own').as_uri()}", "--headless"]
    subprocess.run(
        [*command, "--convert-to", "pdf", *tmp_path.glob("*x")], cwd=tmp_path, check=True
    )
    assert len(list(tmp_path.glob("*.pdf"))) == len(paths)


def html_outline(written):
    root = lxml.html.document_fromstring(written)
    etree.strip_elements(root, "rt", "rp", with_tail=False)
    etree.strip_tags(root, "ruby", "rb")
    outline = [
        (
            e.tag,
            {k: unmark(v) for k, v in e.items() if "lang" not in k},
            unmark(e.text or ""),
            unmark(e.tail or ""),
        )
        for e in root.iter("*")
    ]
    names = "script style code kbd samp var math svg iframe"
    hidden = "|".join(f"ancestor::{name}" for name in names.split())
    shown = root.xpath(f"//text()[not({hidden}|ancestor::*[@translate='no'])]")
    return outline, re.sub(
        r"\bhttps?://\S+|<[^<>]*>|\{[^{}]*\}|%\S+",
        "",
        " ".join([*shown, *root.xpath("//img/@alt")]),
    )


@files("html", "markdown")
def test_pages_keep_their_structure_and_lose_no_text(path):
    pages = [path.read_bytes(), translated(path.name, path.read_bytes()).data]
    if path.suffix == ".md":
        matter = re.compile(r"\A---.*?\n---", re.S)
        texts = [page.decode("utf-8-sig") for page in pages]
        assert matter.findall(texts[0]) == matter.findall(texts[1].replace("ǂ", ""))
        texts[1] = re.sub(r'<a id="[^"]*"></a>', "", texts[1])
        pages = [MarkdownIt().enable("table").render(matter.sub("Aǂ", text)) for text in texts]
    else:
        pages = [re.sub(r"<\?xml.*?>", "", page.decode("utf-8-sig")) for page in pages]
    (before, _), (after, text) = map(html_outline, pages)
    assert after == before and UNMARKED.findall(text) == []


@files("srt")
def test_subtitles_keep_their_times_and_lose_no_text(path):
    encoding = "utf-16" if "16" in path.name else "utf-8"
    before, after = (
        d.decode(encoding)
        for d in (path.read_bytes(), translated(path.name, path.read_bytes()).data)
    )
    head = re.compile(r"((?:\d+\s+)?[\d:,]+ --> .*)")
    was, now = head.split(before), head.split(after)
    assert now[1::2] == was[1::2] and unmark("".join(now[::2])) == unmark("".join(was[::2]))
    assert [bool(cue.strip()) for cue in now] == [bool(cue.strip()) for cue in was]
    assert UNMARKED.findall(re.sub(r"<[^<>]*>|\{[^{}]*\}", "", after)) == []


@files("vtt")
def test_webvtt_keeps_its_cues_and_loses_no_text(path):
    before, after = (
        webvtt.from_string(data.decode("utf-8-sig"))
        for data in (path.read_bytes(), translated(path.name, path.read_bytes()).data)
    )
    for was, now in zip(before, after, strict=True):
        assert (now.identifier, now.start, now.end) == (was.identifier, was.start, was.end)
        assert unmark(now.text) == unmark(was.text) and UNMARKED.findall(now.text) == []


class Offline(etree.Resolver):
    def resolve(self, url, _, context):
        if url.startswith("http") and url.endswith("xml.xsd"):
            own = PUBLIC_DATA / "schemas/xliff-2.1/informativeCopiesOf3rdPartySchemas/w3c/xml.xsd"
            return self.resolve_filename(str(own), context)
        return None


@cache
def schema(name):
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Offline())
    return etree.XMLSchema(etree.parse(PUBLIC_DATA / f"schemas/xliff-{name}.xsd", parser))


@files("xliff1", "xliff2", "sdlxliff", "mqxliff", "wordfast")
@pytest.mark.parametrize("retranslates", [False, True])
def test_xliff_stays_valid_and_gets_every_open_unit(path, retranslates):
    data = path.read_bytes()
    result = translated(path.name, data, findings=FINDING, retranslates=retranslates)
    before, after = etree.fromstring(data), etree.fromstring(result.data)
    for name in SCHEMAS:
        assert schema(name).validate(after) or not schema(name).validate(before), schema(
            name
        ).error_log
    sources = [
        [etree.tostring(s, with_tail=False) for s in r.iter("{*}source", "{*}seg-source")]
        for r in (before, after)
    ]
    assert sources[0] == sources[1]
    old, new = (
        [s for s in read(path.name, d).slots if s.fill.func.__name__ != "_fill_sub_flow"]
        for d in (data, result.data)
    )
    for was, now in zip(old, new, strict=True):
        if was.is_locked or (was.target and not retranslates):
            assert now.target == was.target
        elif re.search(r"[^\W\d_]{3}", was.source.text):
            assert unmark(now.target.text) == unmark(was.source.text)
            codes = [
                [c.markup for c in s.codes if not re.match("</?(mrk|sm)", c.markup)]
                for s in (now.target, now.source)
            ]
            assert codes[0] == codes[1]


def po_entries(path):
    text = path.read_bytes().decode(polib.detect_encoding(str(path)))
    return polib.pofile(text.replace("#Abbreviated", "# Abbreviated"))


@files("po")
@pytest.mark.parametrize("target", ["de", "ru", "ja"])
def test_po_stays_valid_and_keeps_its_translations(path, tmp_path, target):
    new = tmp_path / "new.po"
    new.write_bytes(translated(path.name, path.read_bytes(), findings=FINDING, target=target).data)
    for was, now in zip(po_entries(path), po_entries(new), strict=True):
        assert (now.msgid, now.msgctxt, now.occurrences) == (
            was.msgid,
            was.msgctxt,
            was.occurrences,
        )
        if was.obsolete or was.msgstr or (was.msgstr_plural and all(was.msgstr_plural.values())):
            assert str(now) == str(was)
        else:
            assert now.fuzzy and "is missing" in now.tcomment
            assert unmark(now.msgstr or now.msgstr_plural[0])
    if shutil.which("msgfmt"):
        before, after = (
            subprocess.run(
                ["msgfmt", "-c", "-o", tmp_path / "mo", p], capture_output=True, check=False
            )
            for p in (path, new)
        )
        assert after.returncode <= before.returncode, after.stderr
