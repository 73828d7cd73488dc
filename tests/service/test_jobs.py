"""Stored jobs: they outlive the process, and nothing of them outlives their removal."""

import random
import threading
from contextlib import suppress

import pytest

from jobs_support import echo_server, files_with, settled, targets
from support import ScriptedEngine, asked_text, eventually
from termwise import Client, EngineError, InputError, NotFoundError, Translator
from termwise.base.errors import OverloadError
from termwise.store import jobs

GERMAN = {"Close it.": "Schließen.", "Open it.": "Oeffnen.", "Zanzibar is secret.": "Geheimnis."}


@pytest.fixture
def engine():
    return ScriptedEngine(dict(GERMAN))


def test_a_job_runs_in_the_background_and_counts_each_repetition(api, engine, write):
    engine.gate = threading.Event()
    job = api.start_job(write("a.txt", "Open it.\n\nOpen it. Close it.\n"), "en", "de")
    assert (job.name, job.state, job.done, job.total) == ("a.txt", "running", 0, 3)
    assert api.job_file(job.id) == b"Open it.\n\nOpen it. Close it.\n"
    engine.gate.set()
    job = settled(api, job)
    assert (job.state, job.output, job.done, job.segments) == ("done", "a.de.txt", 3, 3)
    assert api.job_file(job.id).decode() == "Oeffnen.\n\nOeffnen. Schließen.\n"
    assert len(engine.requests) == 2
    assert "<seg>Oeffnen.</seg>" in api.job_file(job.id, "tmx").decode()
    with pytest.raises(InputError, match="unknown part"):
        api.job_file(job.id, "pdf")
    api.remove_job(job.id)
    assert api.jobs() == []


def test_a_file_that_cannot_be_read_makes_no_job(api, write):
    with pytest.raises(InputError, match="not supported"):
        api.start_job(write("a.pdf", ""), "en", "de")
    assert api.jobs() == []


class Stuck(ScriptedEngine):
    async def stream(self, request):
        self.gate = threading.Event() if "Close" in asked_text(request.prompt) else self.gate
        async for chunk in super().stream(request):
            yield chunk


def test_it_goes_on_where_it_stopped_with_the_files_that_it_named(engine, write):
    terms = write("t.csv", "en,de\nclose,schließen\n")
    with Translator(Stuck(GERMAN).selection()) as first:
        file = write("a.txt", "Open it. Close it.")
        job = first.start_job(file, "en", "de", termbases=terms, no_cache=True)
        assert eventually(lambda: first.job(job.id).done == 1)
    file.unlink()
    terms.unlink()
    with Translator(engine.selection()) as second:
        second.save_profile("other", "en", "fr")
        second.serve_by_default("", "", profile="other")
        assert settled(second, job).profile == ""
        assert second.job_file(job.id).decode() == "Oeffnen. Schließen."
        last = second.segments(job.id)[1]
        assert [term.target for term in last.translation.terms] == ["schließen"]
        second.edit_segment(job.id, last, "Zumachen.", confirm=True)
        assert b"Zumachen" not in second.export_memory("en", "de", profile="other")
    assert [asked_text(request.prompt) for request in engine.requests] == ["Close it."]


def test_a_stopped_job_waits_until_it_is_resumed(api, engine, write):
    engine.gate = threading.Event()
    job = api.start_job(write("a.txt", "Open it. Close it."), "en", "de")
    api.stop_job(job.id)
    engine.gate.set()
    engine.answers["Close it."] = ""
    assert (settled(api, job).state, targets(api, job)) == ("cancelled", ["", ""])
    api.resume_job(job.id)
    assert (settled(api, job).flawed, targets(api, job)) == (1, ["Oeffnen.", ""])


def test_a_job_whose_engine_failed_says_so_and_can_go_on(translator, engine, write):
    def fail(_):
        raise EngineError("out of memory")

    engine.answers = fail
    job = translator.start_job(write("a.txt", "Open it."), "en", "de")
    assert (settled(translator, job).state, translator.job(job.id).error) == (
        "failed",
        "out of memory",
    )
    engine.answers = GERMAN
    settled(translator, translator.resume_job(job.id))
    assert targets(translator, job) == ["Oeffnen."]


