import pytest

from termwise.evaluation import samples
from termwise.evaluation.conditions import CONDITIONS, Experiment
from termwise.evaluation.samples import Sample
from termwise.evaluation.scores import Scorer
from termwise.formats.source import SourceFile
from termwise.text.concept import TermPair
from termwise.text.languages import Pair
from termwise.translation.item import Item
from termwise.translation.setup import Setup

JOB = Setup(Pair("en", "de"))
HOUSE = [TermPair("house", "Haus"), TermPair("house", "Heim"), TermPair("absent", "fehlt")]
SAMPLES = [
    Sample(Item("Two <b>houses</b> stand here.", HOUSE), "Hier stehen zwei <b>Heime</b>."),
    Sample(Item("The <b>dog</b> barks.", [TermPair("dog", "Hund")]), "Der <b>Hund</b> bellt."),
]


def test_scores():
    scorer = Scorer(JOB, SAMPLES)
    perfect = scorer.score([sample.reference for sample in SAMPLES])
    assert list(vars(perfect).values()) == pytest.approx([100] * 6)
    flawed = scorer.score(["Hier stehen zwei <b>Häuser</b>.", "Der Köter bellt."])
    assert (flawed.terms, flawed.terms_by_substring, flawed.tags) == (50, 0, 50)


def test_significance_tells_a_real_difference():
    references = [sample.reference for sample in SAMPLES] * 20
    scorer = Scorer(JOB, SAMPLES * 20)
    assert max(scorer.p_values(["Etwas ganz anderes hier."] * 40, references)) < 0.01
    assert scorer.p_values(references, references) == (1, 1)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("no-hints", [[], []]),
        ("gold-hints", [["Heim"], ["Hund"]]),
        ("false-hints", [["Hund"], ["Haus"]]),
    ],
)
def test_conditions(condition, expected):
    tasks = CONDITIONS[condition](Experiment(JOB, SAMPLES, seed=1))
    assert [[pair.target for pair in item.terms] for _, item in tasks] == expected


def test_a_tmx_is_a_test_set(write):
    bold = r'<bpt i="1">{{\b </bpt>{}<ept i="1">}}</ept>'
    path = write(
        "m.tmx",
        f'<tmx><tu><tuv lang="en"><seg>{bold.format("Stop")}</seg></tuv>'
        f'<tuv lang="de"><seg>{bold.format("Halt")}</seg></tuv></tu></tmx>',
    )
    assert samples.read(SourceFile.at(path), JOB.languages) == [
        Sample(Item("<g1>Stop</g1>"), "<g1>Halt</g1>")
    ]
