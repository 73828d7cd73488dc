"""Translates a test set under one condition."""

from collections.abc import AsyncGenerator, Sequence

from termwise.base.concurrency import in_order
from termwise.engines.base import Generator
from termwise.evaluation.conditions import Task
from termwise.text import tagged
from termwise.translation import pipeline
from termwise.translation.item import Item
from termwise.translation.result import Origin, Translation
from termwise.translation.setup import Setup


def run(generator: Generator, tasks: Sequence[Task]) -> AsyncGenerator[Translation, None]:
    """With a caching generator, an interrupted run resumes, and conditions share their drafts."""

    async def translate(task: Task) -> Translation:
        setup, item = task
        return await pipeline.translate(generator, setup, tagged.parse(item.text), item.terms)

    return in_order(translate, tasks, pipeline.SEGMENTS_AT_ONCE)


def copy_best_match(setup: Setup, item: Item) -> Translation:
    """What the memory alone gives, without a model."""
    matches = (match for memory in setup.memories for match in memory.search(item.text))
    best = max(matches, key=lambda match: match.score, default=None)
    return Translation(item.text, best.unit.target if best else "", (), (), Origin("memory"))
