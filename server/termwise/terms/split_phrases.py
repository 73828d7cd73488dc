"""Where a term of several words may go on after other words."""

from collections.abc import Iterator

from termwise.terms.morphology import Morphology
from termwise.text.frequency import is_function_word
from termwise.text.rules import rules
from termwise.text.words import Token

_LONGEST_GAP = 6


def resumptions(
    run: list[Token], rest: list[Token], grammar: Morphology
) -> Iterator[tuple[int, bool]]:
    """Indexes of `rest`, each with whether the words from there on are the term's own piece."""
    own = rules(grammar.language)
    joiners = own.coordinators.split()
    if not joiners:
        return
    ahead = [token.text.lower() for token in rest[: _LONGEST_GAP + 2]]
    # inlet (and outlet) valves
    if len(ahead) > 2 and ahead[0] in joiners and not is_function_word(ahead[1], grammar.language):
        yield 2, False
    is_verb = len(run) == 1 and _may_be_verb(run[0].text, grammar)
    for at in range(1, min(len(ahead), _LONGEST_GAP + 1)):
        if not ahead[at - 1].isalnum() and ahead[at - 1] not in "'’":
            return
        if ahead[at - 1] in joiners:  # soupapes (d'admission et) d'échappement
            if own.modifiers_follow and 1 < at <= 4:
                yield at, True
            return
        following = ahead[at + 1] if at + 1 < len(ahead) else "."
        ends_clause = not following.isalnum() or following in joiners
        # mettez (la pompe) hors tension; switch (the pump) off
        if is_verb or (len(run) == 1 and ahead[at] in own.particles.split() and ends_clause):
            yield at, False


def _may_be_verb(word: str, grammar: Morphology) -> bool:
    lemma = grammar.analyse(word.lower()).lemma
    return bool(grammar.is_verb(lemma)) and not rules(grammar.language).puts_verbs_last
