"""What all callers share, and what each part of the service starts from."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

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
from termwise.store.database import close_idle
from termwise.store.store import Store


class Runtime:
    def __init__(self, model: str | Selection | None, engine: str | None, home: Path) -> None:
        self.home, self.store, self.metrics = home, Store(home), Metrics()
        self.answers = Answers(home, self.store.has_profile, self.store.jobs.has)
        self.model = ModelHost(model, engine, self.answers, self.metrics)
        self.resources, self.memories = Resources(self.store.files), Memories(self.store)
        self.setups = Setups(self.store, self.resources, self.memories)
        self.prefetcher = Prefetcher()
        self.in_work: Counter[Priority] = Counter()
        self.job_work = JobWork(self.store.jobs)

    async def remove(self, profiles: Sequence[str] = (), jobs: Sequence[str] = ()) -> None:
        """With all their text."""
        jobs = [*jobs, *(job for job, own in self.store.jobs.profiles().items() if own in profiles)]
        await self.job_work.stop(jobs)
        # Before, so that a removal which is cut short can be repeated. After, for late answers.
        await asyncio.to_thread(self.answers.forget, profiles, jobs)
        self.store.files.delete_unnamed(self.store.jobs.remove(jobs))
        for profile in profiles:
            self.store.delete_profile(profile)
        await asyncio.to_thread(self.answers.forget, profiles, jobs)
        await self.erase_deleted()

    async def erase_deleted(self) -> None:
        await self.let_go()
        await asyncio.to_thread(self.store.erase_deleted)

    async def let_go(self) -> None:
        """Of all that this process or another has deleted."""
        await self.job_work.keep_only(self.store.jobs.profiles())
        self.setups.forget()
        await self.memories.forget_deleted(self.resources.forget_deleted())
        close_idle()

    async def close(self) -> None:
        await self.job_work.close()
        await self.prefetcher.close()
        await self.model.close()
        await self.memories.close()
        self.resources.close()
        self.answers.close()
        self.store.close()
        close_idle()


@dataclass(frozen=True)
class Calls:
    _runtime: Runtime
    _caller: Caller

    def _allowed(self, asked: Options) -> Options:
        """Every call with options passes here."""
        if not self._caller.profiles:
            return asked
        profile, files = self._caller.profile(asked.profile), asked.files.mapped(self._caller.file)
        return replace(asked, profile=profile, files=files)

    def _as_owner(self) -> Self:
        """For work that was allowed, and goes on after the call."""
        return replace(self, _caller=Caller(self._runtime.store))

    def resolved(self, asked: Options) -> Options:
        """With what the request leaves open filled in from its profile."""
        return self._runtime.setups.resolved(self._allowed(asked))
