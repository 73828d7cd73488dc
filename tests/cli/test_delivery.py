"""Where `translate` writes, and what it says of the rest."""

import os
from pathlib import Path

import pytest

from support import ScriptedEngine, json_lines, posix_only, termwise
from termwise import InputError
from termwise.documents import output

EN_DE = ("--from", "en", "--to", "de")


@pytest.fixture
def engine():
    return ScriptedEngine(lambda prompt: "Öffnen." if "German" in prompt.question else "Ouvrez.")


@pytest.fixture
def translate(listen, tmp_path):
    address = listen()
    return lambda *arguments: termwise("translate", *arguments, "--server", address, cwd=tmp_path)


@pytest.fixture
def site(write, tmp_path):
    for folder in ("site/img", "site/.git"):
        (tmp_path / folder).mkdir(parents=True)
    write("site/index.html", '<p>Open it.</p><img src="img/a.png">')
    for name in ("img/a.png", ".htaccess", ".git/config", ".env", "flyer.pdf"):
        write(f"site/{name}", name)


def files_in(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


@pytest.mark.usefixtures("site")
def test_a_folder_is_delivered_with_its_other_files(translate, write, tmp_path):
    write("site/terms.csv", "valve,Ventil\n")
    done = translate("site", *EN_DE, "-t", "site/terms.csv")
    assert files_in(tmp_path / "site.de") == [".htaccess", "flyer.pdf", "img/a.png", "index.html"]
    assert (tmp_path / "site.de/img/a.png").read_text("utf-8") == "img/a.png"
    for name in ("img/a.png", "flyer.pdf"):
        assert f"{Path('site', name)}: not translated, but copied" in done.stderr
    for name in (".git", ".env", "terms.csv"):
        assert f"{Path('site', name)}: skipped, as it is" in done.stderr


@pytest.mark.usefixtures("site")
def test_an_image_that_was_localised_is_not_replaced_unasked(translate, write, tmp_path):
    (tmp_path / "site.de/img").mkdir(parents=True)
    image = write("site.de/img/a.png", "German")
    assert "a.png: exists; add --force" in translate("site", *EN_DE).stderr
    assert image.read_text("utf-8") == "German"


@posix_only
@pytest.mark.usefixtures("site")
def test_a_link_takes_no_file_from_outside_along(translate, write, tmp_path):
    (tmp_path / "site/key.pem").symlink_to(write("key.pem", "private"))
    (tmp_path / "site/loop").symlink_to(tmp_path / "site")
    assert "key.pem: skipped" in translate("site", *EN_DE).stderr
    assert len(files_in(tmp_path / "site.de")) == 4


@pytest.mark.usefixtures("site")
def test_each_language_gets_its_files(translate, write, tmp_path):
    write("a.txt", "Open it.")
    asked = (*EN_DE, "--to", "fr", "--to", "German")
    assert translate("a.txt", *asked, "--tmx", "job.tmx").returncode == 0
    for language, text in (("de", "Öffnen."), ("fr", "Ouvrez.")):
        assert (tmp_path / f"a.{language}.txt").read_text("utf-8") == text
        assert text in (tmp_path / f"job.{language}.tmx").read_text("utf-8")
    translate("site", *asked, "-o", "out")
    assert "Ouvrez." in (tmp_path / "out/fr/index.html").read_text("utf-8")
    assert files_in(tmp_path / "out/de") == files_in(tmp_path / "out/fr")
    assert translate("--text", "Open it.", *asked).stdout == "Öffnen.\nOuvrez.\n"
    lines = json_lines(translate("a.txt", *asked, "--json").stdout)
    assert [line["language"] for line in lines] == ["de", "fr"]
    assert "must be a folder" in translate("a.txt", *asked, "-o", "b.txt").stderr


@pytest.mark.parametrize("what", [("a.md",), ("--text", "Open it."), ("-",), ("a.md", "b.md")])
def test_a_name_of_another_format_is_refused_before_any_work(translate, engine, write, what):
    path = write("a.md", "Open it.")
    done = translate(*what, *EN_DE, "-o", "x.pdf")
    assert done.returncode == 2 and "x.pdf: " in done.stderr
    assert not engine.requests and not path.with_name("x.pdf").exists()


@pytest.mark.parametrize(
    ("source", "good", "bad"),
    [
        ("a.htm", "b.HTML", "b.md"),
        ("a.docx", "b.out", "b.docm"),
        ("a.pot", "b.po", "b.tmx"),
        ("a.sdlppx", "b.sdlrpx", "b.sdlppx"),
    ],
)
def test_which_suffixes_fit(tmp_path, source, good, bad):
    assert output.destination(tmp_path / source, "de", tmp_path / good).name == good
    with pytest.raises(InputError, match="cannot write it as"):
        output.destination(tmp_path / source, "de", tmp_path / bad)


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(translate, write, mode):
    write("a.txt", "Open it.")
    (old := write("a.de.txt", "old")).chmod(mode)
    translate("a.txt", *EN_DE, "--force")
    assert (old.read_text("utf-8"), old.stat().st_mode & 0o777) == ("Öffnen.", mode)


@posix_only
def test_the_longest_name_is_written_and_a_longer_one_refused(translate, write):
    path = write(f"{'阀' * 82}.txt", "Open it.")
    assert translate(path, *EN_DE).returncode == 0
    assert path.with_suffix(".de.txt").read_text("utf-8") == "Öffnen."
    done = translate(write(f"{'阀' * 83}.txt", "Open it."), *EN_DE)
    assert done.returncode == 2 and "name too long" in done.stderr


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks a file that is open")
def test_a_file_that_word_has_open_is_named_before_any_work(translate, engine, write):
    winapi = pytest.importorskip("_winapi")
    write("a.txt", "Open it.")
    old, only_reading = write("a.de.txt", "old"), 1
    held = winapi.CreateFile(
        str(old), winapi.GENERIC_WRITE, only_reading, 0, winapi.OPEN_EXISTING, 0, 0
    )
    done = translate("a.txt", *EN_DE, "--force")
    winapi.CloseHandle(held)
    assert done.returncode == 2 and "a.de.txt: it is open in another program" in done.stderr
    assert old.read_text("utf-8") == "old" and not engine.requests


def test_a_long_path_in_another_script(translate, write, tmp_path):
    (tmp_path / (folder := "/".join(["Документы клиента"] * 16))).mkdir(parents=True)
    write(f"{folder}/手冊.txt", "Open it.")
    assert "手冊.de.txt" in translate(f"{folder}/手冊.txt", *EN_DE).stderr
    assert (tmp_path / folder / "手冊.de.txt").read_text("utf-8") == "Öffnen."
