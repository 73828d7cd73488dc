import csv
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import EXAMPLES, tmx
from termwise.base.errors import InputError
from termwise.formats.source import SourceFile
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair

VALVE = [("valve", "Ventil", "admitted")]


def pairs(path, source="en", target="de"):
    termbase = Termbase.read(SourceFile.at(path), Pair.parse(source, target))
    return [(pair.source, pair.target, pair.status) for pair in termbase.pairs]


def tbx(*entries, entry_fields=""):
    def section(language, term, fields=""):
        return f'<langSet xml:lang="{language}"><tig><term>{term}</term>{fields}</tig></langSet>'

    body = "".join(
        f"<termEntry>{entry_fields}{''.join(section(*term) for term in entry)}</termEntry>"
        for entry in entries
    )
    return f"<martif><text><body>{body}</body></text></martif>"


def test_a_multilingual_entry_never_gives_another_language(write):
    full = [("en", "valve"), ("de", "Ventil"), ("es", "válvula")]
    path = write("t.tbx", tbx(full, [("en", "pump"), ("de", "Pumpe")]))
    assert pairs(path, "en", "es") == [("valve", "válvula", "admitted")]
    assert pairs(path, "es", "de") == [("válvula", "Ventil", "admitted")]


def test_a_status_typed_in_full_width_letters_counts(write):
    path = write("t.csv", "en,de,Ｓｔａｔｕｓ\nvalve,Hahn,ｆｏｒｂｉｄｄｅｎ\n")
    assert pairs(path) == [("valve", "Hahn", "forbidden")]


def test_a_file_without_the_pair_names_its_languages(write):
    with pytest.raises(InputError, match=r"t\.tbx: no terms from en to es; it has de, en"):
        pairs(write("t.tbx", tbx([("en", "valve"), ("de", "Ventil")])), "en", "es")


def test_regions_and_scripts(write):
    entry = [("en-US", "file"), ("pt-PT", "ficheiro"), ("pt-BR", "arquivo"), ("zh-TW", "檔案")]
    path = write("t.tbx", tbx(entry))
    assert pairs(path, "en", "pt-BR")[0][1] == "arquivo"
    assert pairs(path, "en-GB", "pt-PT")[0][1] == "ficheiro"
    assert pairs(path, "en", "zh-Hant")[0][1] == "檔案"
    with pytest.raises(InputError, match="zh-TW"):
        pairs(path, "en", "zh-Hans")


def test_two_varieties_of_one_language_are_a_pair(write):
    path = write("t.tbx", tbx([("en-US", "color"), ("en-GB", "colour")], [("en-US", "truck")]))
    assert pairs(path, "en-US", "en-GB") == [("color", "colour", "admitted")]


@pytest.mark.parametrize(
    ("root", "entry", "language", "term"),
    [
        ("martif", "termEntry", "langSet", "<tig><term>{}</term>{}</tig>"),
        ("martif", "termEntry", "langSet", "<ntig><termGrp><term>{}</term>{}</termGrp></ntig>"),
        ("tbx", "conceptEntry", "langSec", "<termSec><term>{}</term>{}</termSec>"),
    ],
)
@pytest.mark.parametrize(
    "status",
    [
        '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>',
        '<m:usageStatus xmlns:m="urn:min">notRecommended</m:usageStatus>',
        '<termNoteGrp><termNote type="normativeAuthorization">superseded</termNote></termNoteGrp>',
        "<termStatus>obsolete</termStatus>",
        '<descrip type="Status">Forbidden</descrip>',
        '<termNote type="x-forbidden">true</termNote>',
    ],
)
def test_every_nesting_and_way_to_forbid(write, root, entry, language, term, status):
    text = (
        f'<{root} xmlns="urn:any"><{entry}><{language} xml:lang="en">{term.format("valve", "")}'
        f'</{language}><{language} xml:lang="de">{term.format("Klappe", status)}'
        f"{term.format('Ventil', '')}</{language}></{entry}></{root}>"
    )
    assert pairs(write("t.tbx", text)) == [("valve", "Klappe", "forbidden"), *VALVE]


@pytest.mark.parametrize(
    "flag", ['<descrip type="doNotTranslate">true</descrip>', '<admin type="status">DNT</admin>']
)
def test_do_not_translate_needs_no_target(write, flag):
    path = write("t.tbx", tbx([("en", "FlowGuard")], entry_fields=flag))
    assert pairs(path) == [("FlowGuard", "FlowGuard", "keep")]


def test_the_example_keeps_synonyms_part_of_speech_and_definition():
    termbase = Termbase.read(SourceFile.at(EXAMPLES / "pumps.tbx"), Pair("en", "es"))
    gasket = [pair for pair in termbase.pairs if pair.source == "gasket"]
    assert [(p.target, p.status) for p in gasket] == [
        ("junta", "preferred"),
        ("empaquetadura", "admitted"),
    ]
    assert (gasket[0].part_of_speech, gasket[0].definition[:6]) == ("noun", "A ring")
    assert ("casing", "carcasa", "admitted") in pairs(EXAMPLES / "pumps.tbx", "en", "es")


def test_multiterm(write):
    text = """<mtf><conceptGrp>
      <languageGrp><language type="English"/><termGrp><term>valve</term></termGrp></languageGrp>
      <languageGrp><language type="x" lang="DE-DE"/><termGrp><term>Klappe</term>
        <descripGrp><descrip type="Status">verboten</descrip></descripGrp></termGrp>
        <termGrp><term>Ventil</term></termGrp></languageGrp></conceptGrp></mtf>"""
    assert pairs(write("t.xml", text)) == [("valve", "Klappe", "forbidden"), *VALVE]


