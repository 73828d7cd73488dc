"""Reviewing a job, in process and over gRPC."""

import threading

import pytest

from jobs_support import settled, targets
from support import ScriptedEngine, tmx
from termwise import ConflictError, InputError

PAGE = "<p>Close the <b>valve</b>. Wait 5 minutes.</p><p>Close the <i>valve</i>.</p>"
PAGE += "<p>Wait 7 minutes.</p>"
XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en" target-language="de" original="a" datatype="plaintext"><body>
<trans-unit id="1"><source>Wait <g id="7">5</g> minutes.</source>
<target state="translated"><g id="7">6</g> Minuten warten.</target></trans-unit>
<trans-unit id="2" translate="no"><source>Acme</source><target>Acme</target></trans-unit>
<trans-unit id="3" maxwidth="8" size-unit="char"><source>Open it.</source></trans-unit>
<trans-unit id="4"><source>Open it.</source>
<target state="translated">Aufmachen.</target></trans-unit>
</body></file></xliff>"""


@pytest.fixture
def engine():
    return ScriptedEngine(
        {
            "Close the <g1>valve</g1>.": "Die <g1>Klappe</g1> schließen.",
            "Wait 5 minutes.": "Warte 5 Minuten.",
            "Wait 7 minutes.": "Warte 8 Minuten.",
            "Open it.": "Öffnen.",
        }
    )


@pytest.fixture
def start(api, write):
    api.save_profile("a", "en", "de", ignore=["register"])
    return lambda name="a.html", text=PAGE, **more: settled(
        api, api.start_job(write(name, text), profile="a", **more)
    )


def edit(api, job, number, target, confirm=False):
    step = api.edit_segment(job.id, api.segments(job.id)[number - 1], target, confirm=confirm)
    settled(api, job)
    return step


def findings(api, job, number):
    return sorted({finding.id for finding in api.segments(job.id)[number - 1].translation.findings})


def test_an_edit_is_checked_and_downloaded_but_not_learnt(api, start):
    job = start()
    assert (job.flawed, findings(api, job, 4)) == (1, ["numbers"])
    edit(api, job, 4, "7 Minuten <warten> & ruhen.")
    assert "numbers" not in findings(api, job, 4)
    assert b"<p>7 Minuten &lt;warten&gt; &amp; ruhen.</p>" in api.job_file(job.id)
    assert b"ruhen" not in api.export_memory(profile="a")


def test_a_confirmation_fills_repetitions_and_improves_untouched_drafts(api, start):
    job = start()
    assert edit(api, job, 1, "Das <g1>Ventil</g1> schließen.", confirm=True).changed == 2
    edit(api, job, 2, "5 Minuten warten.", confirm=True)
    assert [(s.state, s.translation.origin.kind) for s in api.segments(job.id)[2:]] == [
        ("draft", "repetition"),
        ("draft", "adapted"),
    ]
    assert api.job_file(job.id).decode() == (
        "<p>Das <b>Ventil</b> schließen. 5 Minuten warten.</p>"
        "<p>Das <i>Ventil</i> schließen.</p><p>7 Minuten warten.</p>"
    )
    assert api.job(job.id).confirmed == 2


def test_nothing_overwrites_what_was_typed(api, engine, write):
    api.save_profile("a", "en", "de")
    engine.gate = threading.Event()
    job = api.start_job(write("a.html", PAGE), profile="a")
    first, second, third, fourth = api.segments(job.id)
    api.edit_segment(job.id, third, "Meins <g1>hier</g1>.")
    api.edit_segment(job.id, fourth, "Meine 7.")
    engine.gate.set()
    settled(api, job)
    # These two have had their drafts since they were read, which is no conflict.
    api.edit_segment(job.id, first, "Das <g1>Ventil</g1> schließen.", confirm=True)
    api.edit_segment(job.id, second, "5 Minuten warten.", confirm=True)
    settled(api, job)
    assert targets(api, job)[2:] == ["Meins <g1>hier</g1>.", "Meine 7."]


def test_a_second_window_is_told(api, start):
    job = start()
    seen = api.segments(job.id)[1]
    api.edit_segment(job.id, seen, "Erste 5.", confirm=True)
    with pytest.raises(ConflictError, match="segment 2"):
        api.edit_segment(job.id, seen, "Zweite 5.")
    api.edit_segment(job.id, seen, "Erste 5.")
    changed = api.segments(job.id, since=api.segments(job.id)[1].version - 1)[0]
    assert (changed.number, changed.state, changed.target) == (2, "confirmed", "Erste 5.")


@pytest.mark.parametrize("broken", ["Ventil zu.", "<g1>Ventil zu.", "</g1>Ventil<g1> zu."])
def test_broken_tags_are_reported_not_confirmed_and_never_damage_the_file(api, start, broken):
    job = start()
    with pytest.raises(InputError, match="each tag"):
        edit(api, job, 1, broken, confirm=True)
    edit(api, job, 1, broken)
    page = api.job_file(job.id).decode()
    assert "tags" in findings(api, job, 1) and "Ventil" in page and "g1" not in page
    assert 0 < page.index("<b>") < page.index("</b>")


@pytest.mark.parametrize(
    ("text", "cause"), [("a\x0bb", "U.000B"), ("a\n\nb", "line break"), (" ", "empty")]
)
def test_what_a_file_cannot_hold_is_refused(api, start, text, cause):
    job = start()
    with pytest.raises(InputError, match=cause):
        edit(api, job, 2, text, confirm=True)
    assert targets(api, job)[1] == "Warte 5 Minuten."


def test_a_dismissed_finding_stays_dismissed_until_it_is_another(api, start):
    job = start()
    last = api.segments(job.id)[3]
    for finding in last.translation.findings:
        api.dismiss_finding(job.id, last, finding)
    edit(api, job, 4, "8 Minuten warten.")
    assert api.job(job.id).flawed == 0 and b"0 with findings" in api.job_file(job.id, "report")
    edit(api, job, 4, "9 Minuten warten.")
    assert findings(api, job, 4) == ["numbers"]


def test_replacing_spares_tags_and_is_one_step(api, start):
    job = start()
    before = targets(api, job)
    assert api.replace_text(job.id, "g1", "x").changed == 0
    assert api.replace_text(job.id, "klappe", "x", match_case=True).changed == 0
    step = api.replace_text(job.id, "klappe", r"\1 Tür")
    assert (step.changed, targets(api, job)[2]) == (2, r"Die <g1>\1 Tür</g1> schließen.")
    api.undo_step(job.id, step)
    assert targets(api, job) == before
    assert api.replace_text(job.id, "Warte", "Ruhe", numbers=[4]).changed == 1


def test_undo_takes_a_confirmation_out_of_the_memory_and_the_drafts(api, start):
    job = start()
    before = targets(api, job)
    one = edit(api, job, 1, "Das <g1>Ventil</g1> schließen.", confirm=True)
    two = edit(api, job, 2, "5 Minuten ruhen.", confirm=True)
    api.undo_step(job.id, two)
    undone = api.undo_step(job.id, one)
    settled(api, job)
    assert targets(api, job) == before and b"<tu " not in api.export_memory(profile="a")
    api.undo_step(job.id, undone)
    assert "Ventil" in targets(api, job)[2] and b"Ventil" in api.export_memory(profile="a")
    edit(api, job, 2, "Neu 5.")
    with pytest.raises(ConflictError, match="nothing was undone"):
        api.undo_step(job.id, two)


def test_a_new_term_is_checked_for_and_reaches_untouched_drafts(api, engine, start):
    job = start()
    edit(api, job, 1, "Die <g1>Klappe</g1> zumachen.")
    api.change_terms(profile="a", add={"valve": "Ventil"})
    engine.answers["Close the <g1>valve</g1>."] = "Das <g1>Ventil</g1> schließen."
    api.recheck_job(job.id)
    settled(api, job)
    assert findings(api, job, 1) == ["term-missing"]
    assert targets(api, job)[:3:2] == [
        "Die <g1>Klappe</g1> zumachen.",
        "Das <g1>Ventil</g1> schließen.",
    ]


def test_a_bilingual_files_own_targets_are_checked_and_kept_until_edited(api, start):
    job = start("a.xlf", XLIFF)
    first, locked, *_ = segments = api.segments(job.id)
    assert [s.state for s in segments] == ["kept", "locked", "draft", "kept"]
    assert (first.target, findings(api, job, 1)) == ("<g1>6</g1> Minuten warten.", ["numbers"])
    with pytest.raises(InputError, match="locked"):
        api.edit_segment(job.id, locked, "Other")
    edit(api, job, 3, "Bitte öffnen.", confirm=True)
    assert findings(api, job, 3) == ["too-long"]
    edit(api, job, 1, "<g1>5</g1> Minuten warten.", confirm=True)
    file = api.job_file(job.id).decode()
    assert '<g id="7">5</g> Minuten warten.' in file
    assert '<target state="translated">Aufmachen.</target>' in file
    assert (
        targets(api, start("a.xlf", XLIFF.replace("Open it", "Go"), retranslate=True))[3] == ".oG"
    )


def test_a_reviewed_document_comes_back_as_all_matches(api, engine, start):
    job = start()
    # The same sentence twice, in two ways.
    mine = ["Das <g1>Ventil</g1> zu.", "5 Minuten.", "Den <g1>Hahn</g1> zu.", "7 Minuten ruhen."]
    for number, target in enumerate(mine, start=1):
        edit(api, job, number, target, confirm=True)
    engine.requests.clear()
    again = start(no_cache=True)
    assert {(s.translation.origin.kind, s.match) for s in api.segments(again.id)} == {
        ("memory", 100)
    }
    assert api.job_file(again.id) == api.job_file(job.id) and targets(api, again) == mine
    assert engine.requests == []


def test_a_paragraph_stays_split_as_it_was_whatever_the_memory_learns(api, start):
    job = start("a.txt", "Open it. Wait 5 minutes.")
    api.confirm("Open it. Wait 5 minutes.", "Ganz anders, 5.", profile="a")
    assert api.job_file(job.id).decode() == "Öffnen. Warte 5 Minuten."
    whole = start("a.txt", "Open it. Wait 5 minutes.")
    assert api.job_file(whole.id).decode() == "Ganz anders, 5."


def test_a_draft_has_its_match_rate_and_the_concordance_finds_either_side(api, start, write):
    units = ("Wait 5 long minutes.", "5 Minuten am GEHÄUSE warten."), ("Use a [cap]*.", "Kappe.")
    api.save_profile("a", memories=write("m.tmx", tmx(*units)))
    assert [segment.match for segment in api.segments(start().id)] == [0, 75, 0, 70]
    for text, found in (("am gehäuse", 0), ("LONG min", 0), ("[cap]*", 1)):
        assert [unit[:2] for unit in api.concordance(text, profile="a")] == [units[found]]
    assert api.concordance("wait minutes", profile="a") == []
    assert api.describe_files(profile="a")[0].languages == ("de", "en")


PLURALS = """msgid ""
msgstr "Language: de\\nPlural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "%d old file"
msgid_plural "%d old files"
msgstr[0] ""
msgstr[1] ""
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xlf", XLIFF),
        ("a.po", PLURALS),
        ("a.json", '{"a": "Hello {name}", "b": "{n, plural, one {# cat} other {# cats}} here"}'),
        ("a.md", "# Title\n\nSome *bold* words. And `code` here.\n"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:04,000\nOpen <i>the</i> door.\n"),
    ],
)
def test_in_any_format_what_was_confirmed_is_delivered_and_comes_back(
    translator, engine, write, name, text
):
    translator.save_profile("a", "en", "de")
    file = write(name, text)
    job = settled(translator, translator.start_job(file, profile="a", retranslate=True))
    for segment in translator.segments(job.id):
        if segment.state != "locked":
            edit(translator, job, segment.number, f"Zz {segment.translation.source}", confirm=True)
    delivered = translator.job_file(job.id)
    assert delivered.count(b"Zz ") == translator.job(job.id).confirmed > 0
    if name in ("a.xlf", "a.po"):
        translator.save_profile("b", "en", "de")
        learned = translator.learn(write(f"done.{name}", delivered), profile="b")
        assert learned.confirmed == delivered.count(b"Zz ") and b"-match" not in delivered
    engine.requests.clear()
    again = settled(translator, translator.start_job(file, profile="a", retranslate=True))
    assert targets(translator, again) == targets(translator, job) and engine.requests == []
