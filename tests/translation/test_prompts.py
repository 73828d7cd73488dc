import itertools

import pytest
import regex

from termwise.text.languages import Formality, Pair
from termwise.translation.brief import Brief, Example, Hint
from termwise.translation.demonstrations import demonstrations, segments
from termwise.translation.prompts import dipmt, hy_mt

PAIR = Pair("de", "en")
HINTS = (Hint("Ventil", ("valve",)), Hint("zu", ("shut", "closed")))


def test_dipmt_has_the_papers_form():
    prompt = dipmt(Brief(PAIR, "Ventil zu", HINTS))
    assert prompt.question == (
        "Translate the following sentence to English: Ventil zu\n"
        'In this context, the word "Ventil" means "valve"; the word "zu" means "shut", "closed".\n'
        "The full translation to English is:"
    )
    assert [question.count("In this context") for question, _ in prompt.examples] == [1] * 4


def test_the_baseline_differs_only_by_the_middle_line():
    hinted, baseline = (dipmt(Brief(PAIR, "Ventil zu", hints)) for hints in (HINTS, ()))
    assert regex.sub("In this context.*\n", "", hinted.plain_text()) == baseline.plain_text()


def test_style_is_in_the_shared_prefix_and_neighbours_are_not():
    pair, formality = Pair("en", "es"), Formality.INFORMAL
    prompt = dipmt(Brief(pair, "Go.", formality=formality, style="Be brief.", before="Ready?"))
    assert 'Address the reader as "tú" (informal). Be brief.' in prompt.examples[0][0]
    assert prompt.examples[0][1].startswith("Cierra")
    assert prompt.question.startswith("Previous sentence: Ready?\n")


def test_hy_mt_gets_its_trained_prompt():
    prompt = hy_mt(Brief(PAIR, "Ventil zu", HINTS[:1]))
    assert prompt.is_chat
    assert [message["content"] for message in prompt.messages()] == [
        "Reference the following translations:\nVentil translates to valve\n\n"
        "Translate the following text into English. Note that you must ONLY output the "
        "translated result without any additional explanation:\n\nVentil zu"
    ]


def test_hy_mt_has_one_translation_to_a_line_and_a_match_is_no_term():
    match = Example("Ventil auf", "Valve open", "en")
    question = hy_mt(Brief(PAIR, "Ventil zu", HINTS, similar=(match,))).question
    background, terms, task, _ = question.split("\n\n")
    assert background == "[Background Information]\nEarlier translation: Ventil auf => Valve open"
    assert terms.splitlines()[1:] == ["Ventil translates to valve", "zu translates to shut"]
    assert task.endswith("taking the provided background information into consideration.")


@pytest.mark.parametrize(
    ("tag", "wording"),
    [
        ("zh-TW", "into Traditional Chinese."),
        ("pt-BR", "into Portuguese. Note that the translation style"),
    ],
)
def test_hy_mt_names_a_language_as_its_makers_do(tag, wording):
    assert wording in hy_mt(Brief(Pair("en", tag), "Go.")).question


def test_any_two_languages_make_four_whole_demonstrations():
    for pair in itertools.permutations([*segments(), "sw", "eu"], 2):
        examples = demonstrations(Pair(*pair), True, False)
        assert len(examples) == 4
        for example in examples:
            tags = [sorted(regex.findall("<.*?>", t)) for t in (example.source, example.target)]
            assert tags[0] == tags[1] and example.source != example.target
            assert example.hints and all(hint.source in example.source for hint in example.hints)
            assert not regex.search(r"[{}\[\]|]", example.source + example.target)


@pytest.mark.parametrize("target", ["sw", "pt-BR"])
def test_a_demonstration_names_the_language_that_it_is_in(target):
    shown = demonstrations(Pair("en", target), False, False)[0].target_language
    assert shown == {"sw": "es"}.get(target, target)
