"""The ways of translating a test set that can be compared."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from termwise.evaluation.samples import Sample
from termwise.evaluation.scores import plain
from termwise.evaluation.term_success import has_substring
from termwise.terms.glossary import FoundTerm
from termwise.terms.termbase import Termbase
from termwise.text import tagged
from termwise.text.concept import Status, TermPair
from termwise.text.words import fold
from termwise.translation.item import Item
from termwise.translation.setup import Setup

Task = tuple[Setup, Item]


@dataclass(frozen=True)
class Experiment:
    setup: Setup
    samples: Sequence[Sample]
    seed: int

    def hints(self, setup: Setup, item: Item) -> list[FoundTerm]:
        found = setup.find(tagged.parse(item.text).flat, Termbase.of(item.terms, setup.languages))
        return [term for term in found if term.allowed]

    def bare_setup(self) -> Setup:
        """Without the files, but with the same demonstrations."""
        return replace(
            self.setup, termbases=(), dictionaries=(), memories=(), mined=(), repairs=False
        )

    def with_hints(self, choose: Callable[[FoundTerm, Sample], Sequence[str]]) -> list[Task]:
        """Each hint's translations replaced by those that `choose` gives."""

        def item(sample: Sample) -> Item:
            pairs = (
                TermPair(term.text, target, Status.HINT)
                for term in self.hints(self.setup, sample.item)
                for target in choose(term, sample)
            )
            return Item(sample.item.text, tuple(pairs))

        return [(self.bare_setup(), item(sample)) for sample in self.samples]

    def with_setup(self, setup: Setup) -> list[Task]:
        return [(setup, sample.item) for sample in self.samples]


def _no_hints(experiment: Experiment) -> list[Task]:
    return experiment.with_hints(lambda *_: ())


def _unrepaired(experiment: Experiment, **left_out: Any) -> list[Task]:
    return experiment.with_setup(replace(experiment.setup, repairs=False, **left_out))


def _no_tags(experiment: Experiment) -> list[Task]:
    return [
        (experiment.setup, replace(s.item, text=plain(s.item.text))) for s in experiment.samples
    ]


def _gold(experiment: Experiment) -> list[Task]:
    def in_reference(term: FoundTerm, sample: Sample) -> list[str]:
        return [target for target in term.allowed if has_substring([target], sample.reference)][:1]

    return experiment.with_hints(in_reference)


def _random(experiment: Experiment) -> list[Task]:
    chance = random.Random(experiment.seed)
    return experiment.with_hints(lambda term, _: [chance.choice(term.allowed)])


def _false(experiment: Experiment) -> list[Task]:
    """Each word gets a translation of another word."""
    own = {
        fold(term.text): term.allowed[:1]
        for sample in experiment.samples
        for term in experiment.hints(experiment.setup, sample.item)
    }
    order = sorted(own)
    random.Random(experiment.seed).shuffle(order)
    other = dict(zip(order, order[1:] + order[:1], strict=True))
    return experiment.with_hints(lambda term, _: own[other[fold(term.text)]])


BEST_MATCH = "best-match"
CONDITIONS: dict[str, Callable[[Experiment], list[Task]]] = {
    "no-hints": _no_hints,
    "hints": _unrepaired,
    "repair": lambda experiment: experiment.with_setup(experiment.setup),
    "no-memory": lambda experiment: _unrepaired(experiment, memories=(), mined=()),
    "mined-hints": lambda experiment: _unrepaired(experiment, memories=()),
    "similar": lambda experiment: _unrepaired(experiment, mined=()),
    "no-tags": _no_tags,
    "gold-hints": _gold,
    "random-hints": _random,
    "false-hints": _false,
}
