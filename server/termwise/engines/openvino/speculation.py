"""Guessing an answer's next tokens from a likely one. Checking them is quicker than making them."""

import math

_ANCHOR = 2
_SHORTEST_GUESS, _LONGEST_GUESS = 2, 24
# A token that is likelier than all others together is what greedy decoding would choose.
_SURE = math.log(0.5)


class Speculation:
    def __init__(self, likely: list[int]) -> None:
        self._likely = likely
        self._next_start = 0
        self._scored: list[int] = []
        """The answer that the last guess would have made."""
        self._scores: list[float] = []
        """Of its last tokens."""

    def guess(self, answer: list[int], max_tokens: int) -> list[int]:
        """What follows the answer's end in the likely one. No place of that is tried twice."""
        if self._is_scored_beyond(answer):
            return []
        end = answer[-_ANCHOR:]
        starts = range(max(self._next_start, len(end)), len(self._likely) if answer else 1)
        start = next((n for n in starts if self._likely[n - len(end) : n] == end), None)
        if start is None:
            return []
        self._next_start = start + 1
        room = max_tokens - len(answer) - 2  # for the token that comes with it, and for one more
        guess = self._likely[start : start + min(_LONGEST_GUESS, max(room, 0))]
        return guess if len(guess) >= _SHORTEST_GUESS else []

    def learn(self, guessed: list[int], scores: list[float], next_token: int) -> None:
        """`scores` are of the last tokens of an answer that the model would go on with a token."""
        self._scored, self._scores = [*guessed, next_token], [*scores, 0.0]

    def sure_tokens(self, answer: list[int]) -> list[int]:
        """The scores stay good past a doubtful token, if the model then chose it after all."""
        if not self._is_scored_beyond(answer):
            return []
        rest = self._scored[len(answer) :]
        doubtful = (n for n, score in enumerate(self._scores[-len(rest) :]) if score <= _SURE)
        return rest[: next(doubtful, len(rest))]

    def _is_scored_beyond(self, answer: list[int]) -> bool:
        return len(answer) < len(self._scored) and self._scored[: len(answer)] == answer
