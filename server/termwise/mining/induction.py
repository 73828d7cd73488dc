"""DiPMT's dictionary induction (after Shi, Zettlemoyer and Wang, 2021), extended to phrases."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from termwise.alignment.statistical import Links, Sentence
from termwise.terms.dictionary import commonest_words
from termwise.text.languages import Pair
from termwise.text.words import fold, tokens, word_texts

Aligner = Callable[[Sequence[tuple[Sentence, Sentence]]], Iterator[tuple[int, Links]]]
Phrase = tuple[str, ...]

_LONGEST_SENTENCE = 80
_LONGEST_PHRASE = 3
_FUNCTION_WORDS = 100
_LEAST_SCORE = 0.1
_MOSTLY = 0.55
# The paper's smoothing, for corpora of this many pairs. A smaller memory needs less.
_SMOOTHING, _PAPERS_SIZE = 20, 200_000


@dataclass(frozen=True)
class MinedPair:
    source: str
    target: str
    score: float
    """Links / (co-occurrences + smoothing)."""
    count: int
    """The units in which the two are linked."""
    share: float
    """Of the units that have the source."""
    example: tuple[str, str]
    is_guess: bool = False
    """From monolingual text. Its score is a similarity, and its count the target's."""


def induce(texts: Sequence[tuple[str, str]], languages: Pair, aligner: Aligner) -> list[MinedPair]:
    """The best first."""
    kept, written = [], []
    for pair in dict.fromkeys(texts):
        sides = word_texts(pair[0]), word_texts(pair[1])
        if all(0 < len(side) <= _LONGEST_SENTENCE for side in sides):
            kept.append(pair)
            written.append(sides)
    folded = [(tuple(map(fold, one)), tuple(map(fold, other))) for one, other in written]
    edges = [_edge_test(language) for language in languages]
    counts: Counter[tuple[Phrase, Phrase]] = Counter()
    examples: dict[tuple[Phrase, Phrase], tuple[int, slice, slice]] = {}
    for number, links in aligner(written):
        source, target = folded[number]
        found = {
            (source[here], target[there]): (number, here, there)
            for here, there in _phrase_pairs(
                links, *map(_flags, edges, folded[number], strict=True)
            )
        }
        counts.update(found.keys())
        for key, place in found.items():
            # Inside a sentence, a word has its own capitals.
            if key not in examples or examples[key][2].start == 0 < place[2].start:
                examples[key] = place
    having = [_units_having([pair[side] for pair in folded]) for side in (0, 1)]
    smoothing = _SMOOTHING * min(len(kept) / _PAPERS_SIZE, 1) ** 0.5
    mined = []
    for (source, target), count in _without_fragments(counts).items():
        if count < 2 and len(source) > 1:
            continue
        with_source = having[0](source)
        if count < _LEAST_SCORE * (count + smoothing) or count < 0.05 * len(with_source):
            continue
        score = count / (len(with_source & having[1](target)) + smoothing)
        if score >= _LEAST_SCORE and source != target:
            number, here, there = examples[source, target]
            one, other = kept[number]
            share = count / len(with_source)
            mined.append(
                MinedPair(_cut(one, here), _cut(other, there), score, count, share, kept[number])
            )
    return sorted(
        in_usual_case(mined, written), key=lambda pair: (-pair.score, pair.source, pair.target)
    )


def in_usual_case(
    pairs: Sequence[MinedPair], sentences: Sequence[tuple[Sentence, Sentence]]
) -> Iterator[MinedPair]:
    """A word that a heading or a menu capitalised is written as it mostly is."""
    counts = [Counter(word for pair in sentences for word in pair[side][1:]) for side in (0, 1)]

    def usual(text: str, seen: Counter[str]) -> str:
        return " ".join(w.lower() if seen[w.lower()] > seen[w] else w for w in text.split(" "))

    for pair in pairs:
        yield replace(
            pair, source=usual(pair.source, counts[0]), target=usual(pair.target, counts[1])
        )


def _edge_test(language: str) -> Callable[[str], bool]:
    """Whether a term can begin or end with a word."""
    function_words = commonest_words(language, _FUNCTION_WORDS)
    return cache(
        lambda word: (
            word.isalpha() and word not in function_words and (len(word) > 1 or not word.isascii())
        )
    )


def _flags(is_edge: Callable[[str], bool], words: Phrase) -> list[bool | None]:
    """True for a word at which a term can end, and None for a mark that none can hold."""
    return [is_edge(word) if word.isalnum() else None for word in words]


def _phrase_pairs(
    links: Links, source: list[bool | None], target: list[bool | None]
) -> Iterator[tuple[slice, slice]]:
    """Short runs of source words, each with the run of target words that only they link to."""
    forward: defaultdict[int, list[int]] = defaultdict(list)
    backward: defaultdict[int, list[int]] = defaultdict(list)
    for one, other in links:
        if target[other] and source[one]:
            forward[one].append(other)
            backward[other].append(one)
    for start in list(forward):
        linked: list[int] = []
        for last in range(start, min(start + _LONGEST_PHRASE, len(source))):
            if source[last] is None or (source[last] and last not in forward):
                break
            if not source[last]:
                continue
            linked += forward[last]
            inside = range(min(linked), max(linked) + 1)
            if len(inside) <= _LONGEST_PHRASE + 1 and all(
                all(start <= one <= last for one in backward[other])
                if other in linked
                else target[other] is False
                for other in inside
            ):
                here, there = slice(start, last + 1), slice(inside.start, inside.stop)
                yield here, there
                # Aligners often link a compound to only one of the words that translate it.
                if last == start:
                    yield from ((here, wider) for wider in _widened(there, target, backward))
                if len(inside) == 1:
                    yield from ((wider, there) for wider in _widened(here, source, forward))


def _widened(run: slice, flags: list[bool | None], links: dict[int, list[int]]) -> Iterator[slice]:
    """The run with a neighbour that has no link of its own."""
    if run.start > 0 and flags[run.start - 1] and not links.get(run.start - 1):
        yield slice(run.start - 1, run.stop)
    if run.stop < len(flags) and flags[run.stop] and not links.get(run.stop):
        yield slice(run.start, run.stop + 1)


def _without_fragments(counts: Counter[tuple[Phrase, Phrase]]) -> Counter[tuple[Phrase, Phrase]]:
    """Drop "acid" for "Salzsäure" if it is mostly "hydrochloric acid"; else drop the longer one."""
    dropped = set()
    for (source, target), count in counts.items():
        shorter = [(source, part) for part in (target[1:], target[:-1])]
        shorter += [(part, target) for part in (source[1:], source[:-1])]
        for part in filter(counts.__contains__, shorter):
            is_whole = count > 1 and count >= _MOSTLY * counts[part]
            dropped.add(part if is_whole else (source, target))
    return Counter({pair: count for pair, count in counts.items() if pair not in dropped})


def _units_having(sentences: list[Phrase]) -> Callable[[Phrase], set[int]]:
    by_word: defaultdict[str, set[int]] = defaultdict(set)
    for number, sentence in enumerate(sentences):
        for word in sentence:
            by_word[word].add(number)

    @cache
    def having(phrase: Phrase) -> set[int]:
        if len(phrase) == 1:
            return by_word[phrase[0]]
        wanted = f" {' '.join(phrase)} "
        candidates = set.intersection(*sorted((by_word[word] for word in phrase), key=len))
        return {number for number in candidates if wanted in f" {' '.join(sentences[number])} "}

    return having


def _cut(text: str, words: slice) -> str:
    """As the text writes them, hyphens and all."""
    found = tokens(text)[words]
    return text[found[0].span.start : found[-1].span.end]
