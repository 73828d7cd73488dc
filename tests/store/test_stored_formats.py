"""A store as each format version wrote it. Never make one of these files again: add the next."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from support import ROOT, ScriptedEngine
from termwise import EngineError, Translator
from termwise.store import migrations

STORES = sorted((ROOT / "tests/stores").glob("format-*.zip"))


def test_the_current_format_has_a_store():
    assert f"format-{len(migrations.MIGRATIONS)}.zip" in [path.name for path in STORES]


@pytest.mark.parametrize("archive", STORES, ids=lambda path: path.stem)
def test_it_opens_whole(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    with Translator(ScriptedEngine().selection(), home=tmp_path) as translator:
        (profile,) = translator.profiles()
        assert (profile.target_language, profile.formality, profile.style) == (
            "es",
            "formal",
            "Be brief.",
        )
        terms = translator.look_up_terms("impeller, shaft, strainer", profile="acme")
        assert [term.target for term in terms if term.status != "hint"] == ["rodete", "eje"]
        for source, target in (
            ("Stop the <i>pump</i>.", "Pare la <i>bomba</i>."),
            ("Lubricate the bearing once a year.", "Engrase el rodamiento una vez al año."),
        ):
            assert translator.translate(source, profile="acme").target == target
        opened = translator.service._runtime.store
        assert opened.glossaries("acme").get("g").entries == {("en", "es"): {"pipe": "tubo"}}
        assert opened.tokens.holder("tw_example")[1] == ["acme"]


def test_format_3_keeps_its_settings_edits_and_contexts(tmp_path):
    shutil.unpack_archive(ROOT / "tests/stores/format-3.zip", tmp_path)
    with Translator(ScriptedEngine().selection(), home=tmp_path) as translator:
        profile = translator.profile("acme")
        assert (profile.ignore, profile.meaning) == (("urls",), True)
        assert [(kind, pair.target) for _, kind, pair in translator.edits(profile="acme")][:2] == [
            ("accepted", "grúa"),
            ("discarded", "gancho"),
        ]
        (match,) = translator.search_memory("Spring", profile="acme", limit=1)
        assert (match.unit.author, match.unit.context.keys) == ("anna", ("season",))
        (job,) = translator.jobs()
        assert [segment.state for segment in translator.segments(job.id)] == ["edited", "draft"]
        assert translator.job_file(job.id).decode() == "<p>Mueva la <b>grúa</b>. Espere.</p>"


@pytest.mark.parametrize("is_used_first", [False, True])
def test_format_2_loses_no_edit_and_sheds_its_copies(tmp_path, write, is_used_first):
    """Its file has valve: Ventil (preferred) and Absperrung; shaft: Welle; impeller: laufrad."""
    shutil.unpack_archive(ROOT / "tests/stores/edited-format-2.zip", tmp_path)
    with Translator(ScriptedEngine().selection(), home=tmp_path) as translator:

        def pairs(text):
            found = translator.look_up_terms(text, profile="acme")
            return [(pair.target, pair.status) for term in found for pair in term.pairs]

        if is_used_first:
            assert pairs("valve") == [
                ("Hahn", "preferred"),
                ("Ventil", "admitted"),
                ("Absperrung", "admitted"),
            ]
        rows = "valve,Ventil,forbidden\nshaft,Welle,\nimpeller,laufrad,\npipe,Rohr,\n"
        translator.save_profile("acme", termbases=write("terms.csv", f"en,de,status\n{rows}"))
        assert pairs("valve") == [("Hahn", "preferred"), ("Ventil", "forbidden")]
        assert [target for target, _ in pairs("shaft, impeller, pipe, hose")] == [
            "Laufrad",
            "Rohr",
            "Schlauch",
        ]
        assert [(kind, pair.target) for _, kind, pair in translator.edits(profile="acme")] == [
            ("added", "Schlauch"),
            ("discarded", "Rohr"),
            ("added", "Laufrad"),
            ("removed", "laufrad"),
            ("removed", "Welle"),
            ("added", "Hahn"),
        ]
        result = translator.translate("Wait 5 minutes.", profile="acme")
        assert (result.target, result.origin.kind) == ("5 Minuten warten.", "memory")


def test_a_newer_store_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.sqlite3")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(EngineError, match="newer Termwise"):
        Translator(home=tmp_path)
