"""Each format's own rules, on files written here."""

import io
import re
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt
from openpyxl.worksheet.table import Table

from documents_support import docx, marked, read, translated, unzipped, zipped
from termwise import InputError
from termwise.checks.finding import Finding

FINDING = (Finding("numbers", "5 is missing"),)


def sources(name, data):
    return [row.translation.source for row in translated(name, data).rows]


def text(name, data, *more, **settings):
    return translated(name, data, *more, **settings).data.decode()


def run(content, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{content}</w:t></w:r>"


def field(instruction, result):
    begin, separate, end = (
        f'<w:fldChar w:fldCharType="{t}"/>' for t in ("begin", "separate", "end")
    )
    start = f"<w:r>{begin}</w:r><w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return f"{start}<w:r>{separate}</w:r>{run(result)}<w:r>{end}</w:r>"


def test_word_runs_that_differ_in_proofing_marks_are_one():
    marks = '<w:proofErr w:type="spellStart"/><w:bookmarkStart w:id="0" w:name="_GoBack"/>'
    body = run("Close the val") + marks + run("ve now.", '<w:lang w:val="en-GB"/><w:noProof/>')
    assert sources("a.docx", docx(f"<w:p>{body}</w:p>")) == ["Close the valve<x1/> now."]


def test_word_formatting_links_and_fields_follow_their_words():
    link = f'<w:hyperlink w:anchor="a">{run("pump", "<w:u/>")}</w:hyperlink>'
    body = (
        run("The ") + run("red", "<w:b/>") + run(" ") + link + run(", page ") + field("PAGE", "two")
    )
    answers = {
        "The <g1>red</g1> <g2>pump</g2>, page <x3/>": "<x3/>: <g2>bomba</g2> <g1>roja </g1>ya"
    }
    written = unzipped(translated("a.docx", docx(f"<w:p>{body}</w:p>"), answers).data)
    root = etree.fromstring(written["word/document.xml"])
    assert "".join(root.itertext()) == "PAGEtwo: bomba roja ya"
    assert root.findtext(".//{*}hyperlink/{*}r/{*}t") == "bomba"
    assert root.find(".//{*}b").getparent().getnext().text == "roja"
    assert {lang.values()[0] for lang in root.iter("{*}lang")} == {"de-DE"}


def shown(data):
    """The first paragraph's properties, then each run's text and properties."""

    def names(properties):
        parts = properties.iterchildren()
        return " ".join("=".join([etree.QName(p).localname, *p.values()]) for p in parts)

    paragraph = etree.fromstring(unzipped(data)["word/document.xml"]).find(".//{*}p")
    return [names(paragraph[0]), *((r.findtext("{*}t"), names(r[0])) for r in paragraph[1:])]


def test_a_word_paragraph_turns_with_its_language_and_keeps_its_look():
    properties = '<w:pPr><w:keepNext/><w:jc w:val="center"/></w:pPr>'
    look = '<w:b/><w:sz w:val="40"/><w:szCs w:val="22"/>'
    english, hebrew = "Start Flow Guard 2 now.", "הפעל את Flow Guard 2 עכשיו."
    data = docx(f"<w:p>{properties}{run(english, look)}</w:p>")
    there = translated("a.docx", data, {english: hebrew}, target="he").data
    assert shown(there) == [
        "keepNext bidi=1 jc=center",
        ("הפעל את ", "b bCs sz=40 szCs=40 rtl lang=he-IL"),
        ("Flow Guard 2", "b sz=40 szCs=22 lang=he-IL"),
        (" עכשיו.", "b bCs sz=40 szCs=40 rtl lang=he-IL"),
    ]
    data = docx("<w:p><w:pPr><w:bidi/></w:pPr>" + run("עצור", "<w:bCs/><w:rtl/>") + "</w:p>")
    back = translated("a.docx", data, {"עצור": "Stop"}, source="he", target="en").data
    assert shown(back) == ["bidi=0", ("Stop", "b bCs lang=en-US")]


def test_a_slide_paragraph_turns_unless_it_kept_its_source():
    namespace = "http://schemas.openxmlformats.org/drawingml/2006/main"
    paragraphs = "".join(f"<p><r><t>{word}</t></r></p>" for word in ("Stop", "Acme"))
    slide = f'<sld xmlns="{namespace}">{paragraphs}</sld>'
    data = zipped(**{"ppt/presentation.xml": "<a/>", "ppt/slides/slide1.xml": slide})
    written = translated("a.pptx", data, {"Stop": "قف", "Acme": "Acme"}, target="ar").data
    root = etree.fromstring(unzipped(written)["ppt/slides/slide1.xml"])
    assert [paragraph[0].get("rtl") for paragraph in root] == ["1", None]


def test_a_format_that_ends_inside_a_later_sentence_keeps_both_together():
    whole = run("One. Two.", "<w:b/>") + run(" Three.")
    partly = run("One. Two", "<w:b/>") + run(" more.")
    found = sources("a.docx", docx(f"<w:p>{whole}</w:p><w:p>{partly}</w:p>"))
    assert found == ["One.", "Two.", "Three.", "<g1>One. Two</g1> more."]


def test_text_that_looks_like_a_code_stays_text():
    data = docx(f"<w:p>{run('Type &lt;g1&gt; or ')}{run('this', '<w:b/>')}</w:p>")
    root = etree.fromstring(unzipped(translated("a.docx", data).data)["word/document.xml"])
    assert "".join(root.itertext()) == "Typeǂ <g1> orǂ thisǂ"


@pytest.mark.parametrize("answer", ["</g1>a<g1>", "a", "<g1>a</g1><x9/>", ""])
def test_a_translation_that_would_damage_the_file_keeps_its_source(answer):
    assert text(
        "a.html", "<p>One <b>two</b></p><p>Yes</p>", {"One <g1>two</g1>": answer, "Yes": "Ja"}
    ) == ("<p>One <b>two</b></p><p>Ja</p>")


def test_excel_formulas_keep_their_results_and_tables_their_headers():
    book, data = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    for row in (["Part", "State"], ["Valve", "open"], [7, '=COUNTIF(B2:B2,"open")']):
        sheet.append(row)
    sheet.add_table(Table(displayName="Parts", ref="A1:B2"))
    book.save(data)
    result = translated("a.xlsx", data.getvalue(), lambda source: f"={source}")
    sheet = openpyxl.load_workbook(io.BytesIO(result.data)).active
    assert list(sheet.values) == [
        ("=Part", "=State"),
        ("=Valve", "open"),
        (7, '=COUNTIF(B2:B2,"open")'),
    ]
    assert sheet["A2"].data_type == "s" and result.kept == 1
    assert [column.name for column in sheet.tables["Parts"].tableColumns] == ["=Part", "=State"]


def test_html():
    page = (
        '<html lang=en><meta charset="windows-1252"><title>Café</title><script>a("<p>x")</script>\n'
        '<p> See <img alt=Pump src=a.png> and\n  <code>rm</code> <i translate="no">Acme</i>. </p>'
        "<input type=submit value='Send'><input value=kept>"
    )
    assert translated("a.html", page.encode("cp1252"), target="ar").data.decode("cp1252") == (
        '<html lang=ar dir="rtl"><meta charset="windows-1252"><title>Café&#450;</title>'
        '<script>a("<p>x")</script>\n<p> See&#450; <img alt="Pump&#450;" src=a.png> and&#450; '
        '<code>rm</code> <i translate="no">Acme</i>. </p>'
        "<input type=submit value='Send&#450;'><input value=kept>"
    )


def test_a_translation_is_only_ever_text():
    attack = '1. <script>x</script> *a* [b](c) | "d" &amp; `e`'
    page = text("a.html", '<p title="A">B</p>', lambda _: attack)
    (paragraph,) = etree.HTML(page).iter("p")
    assert (paragraph.text, paragraph.get("title"), len(paragraph)) == (attack, attack, 0)
    rendered = etree.HTML(MarkdownIt().render(text("a.md", "Word\n", lambda _: attack)))
    assert [(e.tag, e.text) for e in rendered.find("body").iter("*")][1:] == [("p", attack)]


def test_markdown():
    kept = "---\nlayout: Kept\n---\n```\ncode\n```\n"
    written = (
        '# Head #\n> - [x] A **bold `x`**\n>   [link](u "Tip")  \n>   and [ref].[^1]\n\n'
        "a | b \\| c\n--|--\nsnake_case | _a_\n\n[ref]: u\n[^1]: Note\n"
    )
    assert text("a.md", kept + written) == kept + (
        '# Headǂ #\n> - [x] Aǂ **boldǂ `x`** [linkǂ](u "Tipǂ")  \n>   andǂ [refǂ][ref].[^1]\n\n'
        "aǂ | bǂ \\| cǂ\n--|--\nsnakeǂ_caseǂ | _aǂ_\n\n[ref]: u\n[^1]: Noteǂ\n"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("fence", ["---", "+++"])
def test_front_matter_is_kept_with_any_line_ending(newline, fence):
    kept = newline.join([fence, "layout: Kept", fence, ""])
    assert text("a.md", f"{kept}Head") == f"{kept}Headǂ"


@pytest.mark.parametrize("accented", ["é", "e\u0301"])
def test_a_sentence_wraps_at_an_accent_however_it_is_written(accented):
    assert len(read("a.txt", f"Le caf{accented}\n{accented}tait bon.").slots) == 1


def test_subtitles_are_translated_by_sentence_and_wrapped_again():
    cues = "1\r\n0:01,0 --> 0:02,0\r\nThis is one\r\nsentence.\r\n\r\n"
    cues += "2\r\n0:03,0 --> 0:04,0\r\n- Yes\r\n- No\r\n"
    answers = {
        "This is one sentence.": "Das hier ist nur ein einziger Satz.",
        "- Yes": "- Ja",
        "- No": "- Nein",
    }
    assert text("a.srt", cues, answers).split("\r\n") == [
        *("1", "0:01,0 --> 0:02,0", "Das hier ist nur", "ein einziger Satz.", ""),
        *("2", "0:03,0 --> 0:04,0", "- Ja", "- Nein", ""),
    ]


def test_po_plurals_are_asked_with_a_number_of_each_form():
    template = '#: a.c:1\n#, c-format\nmsgctxt "menu"\nmsgid "One file"\n'
    template += 'msgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    answers = {"21 files": "21 файл", "2 files": "2 файла", "5 files": "5 файлов"}
    written = text("a.pot", template, answers, FINDING, target="ru")
    assert "nplurals=3" in written and "Language: ru" in written
    assert written.endswith(
        '\n\n# Termwise: numbers: 5 is missing\n#: a.c:1\n#, fuzzy, c-format\nmsgctxt "menu"\n'
        'msgid "One file"\nmsgid_plural "%d files"\n'
        'msgstr[0] "%d файл"\nmsgstr[1] "%d файла"\nmsgstr[2] "%d файлов"\n'
    )


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1).filter(str.strip))
def test_any_text_survives_a_po_file(target):
    written = text("a.po", 'msgid "a"\nmsgstr ""\n', lambda _: target)
    assert read("a.po", written).slots[0].target.text == target


