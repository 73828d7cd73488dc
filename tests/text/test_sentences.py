import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termwise.text.sentences import sentence_starts

# A bar stands where a sentence begins.
CASES = [
    ("en", "It weighs approx. 40 kg (excl. Packaging). |See Sect. 7 and Eq. (3). |Done."),
    ("en", "Order item no. 88. |The answer was no. |Ask Mrs. Hale or J. R. Moss, e.g. Monday."),
    ("en", "Fit a 3 in. BSP plug. |Wait 5 min. |Drain oil, water, etc. |Refill slowly."),
    ("en", "Use port B. |Tighten the nut. |Keep it at 20 °C. |Labels fade."),
    ("en", "The U.S. Navy left the U.K. |They came at 9 a.m. Friday, on Oct. 3."),
    ("en", "Read Spec. 12 and Annex II. |The pump needs a valve. |12 are in stock."),
    ("en", "1. Open the lid. |Is it dry? |Yes! |Version 2.1 is at example.com/a.Html now."),
    ("en", 'He said "Stop. Now." |We did (it was late. Very late) as told.[2] |It ended.'),
    ("en", "IV. Do this: 1. Open it. |2. Close it."),
    ("en", "Wait... then go. |Wait... |Then go."),
    ("de-AT", "Ab dem 1. Mai gilt d. h. Tarif B bzw. Tarif C. |Zum 3. Mal fiel er aus."),
    ("de", "Siehe Kapitel 4. |Ventile sind lt. Hersteller dicht. |Lies Nr. 2. |Das genügt."),
    (
        "de",
        "Es kostet 3 Mio. Euro. |Öl, Fett usw. |Prüfen Sie alles. |Es war 2019. |Pumpen liefen.",
    ),
    ("fr", "M. Roy a dit : « Arrêtez ! » |Voir p. 12, chap. 3, env. 5 min. |Fermez tout."),
    ("es", "La Sra. Gil vive en EE. UU. desde mayo. |¿Vio la pág. 4? |¡Sí!"),
    ("it", "Il Dott. Neri cita l'art. 5 a pag. 9. |Poi esce."),
    ("pt-BR", "O Sr. Lima mora na Av. Brasil. |Veja a pág. 3."),
    ("nl", "Gebruik bijv. Loctite, zie blz. 4. |Dhr. Smit tekent."),
    ("pl", "Zob. rys. 2, np. Kraków, ul. Długa. |To 3. Edycja."),
    ("cs", "Viz obr. 2, např. Brno. |Přijede Ing. Malý."),
    ("da", "Den 3. December kom bl.a. Jens. |Han gik igen."),
    ("ru", "См. рис. 3 в г. Омске, т. е. А. С. Попов прав. |Закройте кран."),
    ("tr", "Doç. Dr. Kaya 2. Katta oturur. |Kapı açık."),
    ("ja", "弁を閉める。|「開けるな。危険だ。」と書く。|圧力は1.5です！|次へ。"),
    ("zh", "他说：“停下。”|我们停了。|好吗？|好。"),
    ("ko", "네. |밸브를 닫습니다. |3개가 있습니다."),
    ("hi", "वाल्व बंद करें। |पंप चालू करें।"),
    ("ar", "هل الصمام مغلق؟ |نعم هو مغلق. |شكرا."),
    ("ka", "დახურეთ სარქველი. |ჩართეთ ტუმბო."),
    ("und", "Am 3. Mai bzw. Juni kam Mr. Fox. |Then he left."),
]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(("language", "marked"), CASES)
def test_sentences(language, marked, form):
    marked = unicodedata.normalize(form, marked)
    text = marked.replace("|", "")
    cuts = [0, *sentence_starts(text, language), None]
    assert "|".join(text[start:end] for start, end in pairwise(cuts)) == marked


@given(st.text('aB1. !。"(»)\n'), st.sampled_from(["en", "de", "ja", "xx"]))
def test_cuts_ascend_and_fall_before_a_sign(text, language):
    starts = sentence_starts(text, language)
    assert starts == sorted(set(starts))
    assert all(start > 0 and not text[start].isspace() for start in starts)
