import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from support import (
    EXAMPLES,
    PUBLIC_DATA,
    ScriptedEngine,
    json_lines,
    needs_public_data,
    termwise,
    tmx,
)
from termwise import EngineError, InputError, Translator
from termwise.formats.memories import memories, tmx_writer
from termwise.formats.source import SourceFile
from termwise.store.units import Unit
from termwise.text import tagged
from termwise.text.languages import Pair

EN_DE = Pair("en", "de")
BOLD = r'<bpt i="1" x="1">{{\b </bpt>{}<ept i="1">}}</ept>'
ITALIC = r'<bpt i="2" x="2">{{\i </bpt>{}<ept i="2">}}</ept>'
WAIT = ("Wait 10 minutes at 2.5 bar.", "Bei 2,5 bar 10 Minuten warten.")


@pytest.fixture
def engine():
    return ScriptedEngine(lambda _: "Vom Modell übersetzt.")


def prompts(engine):
    return "".join(request.prompt.plain_text() for request in engine.requests)


@pytest.mark.parametrize(
    ("unit", "text", "expected"),
    [
        (WAIT, WAIT[0], WAIT[1]),
        (WAIT, f" {WAIT[0]}", f" {WAIT[1]}"),
        (
            (
                f"{BOLD.format('Open')} the {ITALIC.format('door')}",
                f"Die {ITALIC.format('Tür')} {BOLD.format('öffnen')}",
            ),
            "<u>Open</u> the <a href='x'>door</a>",
            "Die <a href='x'>Tür</a> <u>öffnen</u>",
        ),
    ],
)
def test_an_exact_match_needs_no_model(api, engine, write, unit, text, expected):
    result = api.translate(text, *EN_DE, memories=[write("m.tmx", tmx(unit))])
    assert (result.target, result.origin.kind, engine.requests) == (expected, "memory", [])


@pytest.mark.parametrize(
    ("unit", "text"),
    [
        (WAIT, "Wait 1 minutes at 2.5 bar."),
        (WAIT, "Wait 10 <b>minutes</b> at 2.5 bar."),
        (("Take 2 tablets.", "Zwei Tabletten nehmen."), "Take 3 tablets."),
        (("From 5 to 5.", "Von 5 bis 5."), "From 5 to 7."),
        ((*WAIT, ' creationid="MT!">'), WAIT[0]),
        ((*WAIT, '><prop type="x-Origin">mt</prop>'), WAIT[0]),
        ((*WAIT, '><prop type="x-ConfirmationLevel">Draft</prop>'), WAIT[0]),
    ],
)
def test_a_doubtful_match_is_only_an_example(translator, engine, write, unit, text):
    result = translator.translate(text, *EN_DE, memories=[write("m.tmx", tmx(unit))])
    assert result.origin.kind == "model"
    assert engine.requests[0].prompt.examples[-1][1] == unit[1]


@pytest.mark.parametrize("target", ["Vor dem Öffnen 100 Minuten warten.", "10 Minuten."])
def test_a_misaligned_unit_is_not_even_an_example(translator, engine, write, target):
    memory = write("m.tmx", tmx(("Wait 10 minutes before you open it.", target)))
    translator.translate("Wait 10 minutes before you open them.", *EN_DE, memories=memory)
    assert target not in engine.requests[0].prompt.plain_text()


def test_a_memory_lends_demonstrations_but_none_against_the_termbase(translator, engine, write):
    words = {"pump": "Pumpe", "gasket": "Dichtung", "shaft": "Welle", "pipe": "Leitung"}
    source = "Always check the {} and the {} before the shift.".format
    target = "Vor der Schicht immer die {} und die {} genau prüfen.".format
    units = [(source(a, b), target(words[a], words[b])) for a in words for b in words if a != b]
    asked = {"memories": write("m.tmx", tmx(*units)), "no_repair": True}
    translator.translate("A new gasket", *EN_DE, **asked)
    translator.translate("A new gasket", *EN_DE, terms={"gasket": "Ring"}, **asked)
    free, bound = (request.prompt for request in engine.requests)
    assert free.shared_examples == 8 and all("Schicht" in answer for _, answer in free.examples)
    assert bound.examples and "Dichtung" not in bound.plain_text()


def test_machine_output_that_a_person_confirmed_is_reused(translator, write):
    fields = '><prop type="x-Origin">mt</prop><prop type="x-ConfirmationLevel">Translated</prop>'
    path = write("m.tmx", tmx((*WAIT, fields)))
    assert translator.translate(WAIT[0], *EN_DE, memories=[path]).origin.kind == "memory"


def test_a_unit_that_contradicts_the_termbase_is_no_example(translator, engine, write):
    path = write("m.tmx", tmx(("Close the valve.", "Die Klappe schließen.")))
    result = translator.translate(
        "Close the valves.", *EN_DE, terms={"valve": "Ventil"}, memories=path
    )
    assert result.origin.kind == "model" and "Klappe" not in prompts(engine)


def test_examples_are_chosen_for_the_words_that_they_cover(translator, engine):
    text = "The hose rubs against the bearing and the screws when the pump is full."
    translator.translate(text, "en", "es", memories=[EXAMPLES / "pumps.tmx"])
    shown = " ".join(question for question, _ in engine.requests[0].prompt.examples[4:])
    assert sum(word in shown for word in ("hose", "bearing", "screws")) >= 2


