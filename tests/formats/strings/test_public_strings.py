"""Real apps' strings, read again by the parsers that the apps use."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from lxml import etree

from documents_support import marked, translated
from support import PUBLIC_DATA, needs_public_data

pytestmark = needs_public_data
FOLDERS = ("json", "arb", "yaml", "android", "apple", "properties", "resx")
FILES = sorted(path for name in FOLDERS for path in (PUBLIC_DATA / "files" / name).glob("*"))
SOURCES = {"rails-ru": "ru", "wireguard-ru-strings": "ru", "zulip_pl": "pl"}
ICU = Path("/usr/share/java/icu4j.jar")
JAVA = """
import java.io.*; import java.nio.file.*; import java.util.*;
class Read { public static void main(String[] names) throws IOException {
  var all = new PropertyResourceBundle(new FileInputStream(names[0]));
  for (var key : new TreeSet<>(all.keySet())) {
    var message = new com.ibm.icu.text.MessagePattern(all.getString(key));
    var arguments = new TreeSet<String>();
    for (int n = 0; n < message.countParts(); n++)
      if (message.getPartType(n).name().matches("ARG_N(AME|UMBER)"))
        arguments.add(message.getSubstring(message.getPart(n)));
    System.out.println(key + " " + arguments);
}}}
"""


def through(path, translate, target):
    source = SOURCES.get(path.stem, "en")
    return translated(path.name, path.read_bytes(), translate, source=source, target=target)


def flat(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for step, own in items for key, leaf in flat(own, (*path, step)).items()}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_an_echo_gives_the_same_bytes(path):
    done = through(path, str, SOURCES.get(path.stem, "en"))
    assert done.rows and not done.flawed
    if path.name != "zulip_pl.arb":  # some of its plurals lack a form, and get it
        assert done.data == path.read_bytes()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_translation_is_read_by_the_usual_parser(path):
    before, after = path.read_bytes(), through(path, marked, "pl").data
    if path.suffix in (".json", ".arb", ".yml"):
        load = (
            (lambda data: [*yaml.safe_load(data).values()]) if path.suffix == ".yml" else json.loads
        )
        old, new = flat(load(before)), flat(load(after))
        plain = [key for key in old if "plural," not in str(old[key]) and key[-1] != "one"]
        changed = [key for key in plain if new[key] != old[key]]
        assert len(changed) > len(old) / 5
        for key in changed:
            assert re.sub("[ǂ ]", "", new[key]) == old[key].replace(" ", "")
    elif path.suffix in (".xml", ".resx"):
        old, new = (etree.fromstring(data).xpath("//@name") for data in (before, after))
        assert old == new and "ǂ".encode() in after
    elif path.suffix == ".strings":
        assert after != before == after.replace("ǂ".encode(), b"")


@pytest.mark.skipif(not (shutil.which("javac") and ICU.exists()), reason="needs Java and ICU4J")
@pytest.mark.parametrize("name", ["arb/zulip_en.arb", "properties/omegat-aligner.properties"])
def test_java_and_icu_find_the_same_keys_and_arguments(tmp_path, name):
    def read(data):
        if name.endswith(".arb"):
            texts = {key: text for key, text in json.loads(data).items() if key[0] != "@"}
            data = "\n".join(f"{key}={json.dumps(text)}" for key, text in texts.items()).encode()
        (tmp_path / "a.properties").write_bytes(data)
        command = ["java", "-cp", ICU, "Read.java", "a.properties"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout

    (tmp_path / "Read.java").write_text(JAVA)
    path = PUBLIC_DATA / "files" / name
    assert read(through(path, marked, "ar").data) == read(path.read_bytes()) != b""
