"""Which unit is reused, when it is adapted, and what the files then say of it."""

import pytest
from lxml import etree

from support import ScriptedEngine, termwise, tmx
from termwise import Item
from termwise.documents.result import as_tmx
from termwise.formats.memories import memories
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair

EN_DE = Pair("en", "de")
WAIT = ("Wait 10 minutes at 2.5 bar.", "Bei 2,5 bar 10 Minuten warten.")


@pytest.fixture
def engine():
    return ScriptedEngine(lambda _: "Vom Modell übersetzt.")


def props(**values):
    named = (f'<prop type="{n.replace("_", "-")}">{v}</prop>' for n, v in values.items())
    return ">" + "".join(named)


@pytest.fixture
def units(write):
    return lambda data: list(memories.read(SourceFile.at(write("read.tmx", data)), EN_DE))


def test_a_persons_match_stands_with_its_findings(api, engine, write):
    unit = (
        "The valve lets 10 gpm pass.",
        "Die Klappe lässt 38 l/min durch.",
        ' creationid="anna">',
    )
    memory = write("m.tmx", tmx(unit))
    result = api.translate(unit[0], *EN_DE, terms={"valve": "Ventil"}, memories=memory)
    assert (result.target, result.origin.kind, result.origin.author) == (unit[1], "memory", "anna")
    assert {f.id for f in result.findings} == {"term-missing", "numbers"} and not engine.requests


@pytest.mark.parametrize(
    ("language", "unit", "text", "expected"),
    [
        ("en", WAIT, "Wait 45 minutes at 3.75 bar.", "Bei 3,75 bar 45 Minuten warten."),
        ("en", WAIT, f"<b>{WAIT[0]}</b>", f"<b>{WAIT[1]}</b>"),
        ("ja", ("ネジを8本外す。", "8 Schrauben lösen."), "ネジを６本外す。", "6 Schrauben lösen."),
        ("ja", ("全20頁中5頁。", "5 von 20 Seiten."), "全40頁中7頁。", "7 von 40 Seiten."),
        (
            "en",
            ("Take two pills every 2 hours.", "2 Pillen alle 2 Stunden."),
            "Take two pills every 8 hours.",
            None,
        ),
        (
            "en",
            ("Take two pills every 2 hours.", "2 Pillen alle zwei Stunden."),
            "Take two pills every 8 hours.",
            None,
        ),
        ("en", ("Use 10 gallons.", "38 Liter verwenden."), "Use 20 gallons.", None),
        ("en", ("Set 2 inches.", "2 Zoll (51 mm) einstellen."), "Set 3 inches.", None),
        ("en", ("Stop at 9 a.m. today.", "Heute um 9 Uhr halten."), "Stop at 12 a.m. today.", None),
        ("ja", ("料金は3万円。", "Es kostet 30.000 Yen."), "料金は5万円。", None),
    ],
)
def test_a_match_is_adapted_only_if_that_is_certain(
    translator, engine, write, language, unit, text, expected
):
    memory = write("m.tmx", tmx(unit, source=language))
    translator.service.stop_waiting_for_mining()
    result = translator.translate(text, language, "de", memories=memory, no_repair=True)
    if expected:
        assert (result.target, result.origin.kind, result.findings) == (expected, "adapted", ())
    else:
        assert result.origin.kind == "model"
        assert engine.requests[0].prompt.examples[-1][1] == unit[1]


@pytest.mark.parametrize(
    ("one", "other", "place"),
    [
        (props(x_context="season"), props(x_context="part"), {"key": "season"}),
        (' tuid="year.spring">', ' tuid="pump.spring">', {"key": "year.spring"}),
        (props(prev="Winter"), props(prev="Bolt"), {"before": "Winter"}),
        (props(x_context_post="&lt;seg>Summer&lt;/seg>"), ">", {"after": "Summer"}),
        (props(x_ContextContent="Winter | | Winter |"), ">", {"before": "Winter"}),
        (' changedate="20250101T000000Z">', ' changedate="20120101T000000Z">', {}),
        (
            ' creationdate="20010101T000000Z"' + props(id="a"),
            ' changedate="20250101T000000Z">',
            {"key": "a"},
        ),
    ],
)
def test_the_context_decides_and_then_the_date(translator, write, one, other, place):
    both = [("Spring", "Frühling", one), ("Spring", "Feder", other)]
    translator.service.stop_waiting_for_mining()
    for order in (both, both[::-1]):
        result = translator.translate(
            "Spring", *EN_DE, memories=write("m.tmx", tmx(*order)), **place
        )
        assert (result.target, result.findings) == ("Frühling", ())


def test_if_nothing_decides_a_finding_says_so(translator, write):
    memory = write("m.tmx", tmx(("Spring", "Frühling"), ("Spring", "Feder")))
    result = translator.translate("Spring", *EN_DE, memories=memory)
    (finding,) = result.findings
    assert (result.target, finding.id) == ("Feder", "memory-ambiguous")
    assert "Frühling" in finding.message


