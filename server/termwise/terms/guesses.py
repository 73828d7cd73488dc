"""Hints that were guessed from monolingual text. A wrong one does harm, so few are offered."""

from dataclasses import replace

from termwise.terms.glossary import FoundTerm

LEAST_SCORE = 0.8


def without_doubtful(term: FoundTerm) -> FoundTerm:
    """Of its guesses only the best stays, and only if it is good."""
    guesses = {pair: pair.score for pair in term.pairs if pair.score is not None}
    if not guesses:
        return term
    best = max(guesses, key=guesses.__getitem__)
    kept = (p for p in term.pairs if p not in guesses or (p is best and guesses[p] >= LEAST_SCORE))
    return replace(term, pairs=tuple(kept))
