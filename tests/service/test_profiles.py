"""Saving a profile changes only what is named."""

import asyncio
from dataclasses import replace

import pytest

from support import ScriptedEngine, termwise, tmx
from termwise import InputError, Translator
from termwise.api import wire
from termwise.engines.models.catalogue import Model
from termwise.engines.worker import Worker
from termwise.service.requests import Options
from termwise.translation.result import Origin, Translation
from termwise.v1 import termwise_pb2 as pb


@pytest.fixture
def engine():
    return ScriptedEngine({"Wait 5 minutes.": "Warten Sie 6 Minuten."})


def names(profile):
    return [file.name for file in profile.files.all()]


def test_what_is_not_named_stays(api, write):
    old, memory = write("old.csv", "valve,Ventil\n"), write("m.tmx", tmx(("Go on.", "Weiter.")))
    settings = {"style": "Be brief.", "formality": "formal", "ignore": ["urls"], "meaning": True}
    first = api.save_profile("a", "en", "de", termbases=old, memories=memory, **settings)
    saved = api.save_profile("a", termbases=write("new.csv", "valve,Hahn\n"))
    assert names(saved) == ["new.csv", "old.csv", "m.tmx"]
    assert replace(saved, files=first.files) == first
    assert api.look_up_terms("valve", profile="a")[0].target == "Hahn"
    assert api.search_memory("Go on.", profile="a")[0].unit.target == "Weiter."
    assert names(api.save_profile("a", termbases=write("old.csv", "valve,Klappe\n"))) == names(
        saved
    )
    saved = api.save_profile("a", remove_files=["new.csv"], style="", meaning=False)
    assert (saved.style, saved.meaning, saved.ignore) == ("", False, ("urls",))
    assert api.look_up_terms("valve", profile="a")[0].target == "Klappe"


def test_a_bad_request_changes_nothing(api, write):
    saved = api.save_profile("a", "en", "de", termbases=write("t.csv", "en,de\nvalve,Ventil\n"))
    for asked, cause in (
        ({"remove_files": ["u.csv"]}, r"no file 'u\.csv'; it has t\.csv"),
        ({"ignore": ["spelling!"]}, "there is no check"),
        ({"target_language": "fr"}, r"t\.csv"),
        ({"termbases": write("t.tbx", "<martif><")}, "malformed XML"),
    ):
        with pytest.raises(InputError, match=cause):
            api.save_profile("a", style="Be brief.", **asked)
    assert api.profile("a") == saved


def test_a_profiles_checks_reach_its_requests(translator):
    def findings():
        return [f.id for f in translator.translate("Wait 5 minutes.", profile="a").findings]

    translator.save_profile("a", "en", "de")
    assert findings() and set(findings()) == {"numbers"}
    translator.save_profile("a", ignore=["numbers"])
    assert findings() == []
    translator.save_profile("a", meaning=True)
    assert translator.run(translator.service._runtime.setups.current(Options(profile="a"))).meaning


@pytest.mark.parametrize("risk", [None, 0.0, 0.75])
def test_a_risk_is_absent_unless_it_was_judged(risk):
    result = Translation("a", "b", (), (), Origin("model"), risk)
    assert wire.read(wire.write(result, pb.Translation), Translation) == result
    assert result.as_json().get("risk", "absent") == ("absent" if risk is None else risk)


def test_the_commands_say_how_a_sheet_was_read(write):
    sheet = write("t.csv", "ID,English,German\n1,valve,Ventil\n2,shaft,TBD\n")
    languages = ("--from", "en", "--to", "de")
    for command in (("terms", sheet), ("profiles", "save", "a", "--meaning", "-t", sheet)):
        told = termwise(*command, *languages).stderr
        assert 'Column C ("German") holds the German terms.' in told and 'row 3 ("TBD")' in told
    termwise("profiles", "save", "a", "--ignore", "urls", "--style", "Be brief.")
    with Translator() as translator:
        saved = translator.profile("a")
        assert (names(saved), saved.meaning, saved.ignore) == (["t.csv"], True, ("urls",))
        termwise(
            "profiles", "save", "a", "--no-meaning", "--clear", "ignore", "--remove-file", sheet
        )
        saved = translator.profile("a")
        assert (names(saved), saved.meaning, saved.ignore) == ([], False, ())
        assert saved.style == "Be brief."


def test_closing_ends_though_a_child_process_is_just_starting():
    translator = Translator()

    async def close_at_the_start():
        start = asyncio.create_task(Worker.start("mining", "termwise.mining.mined", {}))
        await asyncio.sleep(0)
        await translator._shut_down()
        return start.cancelled()

    assert translator.begin(close_at_the_start()).result(timeout=60)
    translator.close()


def test_a_language_that_the_model_lacks_stops_only_a_document_that_needs_it(engine, write):
    chosen = replace(
        engine.selection(), model=Model("scripted", languages=("en", "fr")), is_named=False
    )
    memory = write("m.tmx", tmx(("Go on.", "Weiter.")))
    with Translator(chosen) as translator:
        done = translator.translate_document(
            write("a.txt", "Go on.\n"), "en", "de", memories=memory
        )
        assert (done.data, done.flawed) == (b"Weiter.\n", 0)
        with pytest.raises(InputError, match="scripted does not know German"):
            translator.translate_document(
                write("b.txt", "Go on.\n\nStop.\n"), "en", "de", memories=memory
            )
    assert engine.requests == []


@pytest.mark.parametrize(
    ("language", "register"), [("ja", "formal"), ("ko", "formal"), ("en", None)]
)
def test_a_language_with_forms_of_address_is_formal_by_default(translator, language, register):
    setups = translator.service._runtime.setups
    assert translator.run(setups.current(Options("de", language))).formality == register
