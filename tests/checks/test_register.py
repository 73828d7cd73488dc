import pytest

from termwise.checks.register import strays, usual_register
from termwise.text.languages import Formality, Pair

FORMAL, INFORMAL = Formality


@pytest.mark.parametrize(
    ("language", "source", "formal", "informal"),
    [
        ("de", "Check your oil.", "Prüfen Sie Ihr Öl.", "Prüfe dein Öl."),
        ("es", "Close the lid.", "Cierre la tapa.", "Cierra la tapa."),
        ("es", "Never touch the belt.", "Nunca toque la correa.", "Nunca toques la correa."),
        ("es", "Do not open it.", "No lo abra.", "No lo abras."),
        ("es", "Please clean the lid.", "Por favor, limpie la tapa.", "Por favor, limpia la tapa."),
        ("es", "Can you wait?", "¿Puede usted esperar?", "¿Puedes esperar?"),
        ("fr", "Check your oil.", "Vérifiez votre huile.", "Vérifie tes pneus."),
        ("ru", "Your oil is old.", "Ваше масло старое.", "Твоё масло старое."),
        ("nl", "Your oil is old.", "Uw olie is oud.", "Jouw olie is oud."),
        ("zh", "Your oil is old.", "您的机油旧了。", "你的机油旧了。"),
    ],
)
def test_each_form_strays_only_from_the_other(language, source, formal, informal):
    pair = Pair("en", language)
    found = [
        bool(strays(source, target, pair, wanted))
        for wanted in Formality
        for target in (formal, informal)
    ]
    assert found == [False, True, True, False]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("de", "They are old.", "Sie sind alt."),
        ("es", "The valve closes the pipe.", "Cierra el tubo la válvula."),
        ("es", "There is oil, so clean the floor.", "Existe aceite, hay que limpiar el suelo."),
        ("fr", "The appointment is late.", "Le rendez-vous est tardif."),
    ],
)
def test_a_sentence_that_addresses_nobody_fits_both(language, source, target):
    assert not any(strays(source, target, Pair("en", language), one) for one in Formality)


def test_the_usual_register_is_that_of_most_segments_that_show_one():
    pair, neutral = Pair("en", "de"), [("It is old.", "Es ist alt.")] * 5
    shown = [
        ("You wait.", "Du wartest."),
        ("You go.", "Du gehst."),
        ("Go on.", "Gehen Sie weiter."),
    ]
    assert usual_register(neutral + shown, pair) is INFORMAL
    assert usual_register(neutral, pair) is None
