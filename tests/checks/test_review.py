import pytest

from termwise.checks.review import review
from termwise.terms.glossary import find_terms
from termwise.terms.termbase import Termbase
from termwise.text import tagged
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair

PLURAL = "{n, plural, one {# file} other {# files}}"
TERMS = [
    ("valve", "Ventil", Status.PREFERRED),
    ("valve", "Klappe", Status.FORBIDDEN),
    ("flap", "Klappe"),
    ("user", "Benutzer"),
    ("user", "Nutzer", Status.FORBIDDEN),
    ("thesis", "Abschlussarbeit"),
    ("thesis", "Dissertation"),
    ("FlowGuard", "", Status.KEEP),
    ("coronavirus", "COVID-19"),
    ("", "Dings", Status.FORBIDDEN),
    ("pump", "Pumpe", Status.HINT),
]


def ids(source, target, language="de", terms=TERMS):
    pair, parsed = Pair("en", language), tagged.parse(source)
    termbases = [Termbase.of([TermPair(*term) for term in terms], pair)]
    found = find_terms(parsed.flat, termbases)
    result = review(parsed, tagged.parse_translation(target, parsed), pair, found, termbases)
    return " ".join(sorted({finding.id for finding in result.findings}))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Check the valves.", "Prüfen Sie die Sicherheitsventile."),
        ("The valve and the flap", "Das Ventil und die Klappe"),
        ("Add a user.", "Benutzer hinzufügen."),
        ("Her thesis", "Ihre Dissertation"),
        ("Start the pump.", "Starten Sie das Gerät."),
        ("Start FlowGuard.", "Starten Sie die FlowGuard-Anlage."),
        ("The coronavirus spreads.", "COVID-19 breitet sich aus."),
        ("It costs 1,250.50 euros.", "Es kostet 1.250,50 Euro."),
        ("We sold 12,000 units.", "Wir verkauften 12 000 Stück."),
        ("Store it at -20 °C.", "Bei \u221220 °C lagern."),
        ("Store it at -20 °C.", "Bei minus 20 °C lagern."),
        ("Wait 5 -10 minutes.", "5 bis 10 Minuten warten."),
        ("Wait 5 minutes.", "Warten Sie fünf Minuten."),
        ("Wait twenty minutes.", "Warten Sie 20 Minuten."),
        ("Due on March 3, 2026.", "Fällig am 03.03.2026."),
        ("It opens at 3 pm.", "Es öffnet um 15 Uhr."),
        ("Copied %s to %d disks", "Auf %2$d Platten: %1$s kopiert"),
        ("Use a 5% solution.", "Eine 5%ige Lösung nehmen."),
        (PLURAL, "{n, plural, one {# Datei} few {# Dateien} other {# Dateien}}"),
        ("See https://example.org/a.", "Siehe (https://example.org/a)."),
        ("<b>Red</b> <i>cars</i>", "<i>Autos</i> in <b>Rot</b>"),
        ("Microsoft Azure Portal", "Microsoft Azure Portal"),
    ],
)
def test_right_translations_have_no_finding(source, target):
    assert ids(source, target) == ""


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Close the valve.", "Schließen Sie den Hahn.", "term-missing"),
        ("Close the valve.", "Schließen Sie die Klappe.", "term-forbidden term-missing"),
        ("One valve, another valve", "Ein Ventil, noch ein Hahn", "term-missing"),
        ("Close the valve.", "Den Ventilator schließen.", "term-missing"),
        ("Take the part.", "Nimm das Dings.", "term-forbidden"),
        ("Start FlowGuard.", "Starte Flowguard.", "keep-changed"),
        ("<b>Stop</b> now", "Jetzt halten", "tags"),
        ("<b>a <i>b</i></b>", "<b>x <i>y</b></i>", "tags"),
        ("Set it to 2.5 bar.", "Auf 25 bar stellen.", "numbers"),
        ("Add 0.05 ml of it.", "0,5 ml zugeben.", "numbers"),
        ("Store it at -20 °C.", "Bei 20 °C lagern.", "numbers"),
        ("Store it at 20 °C.", "Bei \u221220 °C lagern.", "numbers"),
        ("Wait 5 minutes.", "Minuten warten.", "numbers"),
        ("Hello {name}!", "Hallo {Name}!", "placeholders"),
        ("Saved %s", "Gespeichert", "placeholders"),
        (PLURAL, "{n, plural, eins {# Datei} andere {# Dateien}}", "placeholders"),
        ("See https://example.org/help", "Siehe https://example.org/hilfe", "urls"),
        ("Wait until it has cooled down.", "Wait until it has cooled down.", "untranslated"),
        ("Stop the motor. Then wait.", "Halten Sie den Motor an.", "omission"),
        ("Open the door slowly.", "Die Tür öffnen die Tür öffnen die Tür öffnen.", "repetition"),
        ("Open the door.", "Sure! Here is the translation: Tür öffnen.", "chatter"),
        ("Open the door.", "", "no-translation"),
    ],
)
def test_faults_are_found(source, target, expected):
    assert ids(source, target) == expected


def test_an_inflected_term_passes():
    assert ids("with the valves", "с клапанами", "ru", [("valve", "клапан")]) == ""


def test_chinese_is_short_without_omitting():
    assert ids("Close the door before you leave the building.", "离开大楼前请关门。", "zh") == ""
