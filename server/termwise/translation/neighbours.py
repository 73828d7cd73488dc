"""A repair changes a term's own place, and the words that agree with it. All else stays."""

from collections.abc import Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from termwise.checks.completeness import expected_length
from termwise.terms.dictionary import commonest_words
from termwise.terms.morphology import morphology
from termwise.text.languages import Pair
from termwise.text.rules import rules
from termwise.text.segment import Span
from termwise.text.words import fold, folded_words, tokens
from termwise.translation.masking import blank_tags

_FUNCTION_WORDS = 60
# Articles and a preposition may change or go with a term.
_MOST_FUNCTION_WORDS = 2
_REJOINING = 2


def function_words(language: str) -> frozenset[str]:
    own = rules(language)
    listed = f"{' '.join(own.determiners).replace('|', ' ')} {own.separable_prefixes}"
    return commonest_words(language, _FUNCTION_WORDS) | frozenset(listed.split())


def _changes(old: str, new: str) -> Iterator[tuple[Span, Span]]:
    """Each run of words that differs, with the space around it, in both texts."""
    before, after = tokens(blank_tags(old)), tokens(blank_tags(new))
    same = LCSseq.editops([fold(t.text) for t in before], [fold(t.text) for t in after])
    done = 0, 0
    for one, other, size in same.as_matching_blocks():
        here = Span(done[0], before[one].span.start if size else len(old))
        there = Span(done[1], after[other].span.start if size else len(new))
        if here.of(old).strip() or there.of(new).strip():
            yield here, there
        if size:
            done = before[one + size - 1].span.end, after[other + size - 1].span.end


def transplanted(old: str, new: str, term: Span) -> str:
    """`old` with only that change of `new` which has the term."""
    changes = list(_changes(old, new))
    own = [(here, there) for here, there in changes if there.overlaps(term)]
    if not own:
        return old
    return old[: own[0][0].start] + new[own[0][1].start : own[-1][1].end] + old[own[-1][0].end :]


def rejoining(old: str, new: str) -> Span:
    """The first words of `new` after its last change, or the rest where they end it."""
    start = max((there.end for _, there in _changes(old, new)), default=0)
    start = len(new[:start].rstrip())
    following = [t.span.end for t in tokens(blank_tags(new)) if t.span.start >= start]
    return Span(start, following[_REJOINING - 1] if len(following) > _REJOINING else len(new))


def keeps_neighbours(old: str, new: str, replaced: str, term: str, pair: Pair) -> bool:
    """No word goes but one rendering of the source words `replaced`, and none comes but `term`."""
    small, analyse = function_words(pair.target), morphology(pair.target).analyse
    changes = [(folded_words(a.of(old)), folded_words(b.of(new))) for a, b in _changes(old, new)]
    went, came = ([word for change in changes for word in change[side]] for side in (0, 1))

    def has_relative(word: str, others: list[str]) -> bool:
        return any(
            analyse(word).lemma == analyse(other).lemma
            or fuzz.ratio(word, other) >= 75
            or (len(word) > 3 and word in other)
            for other in others
            if other not in small
        )

    def is_term(word: str) -> bool:
        own = folded_words(term)
        return (
            word in own
            or has_relative(word, own)
            or any(has_relative(w, [word]) for w in own)
            or (len(word) > 3 and any(analyse(word).lemma in w for w in own))
        )

    lost = [
        [w for w in gone if w not in small and not has_relative(w, came)] for gone, _ in changes
    ]
    rendering = [word for own in lost for word in own]
    added = [w for w in came if w not in small and not has_relative(w, went) and not is_term(w)]
    added = [word for word in added if not any(word in other for other in went)]
    source_words = [w for w in folded_words(replaced) if w not in function_words(pair.source)]
    # One word can be several in another language, and in Chinese each letter counts as one.
    is_short = sum(map(len, rendering)) <= 1.2 * expected_length(replaced, pair) + 1
    return (
        sum(map(bool, lost)) <= 1
        and (len(rendering) <= max(len(source_words), 1) or is_short)
        and not added
        and sum(word in small for word in went) - sum(word in small for word in came)
        <= _MOST_FUNCTION_WORDS - len(rendering) + len(folded_words(replaced)) - 1
        and all(new.count(mark) >= old.count(mark) for mark in '()[]"„“”«».?!:;。？！')
    )
