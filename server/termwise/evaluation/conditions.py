"""The ways of translating a test set that can be compared."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from termwise.concept import Status, TermPair
from termwise.evaluation.samples import Sample
from termwise.evaluation.scores import plain
from termwise.evaluation.term_success import has_substring
from termwise.formats import tagged
from termwise.terms.glossary import FoundTerm
from termwise.terms.termbase import Termbase
from termwise.translation.item import Item
from termwise.translation.job import Job
from termwise.words import fold

Task = tuple[Job, Item]


@dataclass(frozen=True)
class Experiment:
    job: Job
    samples: Sequence[Sample]
    seed: int

    def hints(self, job: Job, item: Item) -> list[FoundTerm]:
        found = job.find(tagged.parse(item.text).flat, Termbase.of(item.terms, job.languages))
        return [term for term in found if term.allowed]

    def bare_job(self) -> Job:
        """Without the files, but with the same demonstrations."""
        return replace(
            self.job, termbases=(), dictionaries=(), memories=(), mined=(), repairs=False
        )

    def with_hints(self, choose: Callable[[FoundTerm, Sample], Sequence[str]]) -> list[Task]:
        """Each hint's translations replaced by those that `choose` gives."""

        def item(sample: Sample) -> Item:
            pairs = (
                TermPair(term.text, target, Status.HINT)
                for term in self.hints(self.job, sample.item)
                for target in choose(term, sample)
            )
            return Item(sample.item.text, tuple(pairs))

        return [(self.bare_job(), item(sample)) for sample in self.samples]

    def with_job(self, job: Job) -> list[Task]:
        return [(job, sample.item) for sample in self.samples]


def _no_hints(experiment: Experiment) -> list[Task]:
    return experiment.with_hints(lambda *_: ())


def _unrepaired(experiment: Experiment, **left_out: Any) -> list[Task]:
    return experiment.with_job(replace(experiment.job, repairs=False, **left_out))


def _no_tags(experiment: Experiment) -> list[Task]:
    return [(experiment.job, replace(s.item, text=plain(s.item.text))) for s in experiment.samples]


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
        for term in experiment.hints(experiment.job, sample.item)
    }
    order = sorted(own)
    random.Random(experiment.seed).shuffle(order)
    other = dict(zip(order, order[1:] + order[:1], strict=True))
    return experiment.with_hints(lambda term, _: own[other[fold(term.text)]])


CONDITIONS: dict[str, Callable[[Experiment], list[Task]]] = {
    "no-hints": _no_hints,
    "hints": _unrepaired,
    "repair": lambda experiment: experiment.with_job(experiment.job),
    "no-memory": lambda experiment: _unrepaired(experiment, memories=(), mined=()),
    "mined-hints": lambda experiment: _unrepaired(experiment, memories=()),
    "similar": lambda experiment: _unrepaired(experiment, mined=()),
    "no-tags": _no_tags,
    "gold-hints": _gold,
    "random-hints": _random,
    "false-hints": _false,
}
