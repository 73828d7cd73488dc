import re

import pytest

from support import ScriptedEngine, asked_text
from termwise.base.errors import EngineError
from termwise.engines.models.catalogue import Model
from termwise.service.self_test import self_test

GOOD = {
    "house": "Cierre las <g1>ventanas</g1> antes de salir de la casa.",
    "letter": "Seleccione la carta en la <g1>Lista</g1> y elija <g2>Imprimir</g2>.",
    "machine": "Trabajamos en <g1>Londres</g1> con la máquina nueva.",
}


def good(prompt):
    return next(answer for word, answer in GOOD.items() if word in asked_text(prompt))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda _: "", "it gave no whole answer"),
        (asked_text, "it did not answer in Spanish"),
        (lambda p: re.sub("casa|carta|máquina", "cosa", good(p)), "it used none of the terms"),
        (lambda p: re.sub("</?g.>", "", good(p)), "it lost all tags"),
    ],
)
async def test_a_broken_model_is_refused_with_the_cause(answer, cause):
    with pytest.raises(EngineError, match=f"failed its self-test of 3 sentences: {cause};"):
        await self_test(ScriptedEngine(answer), Model("mine", languages=("en", "es")))


async def test_a_model_that_slips_once_passes():
    engine = ScriptedEngine(lambda p: "Hace frío." if "letter" in asked_text(p) else good(p))
    await self_test(engine, Model("mine", languages=("en", "es")))
    assert len(engine.requests) == len(GOOD)
