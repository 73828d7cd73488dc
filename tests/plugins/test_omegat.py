"""The plugin in the real OmegaT, under Xvfb, against `termwise serve`."""

import hashlib
import os
import shutil
import subprocess
import zipfile
from contextlib import contextmanager

import pytest
from lxml import etree

from support import EXAMPLES, ROOT, ScriptedEngine, eventually, free_port, termwise, tmx
from termwise import Client
from termwise.api import certificate
from termwise.cli.plugin import omegat_folder

DEBIANS = ["/usr/bin/java", "-jar", "/usr/share/omegat/OmegaT.jar"]
PROJECT = """<?xml version="1.0" encoding="UTF-8"?>
<omegat><project version="1.0">
<source_dir>__DEFAULT__</source_dir><target_dir>__DEFAULT__</target_dir><tm_dir>__DEFAULT__</tm_dir>
<glossary_dir>__DEFAULT__</glossary_dir><glossary_file>__DEFAULT__</glossary_file>
<dictionary_dir>__DEFAULT__</dictionary_dir><source_lang>{}</source_lang><target_lang>{}</target_lang>
<sentence_seg>true</sentence_seg></project></omegat>
"""
PREFERENCES = """<?xml version="1.0" encoding="UTF-8" ?>
<omegat>
<preference version="1.0">
<termwise_address>{}</termwise_address>
<termwise_token>{}</termwise_token>
<termwise_certificate>{}</termwise_certificate>
<automatically_check_version>false</automatically_check_version>
<screen_x>0</screen_x><screen_y>0</screen_y>
<screen_width>1000</screen_width><screen_height>560</screen_height>
</preference>
</omegat>
"""


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("win32", "Roaming/OmegaT"), ("darwin", "Library/Preferences/OmegaT"), ("linux", ".omegat")],
)
def test_the_folder_of_each_platform(monkeypatch, tmp_path, platform, folder):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("APPDATA", str(tmp_path / "Roaming"))
    assert omegat_folder(platform) == tmp_path / folder


class Window:
    def __init__(self, display, project):
        self._env, self._project = os.environ | {"DISPLAY": display}, project

    def run(self, *command):
        return subprocess.run(
            command, env=self._env, capture_output=True, text=True, check=False
        ).stdout

    def find(self, title):
        return self.run("xdotool", "search", "--onlyvisible", "--name", title).split()

    def focus_editor(self):
        assert eventually(lambda: self.find("(Project|Source) Files"), 120)
        self.run(
            "xdotool", "sleep", "2", "windowunmap", "--sync", self.find("(Project|Source) Files")[0]
        )
        self.run("xdotool", "windowfocus", "--sync", self.find("^OmegaT.*::")[0])
        self.run("xdotool", "mousemove", "200", "300", "click", "1")

    def press(self, *keys):
        self.run("xdotool", "key", "--delay", "300", *keys)

    def saved(self):
        self.press("ctrl+s")
        path = self._project / "omegat" / "project_save.tmx"
        units = etree.parse(path).iter("tu") if path.exists() else ()
        return dict([seg.text for seg in unit.iter("seg")] for unit in units)

    def insert_suggestion(self, source):
        """Until one has come, the shortcut inserts nothing."""
        assert eventually(lambda: self.press("ctrl+m") or source in self.saved(), 90)
        return self.saved()[source]

    def shows_notice(self):
        pixels = self.run(
            "import", "-window", "root", "-depth", "8", "-format", "%c", "histogram:info:-"
        )
        return "#FFF3CD" in pixels


@pytest.fixture(params=["3.6", "5.8 on Java 8"])
def program(request):
    if request.param.startswith("3.6"):
        return DEBIANS
    return [os.environ["JAVA_8"], "-cp", f"{os.environ['OMEGAT_JARS']}/*", "org.omegat.Main"]


@contextmanager
def omegat(program, folder, address, page, token="", trusted=""):
    project, settings = folder / "pumps", folder / "settings"
    for name in ("source", "target", "glossary", "tm/mt", "omegat", "dictionary"):
        (project / name).mkdir(parents=True, exist_ok=True)
    (project / "omegat.project").write_text(PROJECT.format("ES", "EN-US"))
    (project / "source" / "manual.html").write_text(
        f'<html><meta charset="utf-8"><body>{page}</body></html>'
    )
    shutil.copy(EXAMPLES / "pumps.tbx", project / "glossary")
    assert termwise("plugin", "install", "omegat", "--config-dir", settings).returncode == 0
    (settings / "omegat.prefs").write_text(PREFERENCES.format(address, token, trusted))
    screen = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1000x560x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        display = f":{xvfb.stdout.readline().strip()}"
        command = [*program, f"--config-dir={settings}", project]
        with subprocess.Popen(command, env=os.environ | {"DISPLAY": display}) as process:
            try:
                (window := Window(display, project)).focus_editor()
                yield window
            finally:
                process.kill()
                xvfb.kill()


