"""What all callers share, and what each part of the service starts from."""

import asyncio
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from termwise.documents.result import TranslatedDocument
from termwise.engines.base import Priority
from termwise.engines.selection import Selection
from termwise.service.caller import Caller
from termwise.service.memories import Memories
from termwise.service.metrics import Metrics
from termwise.service.model_host import ModelHost
from termwise.service.prefetch import Prefetcher
from termwise.service.requests import Job, Options
from termwise.service.resources import Resources
from termwise.service.setups import Setups
from termwise.store.answers import Answers
from termwise.store.store import Store


class Runtime:
    def __init__(self, model: str | Selection | None, engine: str | None, home: Path) -> None:
        self.home, self.store, self.metrics = home, Store(home), Metrics()
        self.answers = Answers(home, self.store.has_profile)
        self.model = ModelHost(model, engine, self.answers, self.metrics)
        self.resources, self.memories = Resources(self.store), Memories(self.store)
        self.setups = Setups(self.store, self.resources, self.memories)
        self.prefetcher = Prefetcher()
        self.in_work: Counter[Priority] = Counter()
        self.jobs: dict[str, tuple[Job, asyncio.Task[TranslatedDocument]]] = {}

    def forget_orphaned_jobs(self) -> None:
        for job, task in list(self.jobs.values()):
            if job.profile and not self.store.has_profile(job.profile):
                del self.jobs[job.id]
                task.cancel()

    async def close(self) -> None:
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
