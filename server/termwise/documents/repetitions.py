"""One source with two targets, and one target for two sources, across checked files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from termwise.checks.finding import TWO_SOURCES, TWO_TARGETS, Finding
from termwise.checks.review import ALL
from termwise.documents.checking import Checked
from termwise.documents.result import Row
from termwise.text.languages import Pair
from termwise.text.rules import rules
from termwise.text.segment import Segment
from termwise.text.words import folded_words

_LONGEST_QUOTE = 60
_ACCELERATOR = regex.compile(r"\([&_]\w\)|[&_](?=\p{L})")


class CheckedFile(NamedTuple):
    name: str
    languages: Pair
    segments: Sequence[Checked]


class _Unit(NamedTuple):
    place: tuple[int, int]
    """The indexes of its file and of its segment."""
    scope: tuple[Pair, str]
    """A file's own context tells two uses of a source apart."""
    source: str
    target: str


def _plain(segment: Segment) -> str:
    return " ".join(_ACCELERATOR.sub("", segment.flat).split())


def _wording(text: str, language: str) -> tuple[str, ...]:
    """Without what a translation need not show: case, punctuation, articles, a plural, spelling."""
    own = rules(language)
    said = folded_words(text)
    articles = own.indefinite_articles.split()
    return tuple(
        word.removesuffix("s")
        for word in said
        if word not in articles and not regex.fullmatch(own.definite_article, f"{word} ")
    )


def _strays(
    units: list[_Unit], shared: Callable[[_Unit], object], differing: Callable[[_Unit], object]
) -> Iterator[tuple[_Unit, _Unit]]:
    """Each unit that departs from the commonest, or else the first, of its group; with that."""
    groups: defaultdict[object, list[_Unit]] = defaultdict(list)
    for unit in units:
        groups[unit.scope, shared(unit)].append(unit)
    for group in (group for group in groups.values() if len(group) > 1):
        keys = list(map(differing, group))
        usual = Counter(keys).most_common(1)[0][0]
        model = group[keys.index(usual)]
        yield from ((unit, model) for unit, key in zip(group, keys, strict=True) if key != usual)


def with_repetitions(files: Sequence[CheckedFile]) -> list[list[Row]]:
    """Each file's rows, with the findings that only all of them together show."""
    units = [
        _Unit((f, s), (file.languages, slot.context), _plain(done.source), _plain(done.target))
        for f, file in enumerate(files)
        for s, (done, slot, _) in enumerate(file.segments)
        # A message's branches share their sources, and often their targets.
        if done.target.parts and not slot.whole
    ]
    found: defaultdict[tuple[int, int], list[Finding]] = defaultdict(list)

    def taking_part(id_: str) -> list[_Unit]:
        ignored = (files[unit.place[0]].segments[unit.place[1]].ignored for unit in units)
        return [unit for unit, off in zip(units, ignored, strict=True) if not off & {id_, ALL}]

    def where(other: _Unit, own: _Unit) -> str:
        file, number = files[other.place[0]], other.place[1]
        label = file.segments[number].slot.label or str(number + 1)
        name = "" if other.place[0] == own.place[0] else f"{file.name} "
        return name + (label if " " in label else f"segment {label}")

    for own, other in _strays(taking_part(TWO_TARGETS.id), lambda u: u.source, lambda u: u.target):
        message = f'{where(other, own)} has this source as "{_cut(other.target)}"'
        found[own.place].append(TWO_TARGETS.finding(message))
    for own, other in _strays(
        taking_part(TWO_SOURCES.id),
        lambda unit: unit.target,
        lambda unit: "".join(_wording(unit.source, unit.scope[0].source)),
    ):
        message = f'{where(other, own)} has this target for "{_cut(other.source)}"'
        found[own.place].append(TWO_SOURCES.finding(message))
    return [
        [_with(one, found.get((f, s), [])) for s, one in enumerate(file.segments)]
        for f, file in enumerate(files)
    ]


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _with(checked: Checked, findings: list[Finding]) -> Row:
    result = replace(checked.result, findings=(*checked.result.findings, *findings))
    return Row(checked.slot.label, result.as_text())
