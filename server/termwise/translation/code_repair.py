"""Places the codes of an answer in which the model lost, doubled or crossed them."""

import asyncio

from termwise.alignment.codes import place_codes
from termwise.terms.uses import find_uses, term_links
from termwise.text.segment import Segment
from termwise.translation.drafting import Draft, Drafter

# Longer stretches have anchors enough of their own.
_LONGEST_RENDERED = 80
_MOST_RENDERED = 6


async def with_codes_placed(drafter: Drafter, draft: Draft) -> Segment:
    source, answer = drafter.source, draft.segment
    text = " ".join(answer.flat.split())
    kept = answer.enclosed() if answer.is_well_nested() else {}
    renderings = {id_: span.of(answer.flat).strip() for id_, span in kept.items()}
    lost = {
        id_: enclosed
        for id_, span in source.enclosed().items()
        if not renderings.get(id_)
        and len(enclosed := " ".join(span.of(source.flat).split())) <= _LONGEST_RENDERED
        and any(map(str.isalpha, enclosed))
    }
    asked = list(lost)[:_MOST_RENDERED] if drafter.setup.repairs else []
    alone = await asyncio.gather(*(_translated_alone(drafter, lost[id_]) for id_ in asked))
    renderings |= dict(zip(asked, alone, strict=True))
    uses = find_uses(drafter.terms, text, drafter.setup.languages.target)
    return place_codes(source, text, term_links(uses, source.flat, text), renderings)


async def _translated_alone(drafter: Drafter, text: str) -> str:
    return await drafter.alone(text, tuple(h for h in drafter.brief.hints if h.source in text))
