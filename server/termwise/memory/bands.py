"""How much help the memories are with a segment, in the bands that translators quote by."""

from collections.abc import Sequence

from termwise.memory.memory import Memory, plain
from termwise.memory.reuse import best_match
from termwise.store.units import Context
from termwise.text.languages import Pair
from termwise.text.segment import Segment

_FUZZY = {95: "95-99", 85: "85-94", 75: "75-84"}


def same_words_band(
    memories: Sequence[Memory], source: Segment, languages: Pair, place: Context
) -> str | None:
    """Of a segment whose words a person has translated, with these numbers and tags or others."""
    if not any(memory.has_words_of(source) for memory in memories):
        return None
    match = best_match(memories, source, languages, place, lambda *_: False, other_numbers=False)
    if match is None or match.is_adapted:
        return "95-99"
    return "context" if not match.rivals and _stood_here(match.unit.context, place) else "100"


def _stood_here(there: Context, here: Context) -> bool:
    """It has the same key, or the same neighbours as far as both are known."""
    if there.keys and here.keys and not set(there.keys).isdisjoint(here.keys):
        return True
    sides = [
        ({*map(plain, theirs)} - {""}, {*map(plain, ours)} - {""})
        for theirs, ours in ((there.before, here.before), (there.after, here.after))
    ]
    known = [bool(theirs & ours) for theirs, ours in sides if theirs and ours]
    return bool(known) and all(known)


def fuzzy_band(memories: Sequence[Memory], source: Segment) -> str:
    """By the closest unit of a person's. A draft saves no work that a client could be told of."""
    matches = (
        match for memory in memories for match in memory.search(source.markup, only_close=True)
    )
    score = max((match.score for match in matches if not match.unit.is_machine), default=0)
    return next((band for least, band in _FUZZY.items() if round(score, 6) >= least), "new")