def xliff1(units, root=""):
    part = f'<file source-language="en"><body>{units}</body></file>'
    return f'<xliff version="1.2" {root}>{part}</xliff>'


@pytest.mark.parametrize(
    "written",
    [
        r'msgid "A\0 b"|msgstr ""',
        r'msgid ""|msgstr "Plural-Forms: nplurals=2; plural=?;\n"||msgid "A"|msgstr ""',
    ],
)
def test_a_po_file_with_a_null_or_an_unused_bad_rule_can_be_read_again(written):
    done = translated("a.po", written.replace("|", "\n"))
    assert "Aǂ" in read("a.po", done.data).slots[0].target.text


def test_xliff_1_leaves_alone_marks_and_checks_lengths():
    data = xliff1(
        '<trans-unit id="1" maxwidth="4" size-unit="char"><source>Stop</source></trans-unit>'
        '<trans-unit id="2"><source>A</source><target>B</target></trans-unit>'
        '<group translate="no"><trans-unit id="3"><source>C</source></trans-unit></group>'
        '<trans-unit id="4"><source>D</source><target state="new">D</target></trans-unit>'
    )
    root = etree.fromstring(translated("a.xlf", data).data)
    assert [(t.text, t.get("state-qualifier")) for t in root.iter("target")] == [
        ("Stopǂ", "mt-suggestion"), ("B", None), ("Dǂ", "mt-suggestion")
    ]  # fmt: skip
    assert root.findtext(".//note") == "too-long: the target has 5 characters; the limit is 4"
    assert root[0].get("target-language") == "de"
    again = etree.fromstring(translated("a.xlf", data, retranslates=True).data)
    assert [target.text for target in again.iter("target")] == ["Stopǂ", "Aǂ", "Dǂ"]