def test_a_term_with_synonyms_keeps_one_translation(translator, engine, write):
    def answer(prompt):
        is_free = "Absperrung" in prompt.question and "Shut" in asked_text(prompt)
        return f"Die {'Absperrung' if is_free else 'Klappe'} bewegen."

    engine.answers = answer
    terms = write("t.csv", "en,de,status\nvalve,Klappe,preferred\nvalve,Absperrung,admitted\n")
    file = write("a.txt", "Move the valve. Shut the valve.")
    job = settled(translator, translator.start_job(file, "en", "de", termbases=terms))
    assert any("Absperrung" in request.prompt.question for request in engine.requests)
    assert targets(translator, job) == ["Die Klappe bewegen."] * 2


@pytest.mark.parametrize("removed", ["job", "profile"])
def test_no_text_outlives_the_removal(translator, write, tmp_path, removed):
    translator.save_profile("a", "en", "de")
    job = translator.start_job(write("Timbuktu.txt", "Zanzibar is secret."), profile="a")
    settled(translator, job)
    translator.edit_segment(job.id, translator.segments(job.id)[0], "Vertraulich.")
    words = ("Zanzibar", "Timbuktu", "Geheimnis", "Vertraulich")
    assert all(files_with(tmp_path / "home", word) for word in words)
    translator.remove_job(job.id) if removed == "job" else translator.delete_profile("a")
    assert [files_with(tmp_path / "home", word) for word in words] == [[]] * 4


def test_a_profile_made_again_by_another_process_has_no_old_jobs(translator, engine, write):
    translator.save_profile("a", "en", "de")
    job = settled(translator, translator.start_job(write("a.txt", "Open it."), profile="a"))
    (segment,) = translator.segments(job.id)
    with Translator(engine.selection()) as other:
        other.delete_profile("a")
        other.save_profile("a", "en", "de")
    assert translator.jobs() == []
    with pytest.raises(NotFoundError):
        translator.edit_segment(job.id, segment, "Auf.", confirm=True)


def test_a_full_profile_takes_no_place_of_another(translator, write, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_IN_A_PROFILE", 1)
    file = write("a.txt", "Open it.")
    for name in "ab":
        translator.save_profile(name, "en", "de")
    translator.start_job(file, profile="a")
    with pytest.raises(OverloadError, match="remove some"):
        translator.start_job(file, profile="a")
    assert translator.start_job(file, profile="b").profile == "b"


def test_a_damaged_job_hides_no_other_and_can_be_removed(translator, write, tmp_path):
    file = write("a.txt", "Open it.")
    bad, good = (settled(translator, translator.start_job(file, "en", "de")) for _ in range(2))
    (tmp_path / "home/documents" / bad.id / "job.sqlite3").write_bytes(b"noise" * 100)
    assert [job.state for job in translator.jobs()] == ["done", "failed"]
    translator.remove_job(bad.id)
    assert translator.jobs() == [good]


def test_a_kill_loses_nothing_that_was_acknowledged(tmp_path, write):
    words = [f"{a}{b}{c}" for a in "bdfgklmn" for b in "aeiou" for c in "bdfgklmnprst"]
    file, acknowledged = write("a.txt", "\n\n".join(f"Open the {w}." for w in words)), {}
    chance, job = random.Random(1), None
    for _ in range(2):
        with echo_server(tmp_path / "home") as server, Client(server.address) as client:
            client.save_profile("a", "en", "de")
            job = job or client.start_job(file, profile="a")
            untouched = [segment for segment in client.segments(job.id) if not segment.is_users]
            with suppress(EngineError):
                for count, segment in enumerate(chance.sample(untouched, len(untouched))):
                    client.edit_segment(job.id, segment, f"Mein {segment.number}.", confirm=True)
                    acknowledged[segment.number] = f"Mein {segment.number}."
                    if count == 3:
                        threading.Timer(chance.random() / 10, server.process.kill).start()
    with Translator(ScriptedEngine().selection()) as translator:
        translator.stop_job(job.id)
        stored, memory = targets(translator, job), translator.export_memory(profile="a").decode()
    assert len(acknowledged) >= 8
    assert all(stored[n - 1] == text and text in memory for n, text in acknowledged.items())
