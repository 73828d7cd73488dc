"""The terms of one file, or of one request, for one language pair."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from termwise.concept import Concept, Status, TermPair
from termwise.formats import termbases
from termwise.formats.fields import clean
from termwise.formats.source import SourceFile
from termwise.languages import Pair, match_pair
from termwise.terms.matcher import Matcher


@dataclass(frozen=True)
class Termbase:
    languages: Pair
    pairs: tuple[TermPair, ...]
    """A forbidden pair without a source is forbidden everywhere."""
    skipped: int = 0
    """Entries that lack one of the two languages, and the sentences of a memory."""

    @staticmethod
    def read(file: SourceFile, languages: Pair) -> "Termbase":
        pairs: dict[TermPair, None] = {}
        offered: set[str] = set()
        skipped = 0
        for concept in termbases.read(file, languages):
            offered.update(term.language for term in concept.terms)
            found = dict.fromkeys(_pairs(concept, languages))
            pairs |= found
            skipped += not found
        if offered and not pairs and not all(match_pair(languages, offered)):
            raise file.error(
                f"no terms from {languages.source} to {languages.target}; "
                f"it has {', '.join(sorted(offered))}"
            )
        return Termbase(languages, tuple(pairs), skipped)

    @staticmethod
    def of(pairs: Iterable[TermPair], languages: Pair) -> "Termbase":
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
        return Matcher(self.languages.source, terms)

    @cached_property
    def banned(self) -> Matcher[str]:
        """Finds the target words that are forbidden whatever the source says."""
        words = [p.target for p in self.pairs if not p.source and p.status is Status.FORBIDDEN]
        return Matcher(self.languages.target, ((word, word) for word in words))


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
            )