def test_trados_segments_become_drafts_with_comments():
    marks = '<mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk>'
    data = xliff1(
        f'<trans-unit id="u"><source>One. Two.</source><seg-source>{marks}</seg-source>'
        '<sdl:seg-defs><sdl:seg id="1"/><sdl:seg id="2" locked="true"/></sdl:seg-defs>'
        "</trans-unit>",
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"',
    )
    root = etree.fromstring(translated("a.sdlxliff", data, findings=FINDING).data)
    assert "".join(root.find(".//target").itertext()) == "Oneǂ. "
    assert [(s.get("conf"), s.get("origin")) for s in root.iter("{*}seg")] == [
        ("Draft", "mt"),
        (None, None),
    ]
    assert root.find(".//{*}cmt-def").get("id") in root.find(".//target/mrk/mrk").values()
    assert root.findtext(".//{*}Comment") == "numbers: 5 is missing"


def test_a_zipped_memoq_file_keeps_its_other_members():
    unit = '<trans-unit id="1" mq:status="NotStarted"><source>Stop</source><target/></trans-unit>'
    members = {"document.mqxliff": xliff1(unit, 'xmlns:mq="MQXliff"'), "../skeleton.xml": "kept"}
    written = unzipped(translated("a.mqxlz", zipped(**members)).data)
    assert written["../skeleton.xml"] == b"kept"
    assert re.search("PreTranslated.*Stopǂ", written["document.mqxliff"].decode())


