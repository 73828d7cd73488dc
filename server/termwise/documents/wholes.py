"""A string is translated in parts, unless a person has translated it as it stands."""

from collections.abc import Callable, Iterable, Iterator

from termwise.formats.content import Slot


def preferring_wholes(slots: Iterable[Slot], is_wanted: Callable[[Slot], bool]) -> Iterator[Slot]:
    whole, is_taken = None, False
    for slot in slots:
        if slot.whole is not whole:
            whole = slot.whole
            if is_taken := whole is not None and is_wanted(whole):
                yield whole or slot
        if not is_taken:
            yield slot
