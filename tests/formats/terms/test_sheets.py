"""Sheets as people and CAT tools write them. A pair is written `source>target:status`."""

import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from termwise.base.errors import InputError
from termwise.formats.source import SourceFile
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair


def read(text, languages="en de", name="t.csv"):
    return Termbase.read(SourceFile.of(text.encode(), name), Pair.parse(*languages.split()))


def shown(termbase):
    pairs = (f"{p.source}>{p.target}:{p.status}" for p in termbase.pairs)
    return " + ".join(pair.removesuffix(":admitted") for pair in pairs)


@pytest.mark.parametrize(
    "header",
    [
        "Deutsche Benennung,Englische Benennung",
        "Benennung (DE),Benennung (EN)",
        "Terme allemand,Terme anglais",
        "Terme en allemand,Terme en anglais",
        "Término en alemán,Término en inglés",
        "Termine tedesco,Termine inglese",
        "Termo em alemão,Termo em inglês",
        "Duitse term,Engelse term",
        "Tysk term,Engelsk term",
        "Termin niemiecki,Termin angielski",
        "Německy,Anglicky",
        "Saksa,Englanti",
        "Немецкий термин,Английский термин",
        "德语术语,英语术语",
        "德文,英文",
        "ドイツ語,英語",
        "独語訳,英語",
        "Term [de],Term [en]",
        "German_Germany,English_United_States",
        "German (Germany) [de-DE],English (United States) [en-US]",
        "DE - Deutsch,EN - English",
        "GER,ENG",
        "de_DE,en_US",
        "term_de,term_en",
        "Target (German),Source (English)",
        "Target language: German,Source language: English",
        "Swiss German,US English",
        "Translation,English",
        "German,Term",
        "Zielsprache,Ausgangssprache",
        "Traduction,Terme",
        "译文,原文",
        "訳語,原語",
        "German*,English*",
        "German equivalent,English headword",
        "German wording,English wording",
    ],
)
def test_a_header_gives_the_direction(header):
    assert shown(read(f"{header}\nWelle,shaft\n")) == "shaft>Welle"


@pytest.mark.parametrize(
    "name",
    [
        "Do not use",
        "German - avoid",
        "DE forbidden terms",
        "Incorrect translation",
        "Terms to avoid",
        "Nicht verwenden",
        "Unzulässige Synonyme",
        "Deutsch (veraltet)",
        "Terme interdit",
        "À éviter",
        "Ne pas utiliser",
        "No usar",
        "Términos prohibidos",
        "Da non usare",
        "Niet gebruiken",
        "Nie używać",
        "Не использовать",
        "禁用词",
        "使用禁止",
        "NG訳",
    ],
)
def test_a_column_of_forbidden_words(name):
    text = f'English,German,{name}\nshaft,Welle,"Achse, Stange"\nnut,Mutter,-\n'
    expected = "shaft>Welle + shaft>Achse:forbidden + shaft>Stange:forbidden + nut>Mutter"
    assert shown(read(text)) == expected


STATUSES = {
    "forbidden": "Not approved|no longer used|Nicht mehr verwenden!|DEPRECATED (use Welle)|NonTerm"
    "|rejected by legal|obsolete since 2019|do not use Achse|déconseillé|non autorisé|No usar"
    "|vietato|niet toegestaan|niezalecany|nedoporučeno|не рекомендуется|запрещён|不推荐|已弃用"
    "|非推奨|使用不可|使用しない|customer rejected|NOT_RECOMMENDED|not for use",
    "admitted": "not forbidden|nicht veraltet|not preferred|Approved|approved by Anna|New|n/a|"
    "|freigegeben|validé|承認済み|已批准|avoid Stange|final",
    "preferred": "Vorzugsbenennung|privilégié|首选|推奨|Preferred term",
    "hint": "Draft|not yet approved|Vorschlag|à valider",
}