@pytest.mark.omegat
def test_a_translators_session(program, real_server, tmp_path):
    (tmp_path / "pumps/tm/mt").mkdir(parents=True)
    (tmp_path / "pumps/tm/mt/old.tmx").write_text(
        tmx(("El perro come.", "Wrong."), source="es").replace('"de"', '"en"')
    )
    page = "<p>El <b>rodete</b> es nuevo.</p><p>La casa es grande.</p><p>El perro come.</p>"
    with Client(real_server.address) as client:
        earlier = client.profiles()
    with (
        omegat(program, tmp_path, real_server.address, page) as window,
        Client(real_server.address) as client,
    ):
        target = window.insert_suggestion("El <b0>rodete</b0> es nuevo.")
        assert "<b0>" in target and "</b0>" in target and "impeller" in target
        (profile,) = (p for p in client.profiles() if p not in earlier)
        assert profile.name.startswith("pumps (OmegaT")
        assert [file.name for file in profile.files.drafts] == ["old.tmx"]
        assert eventually(lambda: b"impeller" in client.export_memory(profile=profile.name))
        assert not window.shows_notice()

        (tmp_path / "pumps/glossary/glossary.txt").write_text("casa\thome\n")
        window.press("ctrl+n")
        assert "home" in window.insert_suggestion("La casa es grande.")
        prefetched = client.translate("El perro come.", profile=profile.name)
        assert prefetched.origin.kind == "cache"

        (tmp_path / "pumps/tm/mt/old.tmx").unlink()
        (tmp_path / "pumps/glossary/bad.tbx").write_text("<martif><")
        window.press("ctrl+n")
        assert window.insert_suggestion("El perro come.") and eventually(window.shows_notice)
        assert client.profile(profile.name).files.drafts == ()


@pytest.fixture
def engine():
    return ScriptedEngine({"La casa.": "The house."})


@pytest.mark.omegat
def test_over_tls_with_a_token(program, serve, tmp_path):
    token = termwise("access", "setup", "localhost").stdout.strip()
    public, private = certificate.paths(tmp_path / "home")
    address = serve(certificate=public, key=private).grpc.address
    with omegat(program, tmp_path, address, "<p>La casa.</p>", token, public) as window:
        assert window.insert_suggestion("La casa.") == "The house."


def test_the_shipped_jar_is_built_from_these_sources(tmp_path):
    """If this fails, run plugins/omegat/build."""
    folder = ROOT / "plugins/omegat"
    sources = [folder / "pom.xml", folder / "proguard.conf"]
    sources += sorted(folder.glob("src/**/*.java"), key=str)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    termwise("plugin", "install", "omegat", "--config-dir", tmp_path)
    manifest = zipfile.Path(tmp_path / "plugins/termwise-omegat.jar", "META-INF/MANIFEST.MF")
    assert f"Termwise-Sources: {digest[:32]}" in manifest.read_text("utf-8")


@pytest.mark.omegat
def test_a_server_that_is_down_is_told_and_nothing_is_inserted(tmp_path):
    with omegat(DEBIANS, tmp_path, f"127.0.0.1:{free_port()}", "<p>La casa.</p>") as window:
        assert eventually(window.shows_notice)
        window.press("ctrl+m")
        assert window.saved() == {}


@pytest.mark.omegat
def test_an_extract_is_translated_in_omegat_and_merged(write, tmp_path):
    for name in ("source", "target", "glossary", "tm", "omegat", "dictionary", "settings"):
        (tmp_path / name).mkdir()
    write("omegat.project", PROJECT.format("EN", "DE"))
    write("a.html", "<p>Close the <b>valve</b> now. Wait.</p>")
    unit = ("Close the &lt;g0>valve&lt;/g0> now.", "Das &lt;g0>Ventil&lt;/g0> schließen.")
    write("omegat/project_save.tmx", tmx(unit))
    termwise("extract", "a.html", "--from", "en", "--to", "de", "-o", "source/a.xlf", cwd=tmp_path)
    command = [*DEBIANS, tmp_path, f"--config-dir={tmp_path / 'settings'}"]
    subprocess.run([*command, "--mode=console-translate", "--quiet"], check=True)
    termwise("merge", "target/a.xlf", "--original", "a.html", cwd=tmp_path)
    assert (tmp_path / "a.de.html").read_text(
        "utf-8"
    ) == "<p>Das <b>Ventil</b> schließen. Wait.</p>"