def test_an_ordinary_tmx_of_another_tool(write):
    head = '<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "absent.dtd">'
    text = head + tmx(("valve", "Ventil"), attribute="lang", source="EN-US")
    assert pairs(write("t.tmx", text, "utf-16")) == VALVE


def test_native_codes_stay_out_of_the_text(write):
    unit = (r'<bpt i="1">{\b </bpt>Stop<ept i="1">}</ept>', "<hi>Halt</hi><ph>&lt;br></ph>")
    assert pairs(write("t.tmx", tmx(unit))) == [("Stop", "Halt", "admitted")]


def test_the_short_units_of_a_memory_are_only_hints(write):
    sentence = ("Close the valve before you go on.", "Schließen Sie vorher das Ventil.")
    path = write("t.tmx", tmx(sentence, ("Continue to", "Weiter zu")))
    assert pairs(path) == [("Continue to", "Weiter zu", "hint")]


def test_malformed_xml_names_file_line_and_cause(write):
    with pytest.raises(InputError, match=r"t\.tmx, line 3: malformed XML: .*mismatch"):
        pairs(write("t.tmx", tmx(("a", "b"), ("c<b>", "d"))))


def test_an_external_entity_is_not_read(write):
    secret = write("secret.txt", "confidential")
    text = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{secret.as_uri()}">]>' + tmx(("valve", "&e;"))
    with pytest.raises(InputError, match="malformed XML"):
        pairs(write("t.tmx", text))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.pdf", b"%PDF", "unknown termbase format"),
        ("t.xml", b"<html/>", "<html> is not TBX"),
        ("t.tbx", b"", "malformed XML"),
        ("t.csv", b"", "is empty"),
        ("t.csv", b"German,Status\nVentil,preferred\n", "it has de"),
        ("t.xlsx", b"not a zip", "damaged"),
        ("t.csv", "en;de\nsize;Größe".encode("cp1252"), "line 2: the encoding"),
        ("t.csv", b'en,de\n"open,offen\nshut,zu\n', "check its quotes"),
        ("t.txt", b"valve = Ventil\npump = Pumpe\n", "two columns"),
    ],
)
def test_bad_files_name_the_cause(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        pairs(write(name, content))


@pytest.mark.parametrize(
    "text",
    [
        "valve,Ventil",
        "en,de\nvalve,Ventil\n",
        "\ufeffEN-US;DE-DE\r\n\r\n valve ; Ventil \r\n;\r\n",
        "sep=;\nDeutsch;English (UK)\nVentil;valve",
        "Our glossary, 2027\n\nID,English,German,Note\n7,valve,Ventil,x",
        "Glossary\nSource,Target\nvalve,Ventil",
        "id,sourceLang,targetLang,sourceString,targetString\n1,de,en,Ventil,valve",
        "Source term (EN)\tTarget term (DE)\nvalve\tVentil",
        "No,term_en,term_de\n1,valve,Ventil",
    ],
)
def test_tables_as_people_save_them(write, text):
    assert pairs(write("t.csv", text)) == VALVE


def test_decomposed_accents_in_utf16(write):
    text = unicodedata.normalize("NFD", "size\tGröße\n")
    assert pairs(write("t.txt", text, "utf-16")) == [("size", "Größe", "admitted")]


def test_words_that_look_like_language_codes_are_terms(write):
    assert len(pairs(write("t.tsv", "cat\tKatze\nit\tes\nEnglish\tEnglisch\n"))) == 3
    assert pairs(write("t.tsv", "so\talso\n")) == [("so", "also", "admitted")]


def test_omegat_does_not_quote(write):
    text = '# Glossary -*- coding: utf-8 -*-\n"smart" pump\tPumpe\ta note\n5" pipe\tRohr\n'
    assert [pair[0] for pair in pairs(write("glossary.txt", text))] == ['"smart" pump', '5" pipe']


def test_a_status_column_is_about_the_term_before_it(write):
    path = write("t.csv", "en,de,Status\nvalve,Ventil|Klappe,preferred|deprecated\n")
    assert pairs(path) == [("valve", "Ventil", "preferred"), ("valve", "Klappe", "forbidden")]


def test_a_list_of_what_not_to_translate(write):
    path = write("t.csv", "English,Do not translate\nFlowGuard,yes\n")
    assert pairs(path) == [("FlowGuard", "FlowGuard", "keep")]


def test_a_workbook_with_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Owner", "Anna"])
    sheet = book.create_sheet()
    for row in (["Glossary"], [], [None, "English", "German"], [None, "valve", "Ventil"]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert pairs(tmp_path / "t.xlsx") == VALVE


# The brackets keep the separators from parting synonyms.
cells = st.text('abcé阀 ,;"').map(lambda text: f"x({' '.join(text.split())})y")


@given(st.lists(st.tuples(cells, cells), min_size=1, unique=True), st.sampled_from(",;\t"))
def test_a_written_table_is_read_back(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("en", "de"), *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    assert [pair[:2] for pair in pairs(path)] == rows


@given(st.data(), st.sampled_from(["pumps.tbx", "t.csv", "t.tmx"]))
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, data, name):
    whole = {"t.csv": b'en,de,status\n"a,b",c|d,x|y\n', "t.tmx": tmx(("a<ph/>", "b")).encode()}
    content = bytearray(whole.get(name) or (EXAMPLES / name).read_bytes())
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.integers(0, 9))] = data.draw(st.binary(max_size=4))
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content)
    try:
        assert all(target for _, target, _ in pairs(path))
    except InputError as error:
        assert name in str(error) and "\n" not in str(error)