@pytest.mark.parametrize(
    ("value", "status"), [(v, s) for s, values in STATUSES.items() for v in values.split("|")]
)
def test_statuses_mean_the_same_in_a_sheet_and_in_tbx(write, value, status):
    assert read(f"en\tde\tStatus\nshaft\tAchse\t{value}\n").pairs[0].status == status
    path = write("t.tbx", tbx(value))
    assert Termbase.read(SourceFile.at(path), Pair("en", "de")).pairs[0].status == status


def tbx(status, field="administrativeStatus"):
    return f"""<martif><termEntry><langSet xml:lang="en"><tig><term>shaft</term></tig></langSet>
    <langSet xml:lang="de"><tig><term>Achse</term><termNote type="{field}">{status}</termNote></tig>
    </langSet></termEntry></martif>"""


def test_an_unknown_status_in_tbx_stops_only_where_it_matters(write):
    file = SourceFile.at(write("t.tbx", tbx("level 3")))
    with pytest.raises(InputError, match=r'entry 1: the status "level 3" .* change it to'):
        Termbase.read(file, Pair("en", "de"))
    assert shown(Termbase.read(file, Pair("de", "en"))) == "Achse>shaft"
    workflow = SourceFile.at(write("w.tbx", tbx("level 3", "processStatus")))
    assert shown(Termbase.read(workflow, Pair("en", "de"))) == "shaft>Achse"


WELLE = "shaft>Welle"
BOTH = "shaft>Welle + shaft>Achse:forbidden"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pos.,Fachgebiet,Englisch,Deutsch,Quelle\n1,Antrieb,shaft,Welle,DIN", WELLE),
        ("Source language:,English\nTarget language:,German\n\nSource,Target\nshaft,Welle", WELLE),
        ("English,,German,\nTerm,Definition,Term,Status\nshaft,A rod,Welle,approved", WELLE),
        ("en,de,Date de création,German reviewer\nshaft,Welle,2020,Anna", WELLE),
        ("en,de,Approved\nshaft,Welle,Anna", WELLE),
        ("en,de,Synonyms\nshaft,Welle,Spindel", "shaft>Welle + shaft>Spindel"),
        ("English,Correct,Incorrect\nshaft,Welle,Achse", BOTH),
        ("Deutsch,Englisch,Verboten\nWelle,shaft,Achse", BOTH),
        ("en,de,Allowed?\nshaft,Welle,✓\nshaft,Achse,no", BOTH),
        ("en,de,Verdict\nshaft,Welle,ok\nshaft,Achse,do not use", BOTH),
        ("en,de,Note\nshaft,Welle,not Achse\nshaft,Achse,Deprecated; see above", BOTH),
        ("en,de,Note\nshaft,Welle,Achse: do not use", WELLE),
        ("en,de,Note\nshaft,Welle,do not use for mines", WELLE),
        ("en,de,Note\nshaft,Welle,Avoid (Achse)", WELLE),
        ("English,Suggested translation,Forbidden wordings\nshaft,Welle,Achse", BOTH),
        ("Term,Translation 1,Translation 2\nshaft,Welle,Spindel", "shaft>Welle + shaft>Spindel"),
        ("en,de,Avoid\n#REF!,Mutter,Nuss\nshaft,Welle,Achse", BOTH),
        ("No.,英語,ドイツ語,禁止用語\n1,shaft,Welle,Achse", BOTH),
        ("English,German,Not\nshaft,Welle,Achse", BOTH),
        ("en,de,Term type\nshaft,Welle,full form\nshaft,Achse,forbidden", BOTH),
        ("en,de,Note\nshaft,Welle,use Welle instead\nshaft,Achse,use Welle instead", BOTH),
        ("Column1,Column2\nshaft,Welle", WELLE),
        ("Lfd,Foo,Bar\n1,shaft,Welle", WELLE),
        ("en,de,Note\nAJ pump,AJ-Pumpe,do not translate\nAJ,AJ,do not translate",
         "AJ pump>AJ-Pumpe + AJ>AJ:keep"),
        ("de,DNT,en\n,x,AJ\nnicht übersetzen,,BK\n,x,", "AJ>AJ:keep + BK>BK:keep"),
        ("en,de,Definition\ndated,alt,obsolete", "dated>alt"),
        ("en,de,Note\nAquaJet,,Brand name. Do not translate.", "AquaJet>AquaJet:keep"),
        ("AquaJet\t\tdo not translate\nshaft\tWelle", f"AquaJet>AquaJet:keep + {WELLE}"),
        ("en,de,fr,Forbidden (de)\nshaft,Welle,arbre,Achse", BOTH),
        ("T-01,shaft,Welle\nT-02,nut,Mutter", "shaft>Welle + nut>Mutter"),
        ("Home,door,Tür\nHome,window,Fenster", "door>Tür + window>Fenster"),
        ("shaft,Welle,rotating\nshaft,Schacht,mining", "shaft>Welle + shaft>Schacht"),
        ("404,Nicht gefunden\n500,Serverfehler", "404>Nicht gefunden + 500>Serverfehler"),
        ("Welle,shaft,DE,EN\nshaft,arbre,EN,FR", WELLE),
        (
            "Tür,door\nFenster,window\nSchlüssel,key",
            "door>Tür + window>Fenster + key>Schlüssel",
        ),
        ("CID,en,status,forbidden,de,status,forbidden\n7,shaft,New,false,Welle,New,false\n"
         "7,,,,Achse,Approved,true", BOTH),
        ("ID,Language,Term,Status\n1,en,shaft,\n1,de,Welle,\n1,de,Achse,deprecated", BOTH),
        ("Term [en],Status [en],Term [de],Status [de],Concept Definition\n"
         "shaft,PREFERRED,Achse,NOT_RECOMMENDED,A rod", "shaft>Achse:forbidden"),
        ("English,Term_Info,German,Term_Info,German,Term_Info\n"
         "shaft*,CaseSense,Well|e,Custom,Achse,HalfPrefix;NonTerm", BOTH),
        ("location,source,target,id,fuzzy,context\n,shaft,Welle,,False,", WELLE),
        ('en,de\n"2 pipe,Rohr\nshaft,Welle\nhose 1",Schlauch',
         f'"2 pipe>Rohr + {WELLE} + hose 1">Schlauch'),
        ('en\tde\tNote\nshaft\tWelle\t"one\ntwo"', WELLE),
        ("shaft;Welle, die\nbearing;Lager, das", f"{WELLE} + bearing>Lager"),
        ("en,de,status,score,count,source example\nto open,die Tür (m),,0.9,3,x",
         "to open>die Tür (m)"),
    ],
)  # fmt: skip
def test_roles_come_from_header_and_content(text, expected):
    assert shown(read(text)) == expected