def test_a_changed_file_is_imported_again_and_an_unchanged_one_is_not(engine, write, monkeypatch):
    def target():
        with Translator(engine.selection()) as translator:
            return translator.translate("Stop now", *EN_DE, memories=[path]).target

    for written in ("Jetzt halten", "Sofort stoppen"):
        path = write("m.tmx", tmx(("Stop now", written)))
        assert target() == written
    monkeypatch.setattr(memories, "read", None)
    assert target() == "Sofort stoppen"


def test_a_damaged_tmx_names_its_line_and_leaves_the_store_as_it_was(api, write, tmp_path):
    api.save_profile("a", *EN_DE, memories=[write("m.tmx", tmx(WAIT))])
    before = set((tmp_path / "home").rglob("units.sqlite3"))
    with pytest.raises(InputError, match=r"m\.tmx, line 3: malformed XML"):
        api.save_profile("a", *EN_DE, memories=[write("m.tmx", tmx(WAIT, ("a", "<b>")))])
    assert set((tmp_path / "home").rglob("units.sqlite3")) == before
    assert api.translate(WAIT[0], profile="a").target == WAIT[1]


def test_a_confirmed_segment_counts_at_once_and_only_in_its_profile(api, engine, write):
    api.save_profile("a", *EN_DE, memories=[write("m.tmx", tmx(("Stop the mixer.", "Mixer aus.")))])
    api.save_profile("b", *EN_DE)
    for target in ("Rührer anhalten.", "Rührwerk anhalten."):
        api.confirm("Stop the mixer.", target, profile="a")
        assert api.translate("Stop the mixer.", "en-US", "de", profile="a").target == target
    api.translate("Stop the mixer.", profile="b")
    api.translate("Stop the mixer.", *EN_DE)
    assert "Rührwerk" not in prompts(engine) and "Mixer aus" not in prompts(engine)
    api.translate("Stop the mixers.", profile="a")
    assert "Rührwerk" in prompts(engine)
    assert api.export_memory(profile="a").count(b"</tu>") == 1
    with pytest.raises(InputError, match="belong to a profile"):
        api.confirm("Stop.", "Halt.", *EN_DE)


def test_a_deleted_profiles_segments_are_gone(api, write, tmp_path):
    api.save_profile("a", *EN_DE, memories=[write("m.tmx", tmx(WAIT))])
    api.confirm("Stop the mixer.", "Rührwerk anhalten.", profile="a")
    api.delete_profile("a")
    assert not list((tmp_path / "home").rglob("units.sqlite3"))
    api.save_profile("a", *EN_DE)
    api.confirm("Go on.", "Weiter.", profile="a")
    assert api.translate("Stop the mixer.", profile="a").origin.kind == "model"
    assert api.translate("Go on.", profile="a").target == "Weiter."


def test_a_store_from_a_newer_version_is_refused(tmp_path):
    Translator().close()
    with closing(sqlite3.connect(tmp_path / "home" / "store.sqlite3")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(EngineError, match="newer Termwise"):
        Translator()


def test_the_command_shows_counts_and_searches(write):
    lone = '<tu><tuv xml:lang="en"><seg>Alone</seg></tuv></tu></body>'
    text = tmx(WAIT, (BOLD.format("Stop"), "Halt")).replace("</body>", lone)
    asked = ("memory", write("m.tmx", text), "--from", "en", "--to", "de")
    assert "2 units, 0 of them unconfirmed; 1 skipped" in termwise(*asked).stderr
    assert [row["source"] for row in json_lines(termwise(*asked, "--json").stdout)] == [
        WAIT[0],
        "Stop",
    ]
    (best,) = json_lines(termwise(*asked, "--json", "--match", "Stops").stdout)
    assert (best["target"], best["score"]) == ("Halt", 80)
    assert "it has de, en" in termwise(*asked[:-1], "fr").stderr


texts = st.lists(st.sampled_from(["<b>", "</b>", "<br/>", "<i>", " a", "&", "]]>", "é\n"])).map(
    "".join
)


@given(texts, texts, st.booleans())
def test_an_exported_unit_is_read_back(tmp_path_factory, source, target, is_machine):
    written = Unit(f"x{source}", f"y{target}", is_machine)
    path = tmp_path_factory.getbasetemp() / "export.tmx"
    path.write_bytes(b"".join(tmx_writer.write([written], EN_DE)))
    (read,) = memories.read(SourceFile.at(path), EN_DE)
    assert read.is_machine == is_machine
    for one, other in zip(map(tagged.parse, written[:2]), map(tagged.parse, read[:2]), strict=True):
        assert (one.flat, [c.kind for c in one.codes]) == (
            other.flat,
            [c.kind for c in other.codes],
        )


@needs_public_data
def test_an_export_is_valid_tmx():
    units = [Unit("<b>a</b> <br/> b</i>", "<b>c</b> <u>d</u> <q>", True), Unit("a < b", "c \x01 d")]
    dtd = etree.DTD(str(PUBLIC_DATA / "schemas" / "tmx" / "tmx14.dtd"))
    assert dtd.validate(etree.fromstring(b"".join(tmx_writer.write(units, EN_DE)))), dtd.error_log
