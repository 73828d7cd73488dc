import pytest

from termwise.terms.dictionary import Dictionary, find_hints, frequent_in
from termwise.terms.glossary import find_terms
from termwise.terms.senses import likeliest_sense_first
from termwise.terms.termbase import Termbase
from termwise.text import tagged
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair


def termbase(*pairs, language="en"):
    return Termbase.of([TermPair(*pair) for pair in pairs], Pair(language, "xx"))


@pytest.mark.parametrize(
    ("language", "terms", "text", "expected"),
    [
        ("en", "approx.|psi|C++", "approx. 2.2 (270 psi), in C++.", "approx.|psi|C++"),
        ("en", "cat|IT", "it is to concatenate", ""),
        ("en", "IT|API", "Ask IT for the APIs.", "IT|APIs"),
        ("zh", "阀门", "请关闭阀门。", "阀门"),
        ("ja", "バルブ|USB", "USBでﾊﾞﾙﾌﾞを閉じる", "USB|ﾊﾞﾙﾌﾞ"),
        ("ko", "밸브", "밸브를 닫으십시오", "밸브"),
        ("en", "valve|battery|mouse", "Valves, batteries, mice", "Valves|batteries|mice"),
        ("en", "custom|organ|booking|goods", "customers book a good organization", ""),
        ("en", "string", "Set format_string.", ""),
        ("de", "Ventil", "die Sicherheitsventile", "ventile"),
        ("de", "Ventil", "der Ventildeckel", "Ventil"),
        ("de", "Ventil|Tor|Teil", "Ventilator, Motor, Vorteil", ""),
        ("de", "ausgelaufen", "Ausgelaufene Verträge", "Ausgelaufene"),
        ("de", "anlegen", "Legen Sie ein Konto an.", "Legen"),
        ("de", "offene Position", "alle offenen Positionen", "offenen Positionen"),
        ("ru", "клапан", "с клапанами", "клапанами"),
        ("ru", "красная кнопка", "нажмите красную кнопку", "красную кнопку"),
        ("es", "cuenta|guardar", "Guarda las cuentas", "Guarda|cuentas"),
        ("es", "utilizar", "debe utilizarse", "utilizarse"),
        ("es", "programación", "el programa", ""),
        ("fr", "évaluation", "l’e\u0301valuation", "e\u0301valuation"),
        ("tr", "işlem", "İşlemler", "İşlemler"),
        ("en", "safety valve", "safety <b>valve</b>", "safety valve"),
        ("en", "valve", "pump<br/>valve", "valve"),
        ("ja", "軸|ログ", "軸受のプログラム", ""),
        ("ko", "물", "건물의 물을", "물"),
        ("fr", "ciel", "un arc-en-ciel", ""),
        ("en", "filter", "Clean fil_ter", "fil_ter"),
        ("en", "front wheel|rear wheel", "front and rear wheels", "front|rear wheels"),
        ("en", "turn off|pump", "Turn the pump off.", "Turn|pump"),
        ("en", "turn off", "Turn the lever off centre.", ""),
        ("en", "real time", "a real-time\u00a0view", "real-time"),
        ("en", "valve|safety valve", "the safety valve", "safety valve"),
    ],
)
def test_matching(language, terms, text, expected):
    own = termbase(*((term, "x") for term in terms.split("|")), language=language)
    assert "|".join(term.text for term in find_terms(tagged.parse(text).flat, [own])) == expected


def test_preferred_comes_first_and_forbidden_is_never_offered():
    own = termbase(
        ("valve", "Klappe", Status.FORBIDDEN),
        ("valve", "Hahn"),
        ("valve", "Ventil", Status.PREFERRED),
    )
    (term,) = find_terms("the valve", [own])
    assert (term.allowed, term.forbidden) == (["Ventil", "Hahn"], ["Klappe"])


def test_the_first_termbase_wins():
    (term,) = find_terms("a valve", [termbase(("valve", "Hahn")), termbase(("valve", "Ventil"))])
    assert term.allowed == ["Hahn"]


def test_a_termbase_that_only_forbids_leaves_the_choice_to_the_next():
    first = termbase(("valve", "Klappe", Status.FORBIDDEN))
    (term,) = find_terms("a valve", [first, termbase(("valve", "Klappe"), ("valve", "Ventil"))])
    assert (term.allowed, term.forbidden) == (["Ventil"], ["Klappe"])


def test_a_name_is_not_the_common_word():
    own = termbase(("Windows", "", Status.KEEP))
    assert [term.text for term in find_terms("a window, windows, Windows", [own])] == ["Windows"]


@pytest.mark.parametrize(
    ("text", "first"), [("You can book it.", "buchen"), ("Put down the book.", "Buch")]
)
def test_part_of_speech_orders_rival_concepts(text, first):
    own = termbase(("book", "Buch", "admitted", "noun"), ("book", "buchen", "admitted", "verb"))
    assert likeliest_sense_first(find_terms(text, [own])[0], text, "en").allowed[0] == first


def test_definition_orders_rival_concepts():
    own = termbase(
        ("driver", "Fahrer", Status.ADMITTED, "", "A person who steers a vehicle."),
        ("driver", "Treiber", Status.ADMITTED, "", "Software that controls a printer."),
    )
    text = "Install the driver for both printers."
    assert likeliest_sense_first(find_terms(text, [own])[0], text, "en").allowed[0] == "Treiber"


def test_a_dictionary_hints_exact_words_that_are_not_frequent():
    entries = [
        ("the", "der"),
        ("pump", "Pumpwerke"),
        ("pump", "Pumpwerk"),
        ("pump", "Pumpe"),
        ("valve", "Ventil"),
        ("Anna", "anna"),
    ]
    dictionary = Dictionary((TermPair(*entry) for entry in entries), "de")
    hints = find_hints("The Pump, the valves, Anna", [dictionary], {"the"})
    assert [(hint.text, hint.allowed, hint.is_enforced) for hint in hints] == [
        ("Pump", ["Pumpwerk", "Pumpe"], False)
    ]


def test_a_short_text_does_not_say_which_words_are_frequent():
    assert not frequent_in(["the pump"] * 10)
    assert frequent_in(["the pump"] * 10_000) == {"the", "pump"}