@pytest.mark.parametrize(
    "row",
    [
        "source,Quelle",
        "term,Begriff",
        "English,Englisch",
        "Status,Status",
        "no,nein",
        "Note,Hinweis",
        "forbidden,verboten",
        "target language,Zielsprache",
        "German shepherd,Deutscher Schäferhund",
        "English course,Englischkurs",
        "translation,Übersetzung",
        "Key,Taste",
        "Name,Bezeichnung",
        "Description,Bezeichnung",
        "polish,polieren",
        "it,es",
    ],
)
def test_a_first_row_that_only_looks_like_a_header(row):
    termbase = read(f"{row}\ndoor,Tür\nwindow,Fenster\nkey,Schlüssel\n")
    assert shown(termbase).startswith(row.replace(",", ">") + " + door>Tür")


@pytest.mark.parametrize(
    ("languages", "source", "target", "expected"),
    [
        ("en de", "shaft (n)", "Welle (f)", WELLE),
        ("en de", "shaft(s)", "Welle(n) {f}", WELLE),
        ("en de", "shaft [noun]", "Welle, die", WELLE),
        ("en de", "shaft", "die Welle, -n", WELLE),
        ("en de", "shaft", "Welle f.", WELLE),
        ("en de", "shaft", "Well|e", WELLE),
        ("en de", "shaft", "Welle (f) / Achse (f) (do not use)", BOTH),
        ("en de", "shaft", "Welle; Achse [veraltet]", BOTH),
        ("en de", "shaft", "Welle (nicht: Achse)", BOTH),
        ("en de", "shaft", "Welle/Spindel", "shaft>Welle + shaft>Spindel"),
        ("en de", "shaft", "Welle, Spindel", "shaft>Welle + shaft>Spindel"),
        ("en de", "shaft / spindle", "Welle", "shaft>Welle + spindle>Welle"),
        ("en de", "to weld", "schweißen", "weld>schweißen"),
        ("en de", "weld, to", "schweißen (v.)", "weld>schweißen"),
        ("en de", "fuse", "Feinsicherung (FSI)", "fuse>Feinsicherung + fuse>FSI"),
        ("en de", "AquaJet (DNT)", "", "AquaJet>AquaJet:keep"),
        ("en de", "AquaJet", "[nicht übersetzen]", "AquaJet>AquaJet:keep"),
        ("en de", "inlet / outlet", "Zulauf / Ablauf",
         "inlet / outlet>Zulauf / Ablauf + inlet>Zulauf + outlet>Ablauf"),
        ("en fr", "to shut down", "arrêter", "shut down>arrêter"),
        ("en fr", "shaft", "arbre (n.m.)", "shaft>arbre"),
        ("de fr", "Motor (m)", "moteur (m)", "Motor>moteur"),
        ("en ru", "shaft", "вал (м.)", "shaft>вал"),
        ("en zh", "valve", "阀门；活门（禁用）", "valve>阀门 + valve>活门:forbidden"),
        ("en ja", "valve", "バルブ、弁体", "valve>バルブ + valve>弁体"),
        ("en es", "whole", "todo", "whole>todo"),
        ("en es", "whole", "TODO", ""),
        ("en de", "Standard", "DNT", "Standard>Standard:keep"),
        ("en ja", "AquaJet", "翻訳不要", "AquaJet>AquaJet:keep"),
        *(("en de", "shaft", missing, "") for missing in ("N/A", "tbd", "—", "??", "#NV", "#REF!")),
    ],
)  # fmt: skip
def test_marks_are_no_part_of_a_term(languages, source, target, expected):
    header = languages.replace(" ", "\t")
    assert shown(read(f"{header}\n{source}\t{target}\n", languages)) == expected


