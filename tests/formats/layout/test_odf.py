import re
import subprocess
import zipfile
from io import BytesIO

import pytest
from lxml import etree

from documents_support import read, translated, unzipped, zipped
from termwise import InputError

NAMES = {name: name for name in ("office", "text", "table", "style", "presentation")}
NAMES |= {"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
SPACES = " ".join(
    f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in NAMES.items()
)
SPACES += ' xmlns:o="http://openoffice.org/2009/office" xmlns:xlink="http://www.w3.org/1999/xlink"'
SPACES += ' xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"'
STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text">'
    f"<style:text-properties {own}/></style:style>"
    for name, own in {
        "B": 'fo:font-weight="bold"',
        "B2": 'fo:font-weight="bold" o:rsid="2"',
        "R": 'o:rsid="1" fo:language="en" fo:country="GB"',
    }.items()
)
DEFAULTS = (
    '<office:styles><style:default-style style:family="paragraph"><style:paragraph-properties/>'
    '<style:text-properties fo:language="en" fo:country="US"/></style:default-style>'
    "</office:styles>"
)


def flat(body, kind="text", more=""):
    return (
        f'<office:document {SPACES} office:version="1.2" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">{DEFAULTS}'
        f"<office:automatic-styles>{STYLES}</office:automatic-styles>{more}"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def odf(*arguments, **more):
    return zipped(**{"content.xml": flat(*arguments), **more})


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def cell(text, attributes='office:value-type="string"'):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def body(data, translate, **options):
    written = unzipped(translated("a.odt", data, translate, **options).data)["content.xml"].decode()
    return re.search(r"<office:body><[^>]*>(.*)</[^>]*></office:body>", written, re.S)[1]


def sources(data):
    return [slot.source.text for slot in read("a.odt", data).slots if not slot.is_locked]


def test_formatting_follows_its_words_and_editing_sessions_need_no_code():
    link = '<text:a xlink:href="u">%s</text:a>'
    written = f"Cl{span('R', 'ose')} the {span('B', 'saf')}{span('B2', 'ety')} {link % 'valve'}."
    answer = {"Close the <g1>safety</g1> <g2>valve</g2>.": "<g2>Ventil</g2> <g1>sicher</g1> zu."}
    assert body(odf(f"<text:p>{written}</text:p>"), answer) == (
        f"<text:p>{link % 'Ventil'} {span('B', 'sicher')} zu.</text:p>"
    )


def test_spaces_are_read_and_written_as_the_standard_says():
    data = odf(f'<text:p>\n  One\n  {span("B", " two")}<text:s text:c="2"/>three</text:p>')
    answer = {"One <g1>two</g1>  three": "Eins   <g1>zwei</g1>\tdrei\nvier"}
    assert body(data, answer) == (
        f'<text:p>Eins <text:s text:c="2"/>{span("B", "zwei")}<text:tab/>drei'
        "<text:line-break/>vier</text:p>"
    )
    assert sources(odf('<text:p>a<text:s text:c="99999999999"/>b</text:p>')) == ["ab"]


def test_a_footnote_is_one_code_and_is_translated_itself():
    note = "<text:note><text:note-body><text:p>%s</text:p></text:note-body></text:note>"
    data = odf(f"<text:p>The pump{note % 'See below.'} runs.</text:p>")
    answer = {"The pump<x1/> runs.": "Es läuft die Pumpe<x1/>.", "See below.": "Siehe unten."}
    assert body(data, answer) == f"<text:p>Es läuft die Pumpe{note % 'Siehe unten.'}.</text:p>"


def test_a_mark_does_not_cut_a_word():
    data = odf(
        '<text:p>The va<text:bookmark text:name="a"/>l\xad<text:soft-page-break/>ve leaks.</text:p>'
    )
    answer = {"The valve<x1/> leaks.": "Das Ventil<x1/> leckt."}
    assert body(data, answer) == '<text:p>Das Ventil<text:bookmark text:name="a"/> leckt.</text:p>'


def test_readings_neither_cut_words_nor_reach_the_translation():
    ruby = "<text:ruby><text:ruby-base>%s</text:ruby-base>"
    ruby += "<text:ruby-text>%s</text:ruby-text></text:ruby>"
    written = f"<text:p>{ruby % ('安全', 'あんぜん')}{ruby % ('弁', 'べん')}を閉じる。</text:p>"
    answer = {"安全弁を閉じる。": "Close the safety valve."}
    languages = {"source": "ja", "target": "en"}
    assert body(odf(written), answer, **languages) == "<text:p>Close the safety valve.</text:p>"
    assert body(odf(written), str, **languages) == written


def test_deletions_prompts_and_worked_out_fields_stay():
    master = (
        '<office:master-styles><style:master-page><draw:frame presentation:class="title">'
        "<text:p>Click here</text:p></draw:frame>"
        "<style:footer><text:p>Footer</text:p></style:footer>"
        "</style:master-page></office:master-styles>"
    )
    written = (
        "<text:tracked-changes><text:deletion><text:p>Gone</text:p></text:deletion>"
        '</text:tracked-changes><text:p>See <text:bookmark-ref text:reference-format="text">Care'
        '</text:bookmark-ref><text:bookmark-ref text:reference-format="direction">above'
        "</text:bookmark-ref><text:date>May</text:date></text:p>"
        "<draw:frame><svg:desc>A pump</svg:desc></draw:frame>"
    )
    chart = flat("<text:p>Sales</text:p><draw:g><svg:desc>Sheet1.A1</svg:desc></draw:g>", "chart")
    data = odf(written, "text", master, **{"Object 1/content.xml": chart})
    assert sources(data) == ["Footer", "See ", "Care", "A pump", "Sales"]


SHEET = "".join(
    [
        cell("open"),
        cell("Pump", 'office:value-type="string" office:string-value="Pump"'),
        cell("5 May", 'office:value-type="date" office:date-value="2020-05-05"'),
        cell("1", 'table:formula="of:=COUNTIF([.A1];&quot;Open&quot;)" '
             'office:value-type="float" office:value="1"'),
        cell("Pump!", 'table:formula="of:=[.B1]&amp;&quot;!&quot;" '
             'office:value-type="string" office:string-value="Pump!"'),
    ]
)  # fmt: skip
SHEET = (
    f"<table:table><table:table-column/><table:table-row>{SHEET}</table:table-row></table:table>"
)


def test_a_spreadsheet_keeps_its_values_and_what_formulas_look_for():
    data = odf(SHEET, "spreadsheet")
    assert sources(data) == ["Pump"]
    written = body(data, {"Pump": "Pumpe"})
    assert re.findall("<text:p>(.*?)<", written) == ["open", "Pumpe", "5 May", "1"]
    assert "string-value" not in written and written.count("table:formula") == 2


@pytest.mark.office
def test_libreoffice_works_out_a_formula_with_the_translated_text(tmp_path):
    done = translated("a.ods", odf(SHEET, "spreadsheet"), {"Pump": "Pumpe"})
    (tmp_path / "a.fods").write_bytes(unzipped(done.data)["content.xml"])
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'own').as_uri()}", "--headless"]
    subprocess.run([*command, "--convert-to", "csv", "a.fods"], cwd=tmp_path, check=True)
    first, second, _, *results = (tmp_path / "a.csv").read_text("utf-8").strip().split(",")
    assert [first, second, *results] == ["open", "Pumpe", "1", "Pumpe!"]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("de-CH", "language=de country=CH language=de country=CH"),
        ("ja", "language-asian=ja country-asian=JP font-weight-asian=bold"),
        (
            "he",
            "writing-mode=rl-tb text-align=right language-complex=he country-complex=IL "
            "font-weight-complex=bold",
        ),
    ],
)
def test_the_styles_get_the_targets_language_script_and_direction(target, expected):
    data = odf("<text:p>Stop.</text:p>")
    before, after = (
        re.findall(r'([\w-]+)="([^"]*)"', unzipped(own)["content.xml"].decode())
        for own in (data, translated("a.odt", data, target=target).data)
    )
    assert {"=".join(new) for new in after if new not in before} == set(expected.split())


def test_the_media_type_stays_first_and_unpacked():
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text", zipfile.ZIP_STORED)
        archive.writestr("content.xml", flat("<text:p>Stop.</text:p>"))
    written = translated("a.odt", data.getvalue()).data
    assert written[30:77] == b"mimetypeapplication/vnd.oasis.opendocument.text"
    assert etree.fromstring(unzipped(written)["content.xml"]).findtext(".//{*}p") == "Stopǂ."


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            zipped(**{"META-INF/manifest.xml": "<encryption-data/>", "encrypted-package": "x"}),
            "encrypted",
        ),
        (odf("")[:-30], "damaged"),
        (zipped(a="b"), "not a .odt file"),
        (odf("<text:p>"), r"\(content\.xml\), line 1: malformed XML"),
        (zipped(**{"content.xml": "<html/>"}), "not OpenDocument"),
        (odf("<text:span>" * 300 + "</text:span>" * 300), "nested deeper than the limit"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        read("a.odt", data)


def test_the_deepest_nesting_is_translated():
    data = odf(f"<text:p>{'<text:meta>a ' * 250}{'</text:meta>' * 250}</text:p>")
    assert unzipped(translated("a.odt", data).data)["content.xml"].decode().count("aǂ") == 250
