"""An answer follows its source in the small things."""

import pytest

from termwise.text.languages import Pair
from termwise.translation.tidying import tidy


@pytest.mark.parametrize(
    ("source", "answer", "language", "expected"),
    [
        ("SAFETY <g1>NOTES</g1>", "Notas de <g1>uso</g1>", "es", "NOTAS DE <g1>USO</g1>"),
        ("INFORMATION", "Bilgi", "tr", "BİLGİ"),
        ("%s was deleted.", "se eliminó %s.", "es", "Se eliminó %s."),
        ("<x1/> was deleted.", "Se eliminó <x1/>.", "es", "Se eliminó <x1/>."),
        ("%d files", "archivos: %d", "es", "archivos: %d"),
        ("Deleted %s", "%s gelöscht", "de", "%s gelöscht"),
        ("Type <your name> here.", "Hier <Ihr Name> tippen.", "de", "Hier <Ihr Name> tippen."),
        ("Type <a name> here.", "<b>Hier</b> <Name> tippen.", "de", "Hier <Name> tippen."),
        ("Type it here.", "<p>Hier tippen.", "de", "Hier tippen."),
        ("HVAC", "Climatización", "es", "Climatización"),
        ("DELETE %s NOW", "Borrar %s ahora", "es", "Borrar %s ahora"),
        ("See the note<x1/>.", "Vea la nota.<x1/>.", "es", "Vea la nota<x1/>."),
        ("Nuts etc.<x1/>.", "Tuercas etc.<x1/>.", "es", "Tuercas etc.<x1/>."),
    ],
)
def test_capitals_and_full_stops(source, answer, language, expected):
    assert tidy(answer, source, Pair("en", language)) == expected
