import pytest

from termwise.text.languages import Pair
from termwise.text.segment import Span
from termwise.translation.compounds import compound_parts
from termwise.translation.neighbours import keeps_neighbours, transplanted

DRAFT = "Reinigen Sie den alten Hahn täglich mit Wasser."


@pytest.mark.parametrize(
    ("new", "is_kept"),
    [
        ("Reinigen Sie den alten Ventil täglich mit Wasser.", True),
        ("Reinigen Sie das alte Ventil täglich mit Wasser.", True),
        ("Reinigen Sie das Ventil täglich mit Wasser.", False),
        ("Reinigen Sie das alte Ventil wöchentlich mit Wasser.", False),
        ("Reinigen Sie das alte Ventil täglich gründlich mit Wasser.", False),
        ("Reinigen Sie das alte Ventil täglich mit Wasser", False),
    ],
)
def test_only_the_term_and_what_agrees_with_it_may_change(new, is_kept):
    assert keeps_neighbours(DRAFT, new, "valve", "Ventil", Pair("en", "de")) == is_kept


def test_of_a_new_translation_only_the_terms_place_is_taken():
    new = "Putzen Sie das alte Ventil täglich mit Seife."
    at = new.index("Ventil")
    assert (
        transplanted(DRAFT, new, Span(at, at + 6))
        == "Reinigen Sie das alte Ventil täglich mit Wasser."
    )


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Sicherheitshinweis", "Sicherheit hinweis"),
        ("Stadtkontonummer", "Stadt konto nummer"),
        ("Prüfbericht", "Prüf bericht"),
        ("Ausschalten", ""),
        ("Verbindung", ""),
    ],
)
def test_a_compound_is_cut_only_between_real_words(word, parts):
    assert " ".join(part.of(word) for part in compound_parts(word, "de")) == parts
