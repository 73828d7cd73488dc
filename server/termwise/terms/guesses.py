"""Hints that were guessed from monolingual text. A wrong one does harm, so few are offered."""

from dataclasses import replace

import regex

from termwise.terms.glossary import FoundTerm
from termwise.text.concept import Status, TermPair

LEAST_SCORE = 0.8
_SCORE = regex.compile(r"score (\d\.\d+)\b")


def _score(pair: TermPair) -> float | None:
    found = _SCORE.match(pair.definition) if pair.status is Status.HINT else None
    return float(found[1]) if found else None


def without_doubtful(term: FoundTerm) -> FoundTerm:
    """Of its guesses only the best stays, and only if it is good."""
    guesses = {pair: score for pair in term.pairs if (score := _score(pair)) is not None}
    if not guesses:
        return term
    best = max(guesses, key=guesses.__getitem__)
    kept = (p for p in term.pairs if p not in guesses or (p is best and guesses[p] >= LEAST_SCORE))
    return replace(term, pairs=tuple(kept))
