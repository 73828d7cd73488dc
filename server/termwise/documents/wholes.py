"""A string that is translated in parts, unless a person has translated it as it stands."""

from collections.abc import Callable, Iterable, Iterator

from termwise.formats.content import Slot
from termwise.memory.reuse import best_match
from termwise.store.units import NOWHERE
from termwise.text import tagged
from termwise.text.segment import Segment
from termwise.translation.setup import Setup


def is_remembered(setup: Setup, source: Segment) -> bool:
    if not setup.memories:
        return False
    parsed = tagged.parse(source.text)
    match = best_match(setup.memories, parsed, setup.languages, NOWHERE, lambda *_: False)
    return match is not None and not match.is_adapted


def preferring_wholes(
    slots: Iterable[Slot], is_wanted: Callable[[Slot], bool]
) -> Iterator[tuple[Slot, bool]]:
    """Each slot, and whether it is a whole that stands in for its parts."""
    whole, is_taken = None, False
    for slot in slots:
        if slot.whole is not whole:
            whole = slot.whole
            if is_taken := whole is not None and is_wanted(whole):
                yield whole or slot, True
        if not is_taken:
            yield slot, False
