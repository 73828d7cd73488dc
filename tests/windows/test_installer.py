"""The installer and the installed program, in the Wine that `.ci/wine` has set up."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from documents_support import docx, read
from support import TEST_MODEL, eventually

pytestmark = pytest.mark.wine
PAGE = "http://localhost:8500"


def wine(*command, **more):
    done = subprocess.run(
        ["wine", *command], input=b"", capture_output=True, check=False, timeout=400, **more
    )
    return done.returncode, (done.stdout + done.stderr).decode()


class Account:
    def __init__(self):
        users = Path(os.environ["WINEPREFIX"], "drive_c/users")
        (self.local,) = users.glob("*/AppData/Local")
        self.opened = users.parent / "opened.txt"
        self.folder = self.local / "Programs/Termwise"
        self.menu = self.local.parent / "Roaming/Microsoft/Windows/Start Menu/Programs"

    def install(self):
        status, _ = wine(os.environ["TERMWISE_INSTALLER"], "/S")
        gaps = Path(__file__).with_name("wine_gaps.py")
        shutil.copy(gaps, self.folder / "program/Lib/site-packages/sitecustomize.py")
        return status

    def termwise(self, *arguments, cwd=None):
        return wine(
            "cmd", "/c", windows(self.folder / "program/bin/termwise.cmd"), *arguments, cwd=cwd
        )

    @contextmanager
    def started(self):
        """From the Start menu, until its window is closed."""
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(["wine", "start", windows(self.menu / "Termwise.lnk")], check=True, **quiet)
        try:
            assert eventually(lambda: get("/health"), 120)
            yield
        finally:
            wine("taskkill", "/im", "conhost.exe")
        assert eventually(lambda: not any(map(is_python, psutil.process_iter(["name"]))), 60)


def is_python(process):
    return process.info["name"] == "python.exe" and process.status() != psutil.STATUS_ZOMBIE


def windows(path):
    return wine("winepath", "--windows", path)[1].strip()


def get(path):
    try:
        return httpx.get(PAGE + path, trust_env=False).raise_for_status()
    except httpx.HTTPError:
        return None


@pytest.fixture
def account(monkeypatch):
    monkeypatch.delenv("TERMWISE_HOME")
    monkeypatch.setenv("TERMWISE_MODEL", TEST_MODEL)
    monkeypatch.setenv("BROWSER", "cmd /c echo %s >>C:/opened.txt")
    return Account()


def test_from_upgrade_to_uninstalling(account, write, tmp_path):
    write("términos.csv", "casa,home\n")
    save = "profiles", "save", "Müller", "--from", "es", "--to", "en", "-t", "términos.csv"
    assert account.termwise(*save, cwd=tmp_path)[0] == 0
    assert account.install() == 0
    assert not (account.folder / "program/Lib/site-packages/pytest").exists()

    write("泵 1.docx", docx("<w:p><w:r><w:t>La casa es grande.</w:t></w:r></w:p>"))
    status, said = account.termwise("translate", "泵 1.docx", "-p", "Müller", cwd=tmp_path)
    assert status == 0 and "泵 1.en.docx" in said
    (slot,) = read("a.docx", (tmp_path / "泵 1.en.docx").read_bytes()).slots
    assert "home" in slot.source.text

    with account.started():
        assert get("/main.js").headers["content-type"].startswith("text/javascript")
        status, said = account.termwise("serve", "--open")
        assert status == 0 and "running already" in said
        assert eventually(lambda: account.opened.read_text().split() == [PAGE, PAGE])
        assert account.install() != 0

    wine(account.folder / "uninstall.exe", "/S")
    assert eventually(lambda: not account.folder.exists(), 60)
    assert not list(account.menu.glob("Termwise*"))
    assert b"casa" in b"".join(p.read_bytes() for p in account.local.glob("termwise/files/*"))
