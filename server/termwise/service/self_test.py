"""Whether a model, with its prompt and on its engine, can translate at all."""

import asyncio

from termwise.base.errors import EngineError
from termwise.engines.base import Generator
from termwise.engines.models.catalogue import Model
from termwise.service.detection import detect
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair, english_name
from termwise.translation.brief import Brief, Hint
from termwise.translation.drafting import Draft, Drafter
from termwise.translation.masking import parse_answer
from termwise.translation.setup import Setup

# Each as a text and its term, in English and in Spanish.
_SAMPLES = (
    (
        ("Close the <g1>windows</g1> before you leave the house.", "house"),
        ("Cierre las <g1>ventanas</g1> antes de salir de la casa.", "casa"),
    ),
    (
        ("Select the letter in the <g1>List</g1> and choose <g2>Print</g2>.", "letter"),
        ("Seleccione la carta en la <g1>Lista</g1> y elija <g2>Imprimir</g2>.", "carta"),
    ),
    (
        ("We work in <g1>London</g1> with the new machine.", "machine"),
        ("Trabajamos en <g1>Londres</g1> con la nueva máquina.", "máquina"),
    ),
)


async def self_test(generator: Generator, model: Model) -> None:
    """Only what goes wrong in every sample counts, so a weak model passes, a broken one fails."""
    out_of_english = "es" in model.languages
    pair = Pair("en", "es") if out_of_english else Pair("es", "en")

    async def drafted(source: tuple[str, str], target: tuple[str, str]) -> tuple[Draft, bool, bool]:
        (text, term), translated = source, target[1]
        brief, segment = (
            Brief(pair, text, (Hint(term, (translated,)),), has_tags=True),
            parse_answer(text),
        )
        draft = await Drafter(
            generator, Setup(pair, model=model), segment, (), brief, Termbase(pair, ())
        ).draft()
        return draft, translated in draft.answer.lower(), draft.segment.codes == segment.codes

    drafts, has_terms, has_tags = zip(
        *await asyncio.gather(
            *(drafted(*(one if out_of_english else one[::-1])) for one in _SAMPLES)
        ),
        strict=True,
    )
    text = " ".join(draft.segment.text for draft in drafts)
    faults = {
        "it gave no whole answer": not text.strip(),
        f"it did not answer in {english_name(pair.target)}": detect(text)[0] != pair.target,
        "it used none of the terms": not any(has_terms),
        "it lost all tags": not any(has_tags),
    }
    if cause := next(filter(faults.__getitem__, faults), None):
        raise EngineError(
            f"model {model.name} failed its self-test of {len(drafts)} sentences: {cause}; "
            f"get it again after `termwise models remove {model.name}`, or name another --model"
        )
