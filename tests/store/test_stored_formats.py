"""A store as each format version wrote it. Never make one of these files again: add the next."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from support import ROOT, ScriptedEngine
from termwise import EngineError, Translator
from termwise.store import store

STORES = sorted((ROOT / "tests/stores").glob("*.zip"))


def test_the_current_format_has_a_store():
    assert f"format-{len(store._MIGRATIONS)}.zip" in [path.name for path in STORES]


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
        assert opened.tokens.profiles_of("tw_example") == ["acme"]


def test_a_newer_store_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.sqlite3")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(EngineError, match="newer Termwise"):
        Translator(home=tmp_path)
