"""Monolingual text as a vocabulary, each entry with a count and a good example."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from termwise.documents.coding import sentences
from termwise.formats import registry
from termwise.formats.memories import memories
from termwise.formats.source import SourceFile
from termwise.memory.memory import plain
from termwise.terms.dictionary import commonest_words
from termwise.text.languages import Pair
from termwise.text.words import fold, word_texts

_MOST_ENTRIES = 1_000_000
_BEST_LENGTH = 70
_FUNCTION_WORDS = 100
_SHORTEST_WORD = 3


def texts_of(file: SourceFile, languages: Pair, is_target: bool) -> Iterator[str]:
    """The sentences of any document. Of a bilingual one, those of the wanted side."""
    if file.suffix in memories.SUFFIXES:
        units = filter(None, memories.read(file, languages))
        yield from (plain(unit.target if is_target else unit.source) for unit in units)
        return
    slots = registry.read(file, lambda *_: languages).slots[::-1]
    takes_targets = is_target and any(slot.target for slot in slots)
    while slots:  # each is freed after its turn
        slot = slots.pop()
        if paragraph := slot.target if takes_targets else slot.source:
            found = sentences(paragraph, languages.target if is_target else languages.source)
            yield from (plain(sentence.flat) for sentence in found)


class Corpus:
    """Its entries are words, and pairs of words: a compound is often two in another language."""

    def __init__(self, texts: Iterable[str], language: str) -> None:
        self.counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        skipped = commonest_words(language, _FUNCTION_WORDS)
        for text in texts:
            words = [
                word
                if word.isalpha() and len(word) >= _SHORTEST_WORD and fold(word) not in skipped
                else ""
                for word in word_texts(text)
            ]
            entries = {*filter(None, words), *(f"{a} {b}" for a, b in pairwise(words) if a and b)}
            self.counts.update(entries)
            distance = abs(len(text) - _BEST_LENGTH)
            for entry in entries:
                known = self._examples.get(entry)
                if known is None or distance < abs(len(known) - _BEST_LENGTH):
                    self._examples[entry] = text
            if len(self.counts) > _MOST_ENTRIES:
                self._drop_rarest()

    def _drop_rarest(self) -> None:
        """Pairs go first: the rare words are what is looked for."""
        order = sorted(self.counts, key=lambda entry: self.counts[entry] - 2 * (" " in entry))
        for entry in order[: _MOST_ENTRIES // 2]:
            del self.counts[entry], self._examples[entry]

    def vocabulary(self, size: int) -> list[str]:
        """The commonest entries, each in its commonest case. A pair must occur twice."""
        usual: dict[str, str] = {}
        for entry, count in self.counts.most_common():
            if count > 1 or " " not in entry:
                usual.setdefault(entry.lower(), entry)
        words_first = sorted(usual.values(), key=lambda entry: " " in entry)[:size]
        return [entry.lower() if entry.lower() in self.counts else entry for entry in words_first]

    def example(self, entry: str) -> str:
        return self._examples[entry]
