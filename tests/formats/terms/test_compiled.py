import gc
import os
import shutil

import pytest

from termwise.formats.source import SourceFile
from termwise.terms import stored
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair

FILE = SourceFile.of(b"en,de\nshaft,Welle (f)\nnut,TBD\n", "t.csv")
EN_DE = Pair("en", "de")


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the package's files, to be changed."""
    for part in ("formats", "terms", "text"):
        shutil.copytree(stored._PACKAGE / part, tmp_path / "package" / part)
    monkeypatch.setattr(stored, "_PACKAGE", tmp_path / "package")
    monkeypatch.setattr(stored, "_version", stored._version.__wrapped__)
    return tmp_path / "package"


def test_the_reading_is_stored(tmp_path):
    compiled = stored.compiled(FILE, EN_DE, tmp_path / "terms")
    assert compiled.reading == Termbase.read(FILE, EN_DE).reading
    assert any("TBD" in sentence for sentence in compiled.reading)


@pytest.mark.parametrize(
    "changed", ["formats/terms/vocabulary.toml", "terms/matcher.py", "text/rules/xx.toml"]
)
def test_changed_code_or_data_compiles_anew_and_the_old_folder_goes(tmp_path, package, changed):
    def folders():
        stored.compiled(FILE, EN_DE, tmp_path / "imports" / "terms")
        return {path for path in (tmp_path / "imports").iterdir() if path.is_dir()}

    (old,) = folders()
    (package / changed).parent.mkdir(exist_ok=True)
    (package / changed).write_text("changed")
    (new,) = folders() - {old}
    assert old.exists()  # another version may be about to open it
    other = new.with_name("terms_fr.csv-1")
    other.mkdir()
    gc.collect()  # closing a database touches its folder
    for folder in (old, other):
        os.utime(folder, (0, 0))
    assert folders() == {new, other}
