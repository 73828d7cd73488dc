"""The model: chosen when it is first needed, behind the queue and the cache."""

import asyncio
from collections.abc import Callable

from termwise.engines import selection
from termwise.engines.base import Engine
from termwise.engines.selection import Selection
from termwise.service.admission import Admission
from termwise.service.generation import CachedGenerator
from termwise.service.metrics import Metrics
from termwise.service.shared_work import SharedWork
from termwise.store.answers import Answers


class ModelHost:
    def __init__(
        self, model: str | Selection | None, engine: str | None, answers: Answers, metrics: Metrics
    ) -> None:
        self.selected = model if isinstance(model, Selection) else None
        self._named = None if isinstance(model, Selection) else model, engine
        self._answers, self._metrics, self._selecting = answers, metrics, asyncio.Lock()
        self.admission = Admission(self._start)
        self._work = SharedWork(self.admission)

    async def selection(self) -> Selection:
        """Downloads the model if need be, but does not load it."""
        async with self._selecting:
            self.selected = self.selected or await selection.select(*self._named)
            return self.selected

    async def _start(self) -> Engine:
        engine = await (await self.selection()).start()
        engine.on_tokens = self._metrics.count_tokens
        return engine

    async def generator(
        self, profile: str, no_cache: bool, on_preview: Callable[[str], None] | None = None
    ) -> CachedGenerator:
        chosen, answers = (
            self.selected or await self.selection(),
            None if no_cache else self._answers,
        )
        return CachedGenerator(chosen, self._work, answers, profile, on_preview)

    async def close(self) -> None:
        await self._work.close()
        await self.admission.close()
