"""A general dictionary, used as DiPMT uses it: exact words, and no hints for the commonest."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache

from termwise.terms.glossary import FoundTerm
from termwise.terms.morphology import morphology
from termwise.text.concept import Status, TermPair
from termwise.text.languages import best_match
from termwise.text.segment import Span
from termwise.text.words import fold, folded_words, tokens

FREQUENT_WORDS = 500
_LONGEST_PHRASE = 5
# In fewer words than this, the 500 commonest are mostly the text's own subject.
_SMALLEST_CORPUS = 15_000


class Dictionary:
    def __init__(
        self, pairs: Iterable[TermPair], target_language: str, is_mined: bool = False
    ) -> None:
        self._language = target_language
        self.is_mined = is_mined
        """From a memory, whose commonest words are its key terms and so do get hints."""
        self._targets: defaultdict[str, list[str]] = defaultdict(list)
        for pair in pairs:
            if pair.source and pair.status is not Status.FORBIDDEN:
                key = " ".join(fold(token.text) for token in tokens(pair.source))
                self._targets[key].append(pair.target)

    def look_up(self, key: str) -> list[TermPair]:
        """One form of each translation. That a word means itself would only tempt to copy."""
        if key not in self._targets:
            return []
        analyse = morphology(self._language).analyse
        forms: defaultdict[str, list[str]] = defaultdict(list)
        for target in self._targets[key]:
            forms[analyse(target).lemma].append(target)
        return [
            TermPair(key, min(same, key=len), Status.HINT)
            for same in forms.values()
            if key not in map(fold, same)
        ]


def find_hints(
    text: str,
    dictionaries: Sequence[Dictionary],
    frequent: Container[str],
    taken: Sequence[Span] = (),
) -> list[FoundTerm]:
    """Hints for the words that lie outside `taken`. The longest entry of any dictionary wins."""
    found = tokens(text) if dictionaries else []
    folded = [fold(token.text) for token in found]
    spans: defaultdict[tuple[TermPair, ...], list[Span]] = defaultdict(list)
    done = 0
    for start in range(len(found)):
        for end in range(min(start + _LONGEST_PHRASE, len(found)), max(start, done), -1):
            key, span = (
                " ".join(folded[start:end]),
                Span(found[start].span.start, found[end - 1].span.end),
            )
            asked = (d for d in dictionaries if d.is_mined or key not in frequent)
            pairs = next(filter(None, (d.look_up(key) for d in asked)), None)
            if start < done or not pairs or any(map(span.overlaps, taken)):
                continue
            spans[tuple(pairs)].append(span)
            done = end
    return [FoundTerm(places[0].of(text), tuple(places), pairs) for pairs, places in spans.items()]


def frequent_in(texts: Iterable[str]) -> frozenset[str]:
    """The words too common to hint. Empty if the texts are too few to tell."""
    counts = Counter(word for text in texts for word in folded_words(text))
    is_enough = counts.total() >= _SMALLEST_CORPUS
    return frozenset(word for word, _ in counts.most_common(FREQUENT_WORDS * is_enough))


@cache
def commonest_words(language: str, count: int = FREQUENT_WORDS) -> frozenset[str]:
    """By a frequency list; empty for a language that has none."""
    import wordfreq  # noqa: PLC0415  (slow to import)

    listed = best_match(language, wordfreq.available_languages("small"))
    return frozenset(map(fold, wordfreq.top_n_list(listed, count, "small") if listed else ()))
