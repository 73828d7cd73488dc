"""What the memories contribute to a prompt. Where one contradicts the termbase, it loses."""

from collections.abc import Sequence

from termwise.checks.terms import find_banned, find_uses
from termwise.engines.guard import defuse
from termwise.memory import similar
from termwise.memory.memory import plain
from termwise.store.units import Unit
from termwise.terms.glossary import FoundTerm, find_terms
from termwise.terms.termbase import Termbase
from termwise.translation.brief import Example
from termwise.translation.job import Job


def similar_examples(job: Job, text: str, terms: Sequence[FoundTerm]) -> tuple[Example, ...]:
    """The closest last, next to the text itself."""
    if not job.memories:
        return ()
    demanded = Termbase(job.languages, tuple(pair for term in terms for pair in term.pairs))

    def obeys_termbase(unit: Unit) -> bool:
        target = plain(unit.target)
        uses = find_uses(find_terms(plain(unit.source), [demanded]), target, job.languages.target)
        is_wrong = any(use.is_missing or use.forbidden for use in uses)
        return not is_wrong and not find_banned(job.termbases, target, uses)

    return tuple(
        Example(defuse(plain(unit.source)), defuse(plain(unit.target)), job.languages.target)
        for _, unit in reversed(similar.choose(job.memories, text, obeys_termbase))
    )
