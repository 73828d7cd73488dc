"""Which of a draft's tokens are taken without being generated."""

import math
from types import SimpleNamespace

import pytest

from termwise.engines.openvino.speculation import Speculation
from termwise.memory.reuse import with_names_swapped

DRAFT = list(range(10, 20))
SURE, DOUBTFUL = math.log(0.9), math.log(0.4)


def scored(*doubtful):
    speculation = Speculation(DRAFT)
    assert speculation.guess([], 100) == DRAFT
    speculation.learn(DRAFT, [DOUBTFUL if token in doubtful else SURE for token in DRAFT], 77)
    return speculation


def test_tokens_are_taken_up_to_a_doubtful_one():
    assert scored(12).sure_tokens([]) == [10, 11]
    assert scored(12).sure_tokens([10, 11]) == []


def test_scores_serve_again_if_the_model_chose_the_doubtful_token():
    speculation = scored(12, 17)
    assert speculation.sure_tokens([10, 11, 12]) == [13, 14, 15, 16]
    assert speculation.guess([10, 11, 12], 100) == []


def test_after_another_token_the_draft_is_found_again_and_scored_anew():
    speculation, answer = scored(12), [10, 11, 99, 13, 14]
    assert speculation.sure_tokens(answer) == []
    assert speculation.guess(answer, 100) == [15, 16, 17, 18, 19]


def test_a_guess_without_scores_gives_nothing():
    module = pytest.importorskip("termwise.engines.openvino.generation")
    job = module.Generation({}, [], 0, speculation=Speculation(DRAFT), guess=DRAFT)
    job.take([SimpleNamespace(generated_ids=[77], generated_log_probs=[SURE])])
    assert (job.answer, job.guess) == ([], [])


def test_a_guess_stays_within_the_limit():
    lengths = [len(Speculation(DRAFT).guess([], most)) for most in (1, 2, 3, 4, 5)]
    assert lengths == [0, 0, 0, 2, 3]


def test_a_right_guess_brings_the_token_after_it():
    assert scored().sure_tokens([]) == [*DRAFT, 77]


def test_a_draft_gets_the_names_and_numbers_of_the_new_text():
    source, target = "Was ist Actos 5 und wofür?", "What is Actos 5, and what for?"
    draft = with_names_swapped(source, target, "Was ist Zevalin 10 und wozu?")
    assert draft == "What is Zevalin 10, and what for?"
