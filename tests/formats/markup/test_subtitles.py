import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents_support import read, translated
from termwise import InputError
from termwise.formats import registry
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair

both = pytest.mark.parametrize("name", ["a.srt", "a.vtt"])


def file(name, cues, pause=0):
    times = (f"{n + 1}\n00:{n:02}:00.000 --> 00:{n:02}:{59 - pause}.900" for n in range(len(cues)))
    body = "".join(f"{head}\n{cue}\n\n" for head, cue in zip(times, cues, strict=True))
    return "WEBVTT\n\n" * (name == "a.vtt") + body


def shown(name, cues, answers):
    written = translated(name, file(name, cues), answers).data.decode()
    return re.findall(r"-->.*\n((?:.+\n)*.+)", written)


def sources(name, cues, pause=0):
    return [row.translation.source for row in translated(name, file(name, cues, pause)).rows]


@both
def test_a_sentence_is_translated_whole_and_cut_at_its_clauses(name):
    cues = ["Good. When the tank is full,", "you have to close", "the valve. Then rest."]
    answers = {
        "Good.": "Gut.",
        "When the tank is full, you have to close the valve.": "Ist der Tank voll, müssen Sie das "
        "Ventil schließen.",
        "Then rest.": "Dann Pause.",
    }
    assert shown(name, cues, answers) == [
        "Gut. Ist der Tank voll,", "müssen Sie das Ventil", "schließen. Dann Pause."
    ]  # fmt: skip


@both
@pytest.mark.parametrize(
    ("cues", "wanted"),
    [
        (["We flew over to", "Lisbon last week."], ["We flew over to Lisbon last week."]),
        (["Please ask Dr.", "Reed."], ["Please ask Dr. Reed."]),
        (["Ask Dr.\nReed."], ["Ask Dr. Reed."]),
        (["I thought...", "...you knew."], ["I thought you knew."]),
        (["<i>It was</i>", "<i>late.</i>"], ["It was late."]),
        (["ポンプを止めて", "弁を閉めます。"], ["ポンプを止めて弁を閉めます。"]),
        (["Safe Pump Care", "Pumps wear."], ["Safe Pump Care", "Pumps wear."]),
        (["Part one of two", "The end of the day."], ["Part one of two", "The end of the day."]),
        (["I was about to", "- no way."], ["I was about to", "- no way."]),
        (["[door shuts]", "and so on."], ["[door shuts]", "and so on."]),
        (["so we go", "so we go\nand stop"], ["so we go", "so we go and stop"]),
    ],
)
def test_what_is_one_sentence(name, cues, wanted):
    assert sources(name, cues) == wanted


def test_a_long_pause_or_another_voice_ends_a_sentence():
    assert sources("a.srt", ["Well,", "maybe."], pause=9) == ["Well,", "maybe."]
    assert sources("a.vtt", ["<v Ann>Well,", "<v Bo>maybe."]) == ["Well,", "maybe."]
    assert sources("a.vtt", ["<v Ann>Well,", "<v Ann>maybe."]) == ["Well, maybe."]


def test_captions_without_punctuation_are_taken_in_stretches():
    found = sources("a.vtt", [f"and then we saw number {n}" for n in range(40)])
    assert 5 < len(found) < 10 and max(map(len, found)) < 200


@both
def test_each_cue_keeps_its_formatting_and_closes_its_tags(name):
    cues = ["{\\an8}<i>Use the <b>red</b>...</i>", "...lever right now."]
    answers = {"Use the <g1>red</g1> lever right now.": "Nimm <g1>den roten Hebel</g1> sofort."}
    assert shown(name, cues, answers) == [
        "{\\an8}<i>Nimm <b>den roten</b>...</i>", "...<b>Hebel</b> sofort."
    ]  # fmt: skip


@both
def test_no_cue_is_left_empty_and_japanese_is_cut_between_words(name):
    assert shown(name, ["Thank you", "very much."], lambda _: "Danke.") == ["Danke.", "Danke."]
    cues = ["Stop the pump and", "close the valve."]
    assert shown(name, cues, lambda _: "ポンプを止めて安全弁を閉める。") == [
        "ポンプを止めて", "安全弁を閉める。"
    ]  # fmt: skip


def test_webvtt_keeps_all_but_its_cues_text():
    written = (
        "WEBVTT Pumps\nLanguage: en\n\nREGION\nid:low\n\nSTYLE\n::cue { color: red }\n\n"
        "NOTE Not shown\n\nintro\n00:01.000 --> 00:04.000 region:low\n"
        "<v.loud Ann Lee>Oil &amp; <00:02.000>hot <00:03.000>gas.\n \nNOTE Nor this\n"
    )
    wanted = written.replace("Oil", "Öl").replace("hot", "&lt;5").replace("gas", "Gas")
    done = translated("a.vtt", written, {"Oil & hot gas.": "Öl & <5 Gas."}).data.decode()
    assert done == wanted.replace(": en", ": de")
    file = SourceFile.of(written.encode(), "a.vtt")
    assert registry.read(file, lambda source, _: Pair(source, "de")).languages.source == "en"


@pytest.mark.parametrize(
    ("name", "written", "cause"),
    [
        ("a.vtt", "00:01.000 --> 00:02.000\nHi", "the first line is not WEBVTT"),
        ("a.vtt", "WEBVTT\n\n00:01.000 -> 00:02.000\nHi", "line 3: the times are not"),
        ("a.srt", "1\n0:01,0 --> 0:02,0\nHi\n\n2\n0:03,0 —> 0:04,0\nHo", "line 6: the times"),
    ],
)
def test_damaged_subtitles_say_why(name, written, cause):
    with pytest.raises(InputError, match=cause):
        read(name, written)


words = st.lists(st.sampled_from(["a", "bb,", "Cc.", "<i>d</i>", "e\ne", "...", "- f"]), min_size=1)


@both
@given(st.lists(words.map(" ".join), min_size=1, max_size=6), st.text("x -->\n\r&", max_size=12))
def test_any_translation_keeps_the_cues(name, cues, added):
    written = file(name, cues)
    assert translated(name, written, str).data.decode() == written
    done = translated(name, written, lambda source: f"{source}{added}z").data.decode()
    assert re.findall(".*-->.*", done) == re.findall(".*-->.*", written)
    assert done.count("\n\n") == written.count("\n\n") and "\r" not in done
    assert all(cue.count("<i>") == cue.count("</i>") for cue in done.split("-->"))
