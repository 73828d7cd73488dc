"""Words by match band."""

import os

import pytest

from support import json_lines, termwise, tmx
from termwise.documents.analysis import count_words
from termwise.documents.totals import BAND_NAMES

EN_DE = ("--from", "en", "--to", "de")
NONE = dict.fromkeys(BAND_NAMES, 0)
LONG = "Close the valve before you open the pump."


@pytest.fixture
def analyse(tmp_path):
    return lambda *arguments: termwise("analyse", *arguments, cwd=tmp_path)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Don't re-open it – wait 2.5 hours!", 6),
        ("one—two « trois » https://example.org/a", 4),
        ("阀门已关闭。", 5),
        ("USBケーブルを、2本", 8),
        ("밸브를 닫으십시오.", 2),
        ("वाल्व बंद करें।", 3),
        ("ปิดวาล์ว", 6),
    ],
)
def test_what_a_word_is(text, count):
    assert count_words(text) == count


@pytest.mark.parametrize(
    ("text", "band"),
    [
        (LONG, "100"),
        ("Close the valve before you open the pumps.", "95-99"),
        ("Close the <b>valve</b> before you open the pump.", "95-99"),
        ("Wait 45 minutes.", "95-99"),
        ("Close the valve before you open the tank.", "85-94"),
        ("Close the hatch before you open the tank.", "75-84"),
        ("Clean the hatch after they fill the tank.", "new"),
        ("A machine wrote this.", "new"),
    ],
)
def test_each_band(analyse, write, text, band):
    draft = ("A machine wrote this.", "Maschine.", ' creationid="MT!">')
    write("m.tmx", tmx((LONG, "Ventil zu."), ("Wait 10 minutes.", "10 Minuten warten."), draft))
    write("a.html", f"<p>{text}</p>")
    words = len(text.split())
    assert json_lines(analyse("a.html", *EN_DE, "-m", "m.tmx", "--json").stdout) == [
        {"file": "a.html", "segments": 1, "words": words, "bands": NONE | {band: words}}
    ]


def test_a_context_match_has_its_neighbours_and_a_repeated_match_stays_one(analyse, write):
    write("m.tmx", tmx(("Open it.", "Öffnen.", '><prop type="prev">Stop.</prop>')))
    write("a.txt", "Stop. Open it. Wait. Open it.")
    (line,) = json_lines(analyse("a.txt", *EN_DE, "-m", "m.tmx", "--json").stdout)
    assert line["bands"] == NONE | {"context": 2, "100": 2, "new": 2}


def test_repetitions_count_across_files_and_a_bad_file_stops_no_other(analyse, write, tmp_path):
    (tmp_path / "job").mkdir()
    write("job/a.txt", "Open the lid. Open the lid. 42")
    write("job/b.docx", "damaged")
    write("job/c.md", "Open the lid.\n\nStop.")
    write("job/logo.png", "")
    done = analyse("job", *EN_DE)
    assert done.returncode == 2 and f"job{os.sep}b.docx: " in done.stderr
    assert f"job{os.sep}logo.png: not counted" in done.stderr
    assert [line.split() for line in done.stdout.replace(os.sep, "/").splitlines()] == [
        ["file", "segments", "words", *BAND_NAMES],
        ["job/a.txt", *"260300003"],
        ["job/c.md", *"240300001"],
        ["total", "4", "10", *"0600004"],
    ]


def test_locked_words_are_left_out_and_translated_ones_are_told(analyse, write):
    units = (
        '<trans-unit id="1" translate="no"><source>One two three</source></trans-unit>'
        '<trans-unit id="2"><source>Go on</source><target>Weiter</target></trans-unit>'
    )
    write("a.xlf", f'<xliff version="1.2"><file><body>{units}</body></file></xliff>')
    done = analyse("a.xlf", *EN_DE, "--json")
    assert json_lines(done.stdout)[0]["words"] == 2
    assert "2 of the words are translated" in done.stderr and "3 locked words" in done.stderr
