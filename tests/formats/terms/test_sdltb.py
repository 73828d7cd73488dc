import gzip

import pytest

from support import PUBLIC_DATA, json_lines, needs_public_data, termwise
from termwise import InputError
from termwise.formats.source import SourceFile
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair

EN_DE = Pair("en", "de")


def sample():
    return gzip.decompress((PUBLIC_DATA / "files/trados/sample.sdltb.gz").read_bytes())


@needs_public_data
def test_terms_come_with_their_statuses_and_nothing_is_written_beside_the_file(tmp_path):
    (folder := tmp_path / "customer").mkdir()
    (path := folder / "a.sdltb").write_bytes(sample())
    rows = json_lines(termwise("terms", path, "--from", "en", "--to", "de", "--json").stdout)
    assert len(rows) == 28
    assert {row["target"]: row["status"] for row in rows if row["source"] == "tab"} == {
        "Reiter": "admitted",
        "Registerkarte": "forbidden",
    }
    assert list(folder.iterdir()) == [path] and path.read_bytes() == sample()


@needs_public_data
@pytest.mark.parametrize(
    ("change", "pair", "cause"),
    [
        (lambda data: data[: 700 * 4096], EN_DE, "damaged"),
        (lambda data: data[:4096] + data[4096:][::-1], EN_DE, "damaged or encrypted"),
        (lambda data: data.replace("</tG>".encode("utf-16-le"), bytes(10)), EN_DE, "entry 1 is"),
        (bytes, Pair("en", "fi"), "no terms from en to fi; it has de, en-US, es"),
    ],
)
def test_a_damaged_or_unfitting_termbase_says_why(change, pair, cause, caplog):
    with pytest.raises(InputError, match=cause):
        Termbase.read(SourceFile.of(change(sample()), "a.sdltb"), pair)
    assert not caplog.records


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "not a MultiTerm termbase"), (b"\0\1\0\0Standard Jet DB\0" + bytes(9000), "damaged")],
    ids=range(2),
)
def test_what_is_no_termbase_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        Termbase.read(SourceFile.of(data, "a.sdltb"), EN_DE)