@pytest.mark.parametrize(
    "row",
    [
        "km/h>km/h", "speed>km / h", "I/O>E/A", "TCP/IP>TCP/IP", "and/or>und/oder", "C++>C++",
        "and / or>bzw.", "Vitamin (A)>Vitamin (A)", "retinol>Vitamin (A)", "C#>C#", "A*>A*",
        "to do list>Aufgabenliste", "to date>bisher", "to the top>nach oben", "NA>NA", "none>keine",
        "keine>none", "N/A>k. A.", "N/A>entfällt", "not applicable>n/a", "length (m)>Länge (m)",
        "Size (M)>Größe (M)", "time (s)>Zeit (s)", "f(x)>f(x)", "iron(III) oxide>Eisen(III)-oxid",
        "Default (recommended)>Standard (empfohlen)", "do not translate>nicht übersetzen",
        "read-only>schreibgeschützt", "staff>Mitarbeiter*innen", "teacher>Lehrer/in",
        "i.e.>das heißt", "The Hague>Den Haag", "hydraulic valve>Ventil, hydraulisch",
        "client-server>Client/Server", "stainless steel>Stahl (nicht rostend)", "and>&",
        "input and output>Ein- / Ausgabe", "cable 5 m>Kabel 5 m", "running metre>laufender m",
        "engineer>Ingenieur (m/w/d)", "1.5 mm>1,5 mm", "the end>das Ende", "#hashtag>#Hashtag",
        "obsolete stock>Bestand (veraltet)", "new file>Datei (neu)", "keep>beibehalten",
    ],
)  # fmt: skip
def test_right_terms_stay_whole(row):
    assert shown(read("en\tde\n" + row.replace(">", "\t"))) == row


