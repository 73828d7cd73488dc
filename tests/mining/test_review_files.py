import pytest

from termwise.formats.source import SourceFile
from termwise.mining.induction import MinedPair
from termwise.mining.review_files import WRITERS
from termwise.terms.stored import compiled
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair

GUESS = TermPair("eje", "shaft", Status.HINT, "", "Oil the shaft.", 0.83)


def guesses(path):
    return compiled(SourceFile.at(path), Pair("es", "en"), path.with_name("compiled")).guesses()


@pytest.mark.parametrize("ending", WRITERS)
def test_only_a_guess_keeps_its_score(tmp_path, ending):
    pairs = [
        MinedPair("eje", "shaft", 0.83, 12, 0.5, ("", "Oil the shaft."), is_guess=True),
        MinedPair("bomba", "pump", 0.95, 30, 0.9, ("La bomba.", "The pump.")),
    ]
    path = tmp_path / f"mined{ending}"
    path.write_bytes(WRITERS[ending](pairs, Pair("es", "en")))
    assert guesses(path) == [GUESS]


def test_a_score_in_the_definition_is_still_read(tmp_path):
    path = tmp_path / "mined.csv"
    definition = "score 0.83, 1,200 times in the corpus: Oil the shaft."
    path.write_text(f'es,en,status,definition\neje,shaft,hint,"{definition}"\n')
    assert guesses(path) == [GUESS]
