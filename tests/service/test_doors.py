"""What the page can do, `Translator` and `Client` can do too."""

import queue

import pytest

from support import EXAMPLES, ScriptedEngine, tmx
from termwise import InputError, Status, TermPair
from termwise.api import wire
from termwise.service.service import Service
from termwise.service.setups import Setups


@pytest.fixture
def engine():
    return ScriptedEngine({"Close the valve.": "Ventil schließen.", "Open it.": "Öffnen."})


def test_a_requests_fields_are_its_methods_parameters():
    for name, call in wire.CALLS.items():
        if not call.client_streaming and call.input_type.name.endswith("Request"):
            fields = list(call.input_type.fields_by_name)
            assert list(getattr(Service, name).__annotations__)[: len(fields)] == fields


def test_terms_are_searched_changed_and_exported(api, write):
    api.save_profile("a", "en", "de", termbases=[write("t.csv", "valve,Ventil\nshaft,Welle\n")])
    api.change_terms(profile="a", add={"seal": "Dichtung"}, remove={"shaft": "Welle"})
    assert [(pair.target, file) for pair, file in api.search_terms("", profile="a")] == [
        ("Dichtung", ""),
        ("Ventil", "t.csv"),
    ]
    exported = write("again.tbx", api.export_terms(profile="a"))
    (found,) = api.search_terms("dicht", "en", "de", termbases=exported)
    assert found.pair == TermPair("seal", "Dichtung")
    (info,) = api.describe_files(profile="a")
    assert (info.role, info.name, info.pairs) == ("termbases", "t.csv", 2)


def test_mined_pairs_are_reviewed(api, write):
    rows = "en,de,status,score,definition\ngasket,Dichtring,hint,0.9,Der Dichtring leckt.\n"
    api.save_profile("a", "en", "de", termbases=[write("mined.csv", rows)])
    assert api.candidates(profile="a").pairs == [
        ("gasket", "Dichtring", "score 0.90", ("", "Der Dichtring leckt."))
    ]
    assert api.look_up_terms("a gasket", profile="a")[0].pairs[0].score == 0.9
    api.change_terms(profile="a", accept={"gasket": "Dichtring"})
    assert api.candidates(profile="a").pairs == []
    assert api.look_up_terms("a gasket", profile="a")[0].status is Status.ADMITTED


def test_a_memory_is_searched(api, write):
    memory = write(
        "m.tmx", tmx(("Open the lid.", "Deckel auf."), ("Open the big door.", "Tor auf."))
    )
    (match,) = api.search_memory("Open the lid!", "en", "de", memories=memory, limit=1)
    assert (round(match.score), match.unit.target) == (92, "Deckel auf.")


def test_a_stream_sees_a_change_from_its_next_segment_on(api):
    api.save_profile("a", "en", "de")
    texts = queue.SimpleQueue()
    results = api.translate_many(iter(texts.get, None), profile="a")

    def translated(text):
        texts.put(text)
        return next(results)

    assert translated("Open it.").target == "Öffnen."
    api.confirm("Open it.", "Aufmachen.", profile="a")
    assert translated("Open it.").target == "Aufmachen."
    api.change_terms(profile="a", add={"valve": "Ventil"})
    assert [term.target for term in translated("Close the valve.").terms] == ["Ventil"]
    texts.put(None)
    assert list(results) == []


def test_a_calls_options_are_resolved_once(api, monkeypatch):
    made, make = [], Setups.make
    monkeypatch.setattr(Setups, "make", lambda *given: made.append(given) or make(*given))
    texts = [f"Page {letter}" for letter in "abcdefgh"]
    assert len(list(api.translate_many(texts, "en", "de", termbases=EXAMPLES / "pumps.tbx"))) == 8
    assert len(made) == 1


def test_a_job_is_quoted_extracted_merged_and_learnt(api, write):
    api.save_profile("a", "en", "de")
    one, two = write("a.txt", "Open it. Close the valve."), write("b.md", "Open it.")
    counted = api.analyse([one, two, write("c.pdf", "")], profile="a")
    assert [(c.bands.new, c.bands.repetition, bool(c.error)) for c in counted] == [
        (5, 0, False),
        (0, 2, False),
        (0, 0, True),
    ]
    extracted = api.extract(one, profile="a")
    assert (extracted.target_language, extracted.segments) == ("de", 2)
    xliff = write("a.xlf", api.translate_document(write("x.xlf", extracted.data)).data)
    merged = api.merge(xliff, one)
    assert (merged.languages, merged.data.decode()) == (("en", "de"), "Öffnen. Ventil schließen.")
    with pytest.raises(InputError):
        api.merge(xliff, two)
    assert api.learn(xliff, profile="a").unconfirmed == 2
    assert api.learn(write("m.tmx", tmx(("Open it.", "Auf."))), profile="a").confirmed == 1
    assert api.analyse(two, profile="a")[0].bands.new == 0
