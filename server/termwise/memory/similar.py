"""Which of a memory's units to show the model."""

from collections.abc import Callable, Sequence

from termwise.memory.memory import Memory, plain
from termwise.store.units import Match, Unit
from termwise.text.words import folded_words

_MOST_UNITS = 3
# A close match goes first. One that is closer still leaves little for others to teach.
_CLOSE = 60
_ENOUGH = 85
# Each character shown costs time. The first unit may be longer, since it matters most.
_CHARACTERS = 420
_LONGEST_UNIT = 1400
# A unit must bring at least a rare word's worth, as a share of the rarity of an unseen word.
_LEAST_GAIN_OF_RAREST = 0.4


def choose(memories: Sequence[Memory], text: str, is_usable: Callable[[Unit], bool]) -> list[Match]:
    """A close match, then the units that cover most of the rare words left. The best is first."""
    found = [match for memory in memories for match in memory.search(text)]
    pool = sorted(found, key=lambda match: -match.score + 10 * match.unit.is_machine)
    if not pool:
        return []
    uncovered = {word: max(m.rarity(word) for m in memories) for word in folded_words(text)}
    known = {match: set(folded_words(plain(match.unit.source))) for match in pool}

    least_gain = _LEAST_GAIN_OF_RAREST * max(memory.rarity("") for memory in memories)

    def size(match: Match) -> int:
        return len(match.unit.source) + len(match.unit.target)

    def gain(match: Match) -> float:
        return sum(uncovered[word] for word in uncovered.keys() & known[match])

    chosen: list[Match] = []
    while pool and len(chosen) < _MOST_UNITS:
        is_close = not chosen and pool[0].score >= _CLOSE
        room = _CHARACTERS - sum(map(size, chosen)) if chosen else _CHARACTERS + len(text)
        fitting = [m for m in pool if size(m) <= room and gain(m) >= least_gain]
        if not is_close and not fitting:
            break
        best = pool[0] if is_close else max(fitting, key=lambda m: gain(m) / (size(m) + 300))
        pool.remove(best)
        if size(best) <= _LONGEST_UNIT and is_usable(best.unit):
            chosen.append(best)
            if best.score >= _ENOUGH:
                break
            uncovered = {
                word: rarity for word, rarity in uncovered.items() if word not in known[best]
            }
    return chosen
