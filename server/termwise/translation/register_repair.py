"""Asks again where a draft addresses the reader in the wrong form."""

from collections.abc import Iterator
from dataclasses import replace

from termwise.checks.register import addresses_reader, register
from termwise.checks.terms import term_missing
from termwise.text.languages import Formality
from termwise.text.rules import rules
from termwise.translation.brief import Brief, Hint
from termwise.translation.drafting import Draft, Drafter


async def repair_register(drafter: Drafter, draft: Draft) -> tuple[Drafter, Draft]:
    """With the drafter whose prompt gave the draft, for the repairs that follow."""
    for brief in _insisting(drafter.brief):
        new = await (insisting := replace(drafter, brief=brief)).draft()
        others = {fault.id for fault in new.review.faults} - {
            fault.id for fault in draft.review.faults
        }
        if new.answer and not new.review.has(register) and others <= {term_missing.id}:
            return insisting, new
    return drafter, draft


def _insisting(brief: Brief) -> Iterator[Brief]:
    if not brief.insists_on_register:
        yield (brief := replace(brief, insists_on_register=True))
    pronouns = dict(zip(Formality, rules(brief.languages.target).pronouns, strict=False))
    if brief.formality in pronouns and (
        you := addresses_reader(brief.text, brief.languages.source)
    ):
        yield replace(brief, hints=(*brief.hints, Hint(you, (pronouns[brief.formality],))))