def test_a_mark_gives_the_part_of_speech():
    termbase = read("en,de\nto weld,schweißen\nweld,Naht (f)\nflat (adj.),eben\n")
    assert [pair.part_of_speech for pair in termbase.pairs] == ["verb", "noun", "adjective"]


def test_articles_go_where_the_whole_column_has_them():
    text = "en,fr\nvalve,la vanne\nshaft,l'arbre\nseal,le joint\n"
    assert shown(read(text, "en fr")) == "valve>vanne + shaft>arbre + seal>joint"
    assert shown(read("en,fr\nmost,la plupart\n", "en fr")) == "most>la plupart"


def test_a_missing_translation_is_no_source_term_in_the_other_direction():
    text = "en,de\nshaft,TBD\nAquaJet,DNT\nnut,Mutter\n"
    assert shown(read(text, "de en")) == "AquaJet>AquaJet:keep + Mutter>nut"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en,de,Status\n\nshaft,Welle,B2", 'row 3: the status "B2" in "Status" .* change it to'),
        ("en,de,Forbidden\nnut,Nuss,yes\nshaft,Welle,maybe", 'row 3: "maybe" .* yes or no'),
        ("en,de,German (Sales)\nshaft,Welle,Achse", r'column C \("German \(Sales\)"\).*"Achse"'),
        ("en,de,fr,Forbidden\nshaft,Welle,arbre,Xq", "which language column D .* add the language"),
        ("Term,Definition\nshaft,A rod", 'name them "English" and "German"'),
        ("English,Hausjargon\nshaft,Welle", "column B .* name it by its language"),
        ("qux,Zork;Blorb", "commas or semicolons"),
    ],
)
def test_what_stays_unclear_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_reading_names_columns_and_rows_as_the_spreadsheet_shows_them():
    text = 'Pumps\n\nID,English,German,Avoid\n"1\na",shaft,Welle (f),Achse\n' + "2,nut,TBD,\n" * 25
    assert read(text).reading == (
        "Read from English to German.",
        "Row 3 is the header, and what is above it is left out.",
        'Column B ("English") holds the English terms.',
        'Column C ("German") holds the German terms.',
        'Column D ("Avoid") holds the forbidden German terms.',
        'Not used: column A ("ID").',
        'Marks were taken off: row 4 ("Welle (f) → Welle").',
        "Left out, as the cell only stands in for a missing term: rows "
        + ", ".join(f'{number} ("TBD")' for number in range(5, 15))
        + " and 15 more.",
    )


def test_a_workbook_with_merged_struck_and_converted_cells(tmp_path):
    book = openpyxl.Workbook()
    rows = [["shaft", "Welle"], [None, "Achse", "forbidden"], ["nut", "Nuss"], []]
    for row in [["en", "de", "Status"], *rows, ["May 1", datetime.date(2020, 5, 1)]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active["B4"].font = Font(strike=True)
    book.create_sheet("Notes").append(["Owner", "Anna"])
    book.save(tmp_path / "t.xlsx")
    termbase = Termbase.read(SourceFile.at(tmp_path / "t.xlsx"), Pair("en", "de"))
    assert shown(termbase) == BOTH
    told = " ".join(termbase.reading)
    assert 'struck out: row 4 ("Nuss")' in told and "format it as text: row 6" in told
    assert 'Sheet "Notes": Left out' in told


PIECES = [
    *'|;/,*()[]\n\t"-（；',
    " ",
    "en",
    "de",
    "Status",
    "to ",
    "das",
    "m",
    "DNT",
    "Welle",
    "no",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["", "en\tde\tAvoid\n"]))
def test_any_sheet_is_read_or_refused_by_name(pieces, header):
    try:
        assert all(pair.target.strip() for pair in read(header + "".join(pieces)).pairs)
    except InputError as error:
        assert str(error).startswith("t.csv") and "\n" not in str(error)
