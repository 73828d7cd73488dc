"""Mining from monolingual text."""

import pytest
from lxml import etree

from support import TEST_MODEL, ScriptedEngine, json_lines, termwise, tmx

DE_EN = ("--from", "de", "--to", "en")
CORPUS = (
    "<p>Thrombocytopenia is rare. Severe thrombocytopenia was seen.</p><p>Use a syringe today.</p>"
)


@pytest.fixture
def engine():
    return ScriptedEngine()


@pytest.fixture
def mine(write, tmp_path):
    def mine(*arguments, text="Die Thrombozytopenie und die Fertigspritze. Das Haus."):
        corpus = write("one.html", CORPUS), write("two.md", "Check the *heartbeat* and the liver.")
        asked = ("--document", write("source.txt", text), "--corpus", *corpus, *DE_EN)
        done = termwise("mine", *asked, *arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return json_lines(termwise("terms", arguments[1], *DE_EN, "--json", cwd=tmp_path).stdout)

    return mine


@pytest.mark.parametrize("name", ["out.tbx", "out.csv", "out.xlsx"])
def test_each_rare_word_gets_five_hints_of_which_only_a_good_one_is_offered(
    mine, translator, tmp_path, name
):
    pairs = mine("-o", name, "--encoder", "none")
    assert [pair["source"] for pair in pairs] == ["Thrombozytopenie"] * 5 + ["Fertigspritze"] * 5
    assert {pair["status"] for pair in pairs} == {"hint"}
    assert pairs[0]["target"] == "thrombocytopenia" and "was seen" in pairs[0]["definition"]
    asked = ("Thrombozytopenie, Fertigspritze", "de", "en")
    (offered,) = translator.look_up_terms(*asked, termbases=tmp_path / name)
    assert [pair.target for pair in offered.pairs] == ["thrombocytopenia"]


def test_covered_words_are_left_out(mine, write):
    memory = write("m.tmx", tmx(("a pen", "eine Fertigspritze")))
    terms = write("t.csv", "Thrombozytopenie,low platelets\n")
    text = "Thrombozytopenie, Fertigspritze, Leberzelle"
    pairs = mine("-o", "out.tbx", "--encoder", "none", "-t", terms, "-m", memory, text=text)
    assert {pair["source"] for pair in pairs} == {"Leberzelle"}


def test_aligned_vectors_find_what_spelling_cannot(mine, write):
    vectors = (
        write("de.vec", "1 2\nfertigspritze 1 0\n"),
        write("en.vec", "syringe 1 0.1\nliver 0 1\n"),
    )
    assert (
        mine("-o", "out.tbx", "--vectors", *vectors, text="Fertigspritze")[0]["target"] == "syringe"
    )


@pytest.mark.torch
def test_so_does_the_encoder(mine):
    pairs = mine("-o", "out.tbx", text="Herzschlages")
    assert pairs[0]["target"] == "heartbeat"


@pytest.mark.model
def test_synthetic_pairs_have_the_word_and_are_examples_only(mine, translator, engine, tmp_path):
    mine("-o", "out.tbx", "--encoder", "none", "--tmx", "back.tmx", "--model", TEST_MODEL)
    (unit,) = etree.parse(tmp_path / "back.tmx").iter("tu")
    source, target = (seg.text for seg in unit.iter("seg"))
    assert "Thrombozytopenie" in source and target == "Severe thrombocytopenia was seen."
    assert (
        translator.translate(source, "de", "en", memories=tmp_path / "back.tmx").origin.kind
        == "model"
    )
    assert target in engine.requests[0].prompt.plain_text()