def test_a_documents_contexts_choose_and_are_exported(translator, write, units):
    made = ' changeid="anna" changedate="20240229T101500Z"'
    both = [("Spring", t, made + props(x_context=c)) for t, c in (("Lenz", "a"), ("Feder", "b"))]
    po = write("a.po", "".join(f'msgctxt "{c}"\nmsgid "Spring"\nmsgstr ""\n\n' for c in "ab"))
    done = translator.translate_document(po, *EN_DE, memories=write("m.tmx", tmx(*both)))
    assert [row.translation.target for row in done.rows] == ["Lenz", "Feder"] and not done.flawed
    assert units(as_tmx(done.rows, EN_DE)) == units(tmx(*both).encode())


def test_a_paragraph_that_a_person_translated_whole_is_not_split(translator, write):
    unit = ("Stop the pump. Open the lid.", "Pumpe anhalten und Deckel öffnen.")
    file, memory = write("a.md", f"{unit[0]}\n"), write("m.tmx", tmx(unit))
    done = translator.translate_document(file, *EN_DE, memories=memory)
    assert done.data.decode() == f"{unit[1]}\n"


def test_xliff_2_tells_the_true_origin(translator, write):
    body = "".join(
        f'<unit id="u{n}"><segment><source>{text}</source></segment></unit>'
        for n, text in enumerate(SOURCES)
    )
    root = 'xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de"'
    file = write("a.xlf", f'<xliff {root}><file id="f">{body}</file></xliff>')
    done = translator.translate_document(file, memories=write("m.tmx", tmx(WAIT)))
    assert etree.fromstring(done.data).xpath("//@subState") == [
        f"termwise:{made}" for made in ("exact-match", "adapted-match", "machine-translation")
    ]


def test_confirmations_keep_their_context_their_regions_and_their_rank(api, units):
    api.save_profile("a", *EN_DE)
    api.confirm("Spring", "Lenz", profile="a", key="season", author="anna")
    api.confirm("Spring", "Feder", "en-US", "de-DE", profile="a", key="part")
    api.confirm("Spring", "Quelle", profile="a", key="season", is_machine=True)
    asked = [Item("Spring", key=key) for key in ("season", "part")]
    assert [result.target for result in api.translate_many(asked, profile="a")] == ["Lenz", "Feder"]
    exported = units(api.export_memory(profile="a"))
    assert [(u.target, u.author, u.context.keys, u.is_machine, bool(u.date)) for u in exported] == [
        ("Lenz", "anna", ("season",), False, True),
        ("Feder", "", ("part",), False, True),
    ]


SOURCES = (WAIT[0], "Wait 20 minutes at 2.5 bar.", "Open the lid.")
SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
SDL_UNIT = (
    '<source>{1}</source><seg-source><mrk mtype="seg" mid="{0}">{1}</mrk></seg-source>'
    '<sdl:seg-defs><sdl:seg id="{0}"/></sdl:seg-defs>'
)


@pytest.mark.parametrize(
    ("name", "namespace", "unit", "path", "marks"),
    [
        (
            "a.xlf",
            "",
            "<source>{1}</source>",
            "//@state-qualifier",
            ["exact-match", "fuzzy-match", "mt-suggestion"],
        ),
        (
            "a.sdlxliff",
            f'xmlns:sdl="{SDL}"',
            SDL_UNIT,
            "//@origin | //@percent",
            ["tm", "100", "tm", "99", "mt"],
        ),
        (
            "a.mqxliff",
            'xmlns:mq="MQXliff"',
            "<source>{1}</source>",
            "//@*[local-name()='percent']",
            ["100", "99"],
        ),
    ],
)
def test_files_tell_the_true_origin(translator, write, units, name, namespace, unit, path, marks):
    body = "".join(
        f'<trans-unit id="{n}">{unit.format(n, text)}</trans-unit>'
        for n, text in enumerate(SOURCES)
    )
    file = write(
        name,
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {namespace}>'
        f'<file original="a" source-language="en" target-language="de">'
        f"<body>{body}</body></file></xliff>",
    )
    done = translator.translate_document(file, memories=write("m.tmx", tmx(WAIT)))
    assert etree.fromstring(done.data).xpath(path) == marks
    assert [unit.is_machine for unit in units(as_tmx(done.rows, EN_DE))] == [False, True, True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("stray", ["&#x1F;", "&#11;", "\x0b", "\x00"])
def test_a_control_character_costs_only_its_unit(write, stray, encoding):
    text = tmx(WAIT, (f"Close{stray}it.", "Schließen."), ("Go on.", "Weiter."))
    done = termwise("memory", write("m.tmx", text, encoding), "--from", "en", "--to", "de")
    assert "Weiter." in done.stdout and "Minuten" in done.stdout and "Close" not in done.stdout
    assert 'control character: entry 2 ("Close�it.")' in done.stderr


def test_a_term_list_tells_of_a_control_character_too(write):
    terms = write("t.tmx", tmx(("valve", "Ventil"), ("sha&#31;ft", "Welle")))
    done = termwise("terms", terms, "--from", "en", "--to", "de")
    assert "Ventil" in done.stdout and "Welle" not in done.stdout
    assert "control character: entry 2" in done.stderr
