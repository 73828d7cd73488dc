"""What all callers share, and what each part of the service starts from."""

import asyncio
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from termwise.engines.base import Priority
from termwise.engines.selection import Selection
from termwise.service.caller import Caller
from termwise.service.job_work import JobWork
from termwise.service.memories import Memories
from termwise.service.metrics import Metrics
from termwise.service.model_host import ModelHost
from termwise.service.prefetch import Prefetcher
from termwise.service.requests import Options
from termwise.service.resources import Resources
from termwise.service.setups import Setups
from termwise.store.answers import Answers
from termwise.store.store import Store


class Runtime:
    def __init__(self, model: str | Selection | None, engine: str | None, home: Path) -> None:
        self.home, self.store, self.metrics = home, Store(home), Metrics()
        self.answers = Answers(home, self.store.has_profile, self.store.jobs.has)
        self.model = ModelHost(model, engine, self.answers, self.metrics)
        self.resources, self.memories = Resources(self.store), Memories(self.store)
        self.setups = Setups(self.store, self.resources, self.memories)
        self.prefetcher = Prefetcher()
        self.in_work: Counter[Priority] = Counter()
        self.job_work = JobWork(self.store.jobs)

    async def remove_jobs(self, ids: list[str]) -> None:
        await self.job_work.stop(ids)
        for id_ in ids:  # first, so that a removal which is cut short can be repeated
            self.answers.forget_job(id_)
        await asyncio.to_thread(self.store.jobs.remove, ids)

    async def close(self) -> None:
        await self.job_work.close()
        await self.prefetcher.close()
        await self.model.close()
        await self.memories.close()
        self.answers.close()
        self.store.close()


@dataclass(frozen=True)
class Calls:
    _runtime: Runtime
    _caller: Caller

    def _allowed(self, asked: Options) -> Options:
        """Every call with options passes here."""
        profile = self._caller.profile(asked.profile)
        return asked if profile == asked.profile else replace(asked, profile=profile)

    def resolved(self, asked: Options) -> Options:
        """With what the request leaves open filled in from its profile."""
        return self._runtime.setups.resolved(self._allowed(asked))
