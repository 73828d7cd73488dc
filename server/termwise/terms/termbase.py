"""The terms of one file, or of one request, for one language pair."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from termwise.formats.source import SourceFile
from termwise.formats.terms import termbases
from termwise.formats.terms.reading import Reading
from termwise.formats.terms.vocabulary import clean
from termwise.terms.matcher import Match, Matcher
from termwise.text.concept import Concept, Status, TermPair
from termwise.text.languages import Pair, english_name, match_pair
from termwise.text.words import searchable

_MOST_PAIRS = 10_000


class TermReader:
    """A file's pairs, each once, as a stream."""

    def __init__(self, file: SourceFile, languages: Pair) -> None:
        self._file, self._languages = file, languages
        self._reading = Reading(file, languages)
        self.skipped = 0
        self.offered: set[str] = set()

    @property
    def reading(self) -> tuple[str, ...]:
        """How the file was read, once all its pairs are."""
        source, target = map(english_name, self._languages)
        return (f"Read from {source} to {target}.", *self._reading.sentences())

    def __iter__(self) -> Iterator[TermPair]:
        seen: set[int] = set()
        offered = self.offered
        for concept in termbases.read(self._file, self._languages, self._reading):
            offered.update(term.language for term in concept.terms)
            found = list(islice(_pairs(concept, self._languages), _MOST_PAIRS + 1))
            if len(found) > _MOST_PAIRS:
                raise self._file.error(
                    f"the synonyms of {found[0].source!r} make more than {_MOST_PAIRS:,} pairs, "
                    "which is the limit for one entry"
                )
            self.skipped += not found
            if not found and self._reading.unit == "entry":  # a table gives its own reasons
                example = next((term.text for term in concept.terms), "")
                self._reading.note("Left out, as there is no term in both languages", example)
            for pair in found:
                if (key := hash(pair)) not in seen:
                    seen.add(key)
                    yield pair
        offered |= self._reading.languages
        if offered and not seen and not all(match_pair(self._languages, offered)):
            raise self._file.error(
                f"no terms from {self._languages.source} to {self._languages.target}; "
                f"it has {', '.join(sorted(offered))}"
            )


class Layer(Enum):
    ABOVE = auto()
    """The user's own terms, which join the translations of the termbase below."""
    FILE = auto()
    BELOW = auto()
    """Mined pairs that the user accepted, which only fill gaps."""


@dataclass(eq=False)
class Termbase:
    languages: Pair
    pairs: Sequence[TermPair]
    """A forbidden pair without a source is forbidden everywhere."""
    skipped: int = 0
    """Entries that lack one of the two languages, and the sentences of a memory."""
    reading: tuple[str, ...] = ()
    """How the file was read, in sentences for a translator."""
    layer: Layer = Layer.FILE

    @staticmethod
    def read(file: SourceFile, languages: Pair) -> Termbase:
        reader = TermReader(file, languages)
        pairs = tuple(reader)
        return Termbase(languages, pairs, reader.skipped, reader.reading)

    @staticmethod
    def of(pairs: Iterable[TermPair], languages: Pair) -> Termbase:
        cleaned = (
            replace(
                pair,
                source=clean(pair.source),
                target=clean(pair.source if pair.status is Status.KEEP else pair.target),
            )
            for pair in pairs
        )
        return Termbase(languages, tuple(pair for pair in cleaned if pair.target))

    @cached_property
    def sources(self) -> Matcher[int]:
        """Finds source terms, as indexes of `pairs`."""
        terms = ((pair.source, index) for index, pair in enumerate(self.pairs) if pair.source)
        return Matcher.of(self.languages.source, terms)

    @cached_property
    def banned(self) -> Matcher[str]:
        """Finds the target words that are forbidden whatever the source says."""
        words = [p.target for p in self.without_source() if p.status is Status.FORBIDDEN]
        return Matcher.of(self.languages.target, ((word, word) for word in words))

    def find(self, text: str) -> Iterator[tuple[Match[int], TermPair]]:
        return ((match, self.pairs[match.value]) for match in self.sources.find(text))

    def without_source(self) -> Iterable[TermPair]:
        return [pair for pair in self.pairs if not pair.source]

    def guesses(self) -> list[TermPair]:
        """Mined candidates, which come with their evidence."""
        return [pair for pair in self.pairs if pair.score is not None]

    def search(self, text: str, limit: int) -> list[TermPair]:
        """The pairs that have `text` on either side, in whatever case."""
        return [pair for pair in self.pairs if searchable(text) in pair.searched][:limit]


def _pairs(concept: Concept, languages: Pair) -> Iterator[TermPair]:
    sources, targets = ([t for t in side if t.text] for side in concept.sides(languages))
    if not sources:
        yield from (TermPair("", t.text, t.status) for t in targets if t.status is Status.FORBIDDEN)
    keep_all = bool(targets) and all(target.status is Status.KEEP for target in targets)
    for source in sources:
        if keep_all or source.status is Status.KEEP:
            text = source.text
            yield TermPair(text, text, Status.KEEP, source.part_of_speech, source.definition)
            continue
        for target in sorted(targets, key=lambda term: term.status is not Status.PREFERRED):
            yield TermPair(
                source.text,
                target.text,
                Status.ADMITTED if target.status is Status.KEEP else target.status,
                source.part_of_speech or target.part_of_speech,
                source.definition or target.definition,
                target.score,
            )
