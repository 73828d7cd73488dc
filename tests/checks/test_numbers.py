import random
from decimal import Decimal

import pytest
from babel.numbers import format_decimal

from termwise.checks.numbers import differences
from termwise.text.languages import Pair


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("de", "It weighs 2,400 kg.", "Es wiegt 2.400 kg."),
        ("de-CH", "It weighs 2,400.5 kg.", "Es wiegt 2’400.5 kg."),
        ("es", "It weighs 2,400 kg.", "Pesa 2,400 kg."),
        ("hi", "It has 250,000 parts.", "इसमें 2,50,000 पुर्ज़े हैं।"),
        ("de", "See section 4.2.", "Siehe Abschnitt 4.2."),
        ("de", "Fill in .75 l of water.", "0,75 l Wasser einfüllen."),
        ("de", "Turn it by 1 1/4 turns.", "Um 1,25 Umdrehungen drehen."),
        ("fr", "Add ¾ of the oil.", "Ajoutez 3/4 de l’huile."),
        ("ja", "It costs 45,000 yen.", "価格は4万5000円です。"),
        ("ja", "We have 123 million users.", "ユーザーは1億2千3百万人です。"),
        ("zh", "We spent 2.5 billion.", "我们花费了25亿。"),
        ("ko", "We sold 70,000 units.", "7만 대를 판매했습니다."),
        ("es", "We spent 3 billion.", "Gastamos 3000 millones."),
        ("de", "We spent 2 to 3 million.", "Wir gaben 2 Mio. bis 3 Mio. aus."),
        ("de", "Inflate to 30 psi.", "Auf 2,1 bar aufpumpen."),
        ("de", "Heat to 350 °F.", "Auf 180 °C erhitzen."),
        ("de", "Cool to -4 °F.", "Auf -20 °C kühlen."),
        ("de", "Cut off 2 inches.", "2 Zoll (51 mm) abschneiden."),
        ("de", "Wait 30 minutes.", "Eine halbe Stunde warten."),
        ("de", "Wait 120 seconds.", "Zwei Minuten warten."),
        ("ru", "Wait 5 minutes.", "Подождите 5 мин."),
        ("fr", "It needs 8 GB.", "Il faut 8 Go."),
        ("de", "Put 3 in the box.", "3 in den Kasten legen."),
        ("de", "A 3-stage filter", "Ein dreistufiger Filter"),
        ("fi", "Come at 4:45 p.m. on April 4, 2025.", "Tule 4.4.2025 klo 16.45."),
        ("fr", "the 19th century", "le XIXe siècle"),
        ("de>en", "Siehe Absatz 1.", "See the first paragraph."),
        ("de", "Gap: +/-0.2 mm", "Spalt: ±0,2 mm"),
        ("de", "Keep it <4 bar.", "Unter 4 bar halten."),
        ("de", "Use 4 mm for 6 bar.", "Bei 6 bar 4 mm verwenden."),
        ("de", "The XR-40-C pump", "Die XR-40-C-Pumpe"),
        ("fr", "Compare FILE1 with it.", "Comparez-le à FICHIER1."),
    ],
)
def test_the_same_value_passes(found, language, source, target):
    assert found(source, target, language) == ""


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("fr", "It weighs 2,400 kg.", "Il pèse 2,400 kg.", "numbers"),
        ("de>en", "Es kostet 3.200 Euro.", "It costs 3.200 euros.", "numbers"),
        ("de", "Set it to 2.5 mm.", "Auf 2.5 mm stellen.", "numbers?"),
        ("de", "Set it to 12.4 V.", "Auf 4,12 V stellen.", "numbers"),
        ("de", "We spent 4 billion.", "Wir gaben 4 Billionen aus.", "numbers"),
        ("zh", "We spent 4 million.", "我们花费了4万。", "numbers"),
        ("de", "Take 3 plates and 8 cups.", "Nimm 8 Teller und 3 Tassen.", "numbers?"),
        ("ja", "From 2 to 6 bar.", "6～2 barです。", "numbers?"),
        ("de", "if a < b", "wenn a > b", "numbers?"),
        ("de", "Order 8120-A now.", "Jetzt 8120-F bestellen.", "part-numbers"),
        ("fr", "Remove four screws.", "Retirez cinq vis.", "numbers?"),
        ("de", "Gap: ±2 mm", "Spalt: +2 mm", "numbers"),
        ("de", "Gap: ≤2 mm", "Spalt: ≥2 mm", "numbers"),
        ("de", "Caution: 8 screws", "Achtung: Schrauben", "numbers"),
        ("de", "Inflate to 30 psi.", "Auf 30 bar aufpumpen.", "units"),
        ("de", "Inflate to 30 psi.", "Auf 3 bar aufpumpen.", "numbers"),
        ("de", "Apply 12 V.", "12 A anlegen.", "units"),
        ("pl", "Wait 10 minutes.", "Odczekaj 10 godzin.", "units"),
        ("ru", "Cut off 7 mm.", "Отрежьте 7 см.", "units"),
        ("ja", "Wait 10 minutes.", "10秒待ちます。", "units"),
        ("de", "Wait 5 minutes.", "Fünf Tage warten.", "units?"),
        ("de", "Use 4 mm for 6 bar.", "Bei 4 bar 6 mm verwenden.", "units"),
        ("de", "Order XR-40-C now.", "Jetzt XR-40-D bestellen.", "part-numbers"),
        ("ja", "Order XR-40-C.", "XS-40-Cを注文します。", "part-numbers"),
    ],
)
def test_another_value_is_found(found, language, source, target, expected):
    assert found(source, target, language) == expected


@pytest.mark.parametrize("language", ["de", "fr", "ru", "hi", "de-CH", "ja", "pt-BR"])
def test_any_number_as_cldr_writes_it_passes_and_a_tenth_of_it_does_not(language):
    chance, pair, locale = random.Random(1), Pair("en", language), language.replace("-", "_")
    for _ in range(100):
        value = Decimal(chance.randrange(1, 10 ** chance.randint(2, 9))) / 10 ** chance.randrange(4)
        source = f"Load: {format_decimal(value, locale='en')} kg"
        right, wrong = (
            format_decimal(one, locale=locale, decimal_quantization=False) + " kg"
            for one in (value, value / 10)
        )
        assert not list(differences(source, right, pair)), (source, right)
        assert list(differences(source, wrong, pair)), (source, wrong)


def test_any_run_of_digits_and_marks_agrees_with_itself():
    chance = random.Random(2)
    for _ in range(500):
        text = "".join(chance.choices("0015.,' /½万千-±٣٫３，²m", k=chance.randint(1, 14)))
        assert not list(differences(text, text, Pair("en", "ja"))), text
