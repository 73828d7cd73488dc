"""Deleted means gone: no byte of it is left in the store."""

import os

import psutil
import pytest

from jobs_support import files_with, settled
from support import ScriptedEngine, asked_text, termwise, tmx
from termwise import Client, InputError, Translator
from termwise.terms import stored


@pytest.fixture
def engine():
    return ScriptedEngine(lambda prompt: f"Nun {asked_text(prompt)}")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def test_rows_that_shared_pages_with_others_leave_no_copy(translator, home):
    for name in ("gone", "kept"):
        translator.save_profile(name, "en", "de")
    for number in range(150):
        for name in ("gone", "kept"):
            translator.change_terms(
                profile=name, add={f"{number * 37 % 150} {name}term": "x" * number + "y"}
            )
            translator.translate(f"A {name}word {'long ' * (number % 40)}{number}", profile=name)
    assert files_with(home, "goneterm") and files_with(home, "goneword")
    translator.delete_profile("gone")
    assert files_with(home, "gone") == [] and len(translator.edits(profile="kept")) == 150


def test_a_removed_file_goes_with_its_name_indexes_and_answers(api, engine, write, home):
    engine.answers = lambda _: "Das Zorbex nun."
    files = {
        "termbases": write("zorbex.csv", "valve,Zorbex\n"),
        "memories": write("m.tmx", tmx(("Shut the quilmo valve.", "Quilmo zu."))),
    }
    api.save_profile("a", "en", "de", **files)
    assert api.translate("Shut the valve.", profile="a").target == "Das Zorbex nun."
    api.save_profile("a", remove_files=["zorbex.csv", "m.tmx"])
    assert files_with(home, "orbex") == files_with(home, "uilmo") == []


def test_clearing_the_cache_spares_only_profiles_and_jobs(translator, listen, write, home):
    translator.save_profile("a", "en", "de", termbases=write("a.csv", "pump,Keptterm\n"))
    translator.translate("A keptword.", profile="a")
    needed = write("j.csv", "tank,Jobterm\n")
    job = settled(
        translator, translator.start_job(write("a.txt", "Hi."), "en", "de", termbases=needed)
    )
    lent = write("lent.csv", "valve,Goneterm\n")
    translator.translate("A goneword.", "en", "de", termbases=lent)
    with Client(listen()) as client:
        client.translate("A valve.", "en", "de", memories=write("m.tmx", tmx(("goneunit", "b"))))
        assert all(files_with(home, word) for word in ("Goneterm", "goneword", "goneunit"))
        assert termwise("cache", "clear").returncode == 0
        assert files_with(home, "gone") == files_with(home, "Gone") == []
        assert client.translate("A keptword.", profile="a").origin.kind == "cache"
    assert files_with(home, "Keptterm") and files_with(home, "Jobterm")
    assert translator.look_up_terms("valve", "en", "de", termbases=lent)[0].target == "Goneterm"
    translator.remove_job(job.id)
    assert files_with(home, "Jobterm") == []


def test_a_deletion_that_was_cut_short_is_finished(translator, write, home):
    translator.save_profile("a", "en", "de", termbases=write("a.csv", "pump,Zorbex\n"))
    translator.confirm("One", "Zorbex", profile="a")
    translator.service._runtime.store.delete_profile("a")
    assert files_with(home, "Zorbex")
    translator.close()
    Translator().close()
    assert files_with(home, "Zorbex") == []


def test_a_running_servers_default_file_outlives_the_profile(engine, write, home):
    terms = write("a.csv", "pump,Zorbex\n")
    with Translator(engine.selection()) as server:
        server.serve_by_default("en", "de", termbases=terms)
        termwise("profiles", "save", "a", "--from", "en", "--to", "de", "-t", terms)
        termwise("profiles", "remove", "a")
        termwise("cache", "clear")
        assert server.look_up_terms("pump")[0].target == "Zorbex"
    termwise("cache", "clear")
    assert files_with(home, "Zorbex") == []


def test_a_file_saved_while_it_is_read_is_not_kept_under_the_old_hash(
    translator, write, monkeypatch
):
    path, reader = write("a.csv", "pump,Pumpe\n"), stored.TermReader

    def saved_first(*arguments):
        write("a.csv", "pump,Falsch\n")
        return reader(*arguments)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="saved while"):
        patch.setattr(stored, "TermReader", saved_first)
        translator.look_up_terms("pump", "en", "de", termbases=path)
    write("a.csv", "pump,Pumpe\n")
    assert translator.look_up_terms("pump", "en", "de", termbases=path)[0].target == "Pumpe"


def test_open_files_do_not_grow_with_the_profiles(translator, write):
    def use(numbers):
        for number in numbers:
            terms = write("a.csv", f"pump,Pumpe{number}\n")
            translator.save_profile(f"p{number}", "en", "de", termbases=terms)
            translator.confirm("One", f"Eins{number}", profile=f"p{number}")
        process = psutil.Process()
        return process.num_handles() if os.name == "nt" else process.num_fds()

    assert use(range(20)) + 10 >= use(range(20, 50))
    assert translator.translate("One", profile="p0").target == "Eins0"
    assert translator.look_up_terms("pump", profile="p0")[0].target == "Pumpe0"