def test_xliff_2():
    data = (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" '
        'xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0"><file id="f">'
        '<slr:profiles generalProfile="xliff:codepoints"/><unit id="u" slr:sizeRestriction="3">'
        '<segment><source><pc id="1">Use</pc> <mrk id="m" translate="no">Acme</mrk></source>'
        "</segment></unit></file></xliff>"
    )
    written = text("a.xlf", data)
    assert '<target><pc id="1">Useǂ</pc> <mrk id="m" translate="no">Acme</mrk></target>' in written
    assert 'trgLang="de"' in written and "machine-translation" in written and "too-long" in written


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.doc", b"", "save it as .docx"),
        ("a.pdf", b"", "ask for the original"),
        ("a.sdlppx", b"", "not a .sdlppx file"),
        ("a.docx", bytes.fromhex("d0cf11e0a1b11ae1"), "encrypted"),
        ("a.docx", docx("")[:-30], "damaged"),
        ("a.pptx", docx(""), "not a .pptx file"),
        ("a.docx", docx("<w:p>"), r"word/document\.xml\), line 1: malformed XML"),
        ("a.xlf", "<tmx/>", "not XLIFF"),
        ("a.po", 'msgid "a"\nmsgstr "b\n', "line 2: not a line of a PO file"),
        ("a.srt", "words", "not SubRip"),
        ("a.txt", "é".encode("cp1252"), "save it as UTF-8"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_says_why(name, data, cause):
    with pytest.raises(InputError, match=cause):
        read(name, data)


PIECES = [
    "a",
    "B.",
    " ",
    "\n",
    "\r\n",
    "<b>",
    "</b>",
    "<p>",
    "<",
    "&amp;",
    "*",
    "**",
    "_",
    "[",
    "](u)",
]
PIECES += [
    "]",
    "`",
    "|",
    "\\",
    "> ",
    "- ",
    "#",
    '"',
    "<i title='x'>",
    "-->",
    "0:1 --> 0:2\n",
    "{\\a}",
]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.srt"])
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_file_comes_back_as_it_was_and_can_be_marked(name, written):
    with suppress(InputError):
        assert text(name, written, str) == written
        assert text(name, written, marked).count("ǂ") <= len(written)
