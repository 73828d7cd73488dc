"""Asks again where a draft addresses the reader in the wrong form."""

from dataclasses import replace

from termwise.checks.register import register
from termwise.translation.drafting import Draft, Drafter


async def repair_register(drafter: Drafter, draft: Draft) -> tuple[Drafter, Draft]:
    """With the drafter whose prompt gave the draft, for the repairs that follow."""
    insisting = replace(drafter, brief=replace(drafter.brief, insists_on_register=True))
    new = await insisting.draft()
    if new.answer and not new.review.has(register):
        return insisting, new
    return drafter, draft
