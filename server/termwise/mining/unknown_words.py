"""Translations for unknown words, out of monolingual text (Huck, Hangya and Fraser, 2019)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import wordfreq

from termwise.base.errors import InputError
from termwise.formats.memories import memories
from termwise.formats.registry import reads
from termwise.formats.source import SourceFile
from termwise.memory.memory import plain
from termwise.mining import embeddings
from termwise.mining.corpus import Corpus, texts_of
from termwise.mining.embeddings import Embed
from termwise.mining.induction import MinedPair
from termwise.mining.ranking import rank
from termwise.terms.guesses import LEAST_SCORE
from termwise.terms.termbase import Termbase
from termwise.text.concept import TermPair
from termwise.text.languages import best_match
from termwise.text.words import fold, folded_words, words
from termwise.translation.item import Item
from termwise.translation.setup import Setup

# Rarer than once in a million words.
_RARE_ZIPF = 3.0
_SHORTEST = 5
_VOCABULARY = 100_000
_LONGEST_EXAMPLE = 250


def find(texts: Iterable[str], setup: Setup) -> dict[str, str]:
    """The rare words that nothing of the job covers, each with a sentence."""
    listed = best_match(setup.languages.source, wordfreq.available_languages())
    none = Termbase(setup.languages, ())
    seen: set[str] = set()
    found = {}
    for text in dict.fromkeys(texts):
        covered = [span for term in setup.find(text, none) for span in term.spans]
        for word, span in words(text):
            is_plain = word.isalpha() and len(word) >= _SHORTEST and word[1:] == word[1:].lower()
            if not is_plain or fold(word) in seen or any(c.contains(span) for c in covered):
                continue
            seen.add(fold(word))
            is_rare = not listed or wordfreq.zipf_frequency(word, listed) < _RARE_ZIPF
            if is_rare and not _is_in_memory(word, setup):
                found[word] = text
    return found


def _is_in_memory(word: str, setup: Setup) -> bool:
    units = (match.unit for memory in setup.memories for match in memory.search(word))
    return any(not u.is_machine and fold(word) in folded_words(plain(u.source)) for u in units)


def candidates(unknown: dict[str, str], corpus: Corpus, embed: Embed | None) -> list[MinedPair]:
    """The words with the surest candidates first. One that the corpus has as it is needs none."""
    vocabulary = corpus.vocabulary(_VOCABULARY)
    same = {entry.lower() for entry in vocabulary}
    asked = [word for word in unknown if word.lower() not in same]
    if not asked or not vocabulary:
        return []
    ranked = zip(asked, rank(asked, vocabulary, embed), strict=True)
    return [
        MinedPair(
            word, own, score, corpus.counts[own], 0, (unknown[word], corpus.example(own)), True
        )
        for word, best in sorted(ranked, key=lambda one: -one[1][0].score)
        for own, score in best
    ]


def mine(
    setup: Setup,
    document: Path,
    named: Sequence[Path],
    encoder: str | None,
    vectors: tuple[Path, Path] | None,
    tell: Callable[[str], None],
) -> list[MinedPair]:
    embed = embeddings.aligned_vectors(*vectors) if vectors else None
    if not vectors and encoder is None and not embeddings.has_encoder_runtime():
        tell('note: ranking by spelling alone; install the extra "encoders" to rank by meaning too')
    elif not vectors and encoder != "none":
        embed = embeddings.encoder(encoder or embeddings.DEFAULT_ENCODER)
    languages = setup.languages
    unknown = find(texts_of(SourceFile.at(document), languages, False), setup)
    paths = [
        file
        for path in named
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file is path
        or (
            file.name[0] not in ".~"
            and (file.suffix.lower() in memories.SUFFIXES or reads(SourceFile.at(file)))
        )
    ]
    texts = (text for path in paths for text in texts_of(SourceFile.at(path), languages, True))
    if not (corpus := Corpus(texts, languages.target)).counts:
        raise InputError("the corpus has no words")
    tell(f"{document}: {len(unknown)} rare words that no termbase or memory covers")
    return candidates(unknown, corpus, embed)


def to_translate_back(pairs: Sequence[MinedPair], each: int) -> Iterator[Item]:
    """Corpus sentences, each with its candidate forced to come back as the unknown word."""
    taken: dict[str, int] = {}
    for pair in pairs:
        taken[pair.source] = taken.get(pair.source, 0) + 1
        is_short = len(pair.example[1]) <= _LONGEST_EXAMPLE
        if taken[pair.source] <= each and pair.score >= LEAST_SCORE and is_short:
            yield Item(pair.example[1], (TermPair(pair.target, pair.source),))
