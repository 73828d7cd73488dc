"""Translates a test set under one condition."""

from collections.abc import AsyncGenerator, Sequence

from termwise.concurrency import in_order
from termwise.engines.base import Generator
from termwise.evaluation.conditions import Task
from termwise.formats import tagged
from termwise.translation import pipeline
from termwise.translation.result import Translation


def run(generator: Generator, tasks: Sequence[Task]) -> AsyncGenerator[Translation, None]:
    """With a caching generator, an interrupted run resumes, and conditions share their drafts."""

    async def translate(task: Task) -> Translation:
        job, item = task
        return await pipeline.translate(generator, job, tagged.parse(item.text), item.terms)

    return in_order(translate, tasks, pipeline.SEGMENTS_AT_ONCE)
