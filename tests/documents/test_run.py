"""Documents through the service and the command line."""

import os
import subprocess
import sys

import pytest
from lxml import etree

from support import (
    EXAMPLES,
    TEST_MODEL,
    ScriptedEngine,
    asked_text,
    eventually,
    json_lines,
    termwise,
    tmx,
)
from termwise import EngineError, InputError

PUMPS = EXAMPLES / "pumps.tbx"
EN_DE = ("--from", "en", "--to", "de")


def xliff(*units, target="de"):
    body = "".join(
        f'<trans-unit id="u{n}"><source>{source}</source><target>{new}</target></trans-unit>'
        for n, (source, new) in enumerate(units)
    )
    languages = f'source-language="en" target-language="{target}"'
    return f'<xliff version="1.2"><file {languages}><body>{body}</body></file></xliff>'


@pytest.fixture
def engine():
    return ScriptedEngine(
        {"Close the valve.": "Ventil schließen.", "Open it.": "Öffnen.", "Bad.": "…"}
    )


@pytest.fixture
def translate(listen, tmp_path):
    address = listen()
    return lambda *arguments: termwise("translate", *arguments, "--server", address, cwd=tmp_path)


def test_a_repeated_segment_is_translated_once_and_a_failed_one_keeps_its_source(
    api, engine, write
):
    seen = []
    path = write("a.md", "Open it. Bad.\n\n# Open it.\n")
    done = api.translate_document(
        path, "en", "de", no_cache=True, no_repair=True, on_progress=seen.append
    )
    assert done.data.decode() == "Öffnen. Bad.\n\n# Öffnen.\n" and len(engine.requests) == 2
    assert [[f.id for f in row.translation.findings] for row in done.rows] == [
        [],
        ["no-translation"],
        [],
    ]
    assert (seen[0].done, seen[-1][:2], done.languages) == (0, (2, 2), ("en", "de"))


def test_an_engines_fault_costs_one_segment_unless_it_costs_all(api, engine, write):
    def answer(prompt):
        if asked_text(prompt) == "Bad.":
            raise EngineError("it broke")
        return "Öffnen."

    engine.answers = answer
    done = api.translate_document(write("a.xlf", xliff(("Bad.", ""), ("Open it.", ""))))
    root = etree.fromstring(done.data)
    assert [target.text for target in root.iter("target")] == [None, "Öffnen."]
    assert root.findtext(".//note") == "no-translation: it broke"
    with pytest.raises(EngineError, match="it broke"):
        api.translate_document(write("b.txt", "Bad."), "en", "de")


def test_a_file_is_never_left_in_two_target_languages(api, write):
    path = write("a.xlf", xliff(("Open it.", "Ouvrez."), target="fr"))
    with pytest.raises(InputError, match="translations into fr, not de"):
        api.translate_document(path, "en", "de")
    assert "Öffnen." in api.translate_document(path, "en", "de", retranslate=True).data.decode()


@pytest.mark.parametrize(
    ("existing", "word"), [([], "Hahn"), ([("A valve.", "Ein Ventil.")], "Ventil")]
)
def test_a_term_keeps_one_of_its_translations(translator, engine, write, existing, word):
    def answer(prompt):
        text = asked_text(prompt)
        free = '"Ventil", "Hahn"' in prompt.question
        hinted = "Hahn" if 'means "Hahn"' in prompt.question else "Ventil"
        return f"{('Ventil' if '1' in text else 'Hahn') if free else hinted} {text[-1]}"

    engine.answers = answer
    path = write("a.xlf", xliff(*((f"Valve {n}", "") for n in "123"), *existing))
    done = translator.translate_document(path, termbases=write("t.csv", "valve,Ventil|Hahn\n"))
    assert [row.translation.target for row in done.rows] == [f"{word} {n}" for n in "123"]
    assert not done.flawed


def test_a_folder_with_a_report_and_a_tmx(translate, write, tmp_path):
    (tmp_path / "job" / "sub").mkdir(parents=True)
    write("job/sub/a.html", "<p>Close the valve.</p><p>&lt;script&gt;Bad.</p>")
    write("job/old.doc", "")
    write("job/logo.png", "")
    done = translate("job", *EN_DE, "-t", PUMPS, "--report", "r.html", "--tmx", "job.tmx")
    assert done.returncode == 2 and "old.doc: .doc files are not supported" in done.stderr
    assert (
        (tmp_path / "job.de/sub/a.html").read_text("utf-8").startswith("<p>Ventil schließen.</p>")
    )
    report = etree.HTML((tmp_path / "r.html").read_bytes())
    assert [mark.text for mark in report.iter("mark")] == ["valve", "Ventil"]
    assert not report.xpath("//script|//link|//img")
    assert {unit.get("creationid") for unit in etree.parse(tmp_path / "job.tmx").iter("tu")} == {
        "MT!"
    }
    assert "--force" in translate("job", *EN_DE).stderr


@pytest.mark.model
def test_after_kill_9_the_same_command_goes_on(write, tmp_path):
    write("a.txt", "La casa es grande.")
    write("b.txt", "\n".join(f"El perro {n} come pan." for n in range(60)))
    asked = ["translate", "a.txt", "b.txt", "--from", "es", "--to", "en", "--model", TEST_MODEL]
    asked += ["-o", "out", "--json"]
    command = [sys.executable, "-m", "termwise", *asked]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        assert eventually((tmp_path / "out/a.en.txt").exists, 120)
        process.kill()
    assert os.listdir(tmp_path / "out") == ["a.en.txt"]  # noqa: PTH208
    done = termwise(*asked, cwd=tmp_path)
    assert done.returncode == 0 and json_lines(done.stdout)[0]["origin"]["kind"] == "cache"
    assert len((tmp_path / "out/b.en.txt").read_text("utf-8").splitlines()) == 60
    assert termwise(*asked, cwd=tmp_path).returncode == 2


def test_check_needs_no_model(write, tmp_path):
    def check(*arguments):
        env = os.environ | {"TERMWISE_MODEL": "absent.gguf"}
        return termwise("check", *arguments, "-t", PUMPS, env=env, cwd=tmp_path)

    bold = '<g id="1">{}</g>'.format
    good = (f"The {bold('valve')}.", f'Das <mrk mtype="x-comment">{bold("Ventil")}</mrk>.')
    write("good.xlf", xliff(good))
    write("bad.xlf", xliff(good, (f"Two {bold('valves')}, 5 bar.", "Zwei Hähne, 6 bar.")))
    assert (check("good.xlf").returncode, check("good.xlf").stdout) == (0, "")
    done = check("bad.xlf", "--report", "r.html")
    assert done.returncode == 1 and done.stdout.startswith("bad.xlf segment u1: term-missing")
    assert {line.split(": ")[1] for line in done.stdout.splitlines()} == {
        "term-missing",
        "tags",
        "numbers",
    }
    assert (tmp_path / "r.html").read_text("utf-8").index("Hähne") < (
        tmp_path / "r.html"
    ).read_text("utf-8").index("Das ")
    write("m.tmx", tmx(("A valve.", "Ein Hahn.")))
    assert json_lines(check("m.tmx", "--json").stdout)[0]["findings"][0]["id"] == "term-missing"
    assert check(write("a.txt", "a"), *EN_DE).returncode == 2
