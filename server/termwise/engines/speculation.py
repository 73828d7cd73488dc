"""Guessing an answer's next tokens from a draft. Checking them is quicker than making them."""

import math

_ANCHOR = 2
_SHORTEST_GUESS, _LONGEST_GUESS = 6, 32


class Speculation:
    def __init__(self, draft: list[int]) -> None:
        self._draft = draft
        self._next_start = 0

    def guess(self, answer: list[int], max_tokens: int) -> list[int]:
        """What follows the answer's end in the draft. No place of the draft is tried twice."""
        end = answer[-_ANCHOR:]
        starts = range(max(self._next_start, len(end)), len(self._draft) if answer else 1)
        start = next((n for n in starts if self._draft[n - len(end) : n] == end), None)
        if start is None:
            return []
        self._next_start = start + 1
        guess = self._draft[start:][: min(_LONGEST_GUESS, max_tokens - len(answer) - 1)]
        return guess if len(guess) >= _SHORTEST_GUESS else []


def accepted(guess: list[int], scores: list[float] | None) -> list[int]:
    """A token that is likelier than all others together is what greedy decoding would choose."""
    doubtful = (n for n, score in enumerate(scores or [-math.inf]) if score <= math.log(0.5))
    return guess[: next(doubtful, len(guess))]
