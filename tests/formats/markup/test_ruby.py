"""A word with a reading is translated whole, and the reading is left out."""

import pytest
from lxml import etree

from documents_support import docx, translated, unzipped, zipped

ANSWERS = {"圧力計を見る。": "Read the gauge."}
TAGGED = [
    "<ruby>圧力<rp>(</rp><rt>あつりょく</rt><rp>)</rp></ruby><ruby>計<rt>けい</rt></ruby>を見る。",
    "<ruby>圧<rt>あつ<rb>力<rt><b>りょく</b></ruby>計を見る。",
    '<RUBY class="a">\n <rb>圧力</rb>\n <rtc><rt>あつりょく</rt></rtc>\n</RUBY>\n計を見る。',
    "<ruby>圧力<rtc>pressure</rtc></ruby>計を見る。",
]
SHORT = [
    "{圧力|あつ|りょく}計を見る。",
    "[圧力]{あつりょく}計を見《み》る。",
    "｜圧力計《けい》を見る。",
]


def done(name, data, answers=ANSWERS):
    return translated(name, data, answers, source="ja", target="en").data


@pytest.mark.parametrize("written", TAGGED)
def test_html(written):
    assert done("a.html", f"<p>{written}</p>") == b"<p>Read the gauge.</p>"
    assert done("a.html", written, str).decode() == written


@pytest.mark.parametrize("written", TAGGED + SHORT)
def test_markdown(written):
    assert done("a.md", written) == b"Read the gauge."
    assert done("a.md", written, str).decode() == written


def test_formatting_inside_a_ruby_stays():
    written = "<ruby><b>圧力</b><rt>あつりょく</rt></ruby>計"
    assert done("a.html", written, {"<g1>圧力</g1>計": "<g1>P</g1> gauge"}) == b"<b>P</b> gauge"


def test_webvtt():
    head = "WEBVTT\n\n00:01.000 --> 00:02.000\n"
    written = f"{head}<ruby>圧力<rt>あつりょく</rt></ruby>計を見る。"
    assert done("a.vtt", written).decode() == f"{head}Read the gauge."


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


FIELD = r'EQ \* jc2 \* "Font:MS Mincho" \* hps10 \o\ad(\s\up 9(あつりょく),圧力)'


@pytest.mark.parametrize(
    "ruby",
    [
        f"<w:r><w:ruby><w:rubyPr/><w:rt>{run('あつりょく')}</w:rt>"
        f"<w:rubyBase>{run('圧')}{run('力')}</w:rubyBase></w:ruby></w:r>",
        f'<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
        f"<w:r><w:instrText>{FIELD}</w:instrText></w:r>"
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>',
    ],
)
def test_word(ruby):
    data = docx(f"<w:p>{ruby}{run('計を見る。')}</w:p>")
    root = etree.fromstring(unzipped(done("a.docx", data))["word/document.xml"])
    assert "".join(root.itertext()) == "Read the gauge."
    assert "あつりょく" in unzipped(done("a.docx", data, str))["word/document.xml"].decode()


def test_excel():
    cell = '<t>圧力計を見る。</t><rPh sb="0" eb="2"><t>アツリョク</t></rPh><phoneticPr fontId="1"/>'
    strings = f'<sst xmlns="x"><si>{cell}</si></sst>'
    data = zipped(**{"xl/workbook.xml": "<a/>", "xl/sharedStrings.xml": strings})
    root = etree.fromstring(unzipped(done("a.xlsx", data))["xl/sharedStrings.xml"])
    assert [(e.tag, e.text) for e in root[0]] == [
        ("{x}t", "Read the gauge."),
        ("{x}phoneticPr", None),
    ]
