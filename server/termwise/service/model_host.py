"""The model: chosen when it is first needed, behind the queue and the cache."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from termwise.engines import selection
from termwise.engines.base import Engine
from termwise.engines.selection import Selection
from termwise.service.admission import Admission
from termwise.service.generation import CachedGenerator
from termwise.service.metrics import Metrics
from termwise.service.self_test import self_test
from termwise.service.shared_work import SharedWork
from termwise.store.answers import Answers
from termwise.text.languages import Pair


class ModelHost:
    def __init__(
        self, model: str | Selection | None, engine: str | None, answers: Answers, metrics: Metrics
    ) -> None:
        self.selected = model if isinstance(model, Selection) else None
        self._named = None if isinstance(model, Selection) else model, engine
        self._answers, self._metrics, self._selecting = answers, metrics, asyncio.Lock()
        self.admission = Admission(self._start)
        self._work = SharedWork(self.admission)

    async def selection(self, pair: Pair | None = None) -> Selection:
        """Downloads the model if need be, but does not load it."""
        if not self.selected:
            async with self._selecting:
                self.selected = self.selected or await selection.select(*self._named, pair)
        if pair:
            selection.check_languages(self.selected, pair)
        return self.selected

    async def _start(self) -> Engine:
        chosen = await self.selection()
        engine = await chosen.start()
        passed = (
            chosen.folder and chosen.folder / f"passed-{engine.name}-{chosen.model.prompt_style}"
        )
        if passed and not passed.exists():
            logging.getLogger("termwise").info("trying the model out, this once")
            try:
                await self_test(engine, chosen.model)
            except BaseException:
                await engine.close()
                raise
            with suppress(OSError):  # then it is tested again at the next start
                passed.parent.mkdir(parents=True, exist_ok=True)
                passed.touch()
        engine.on_tokens = self._metrics.count_tokens
        return engine

    async def generator(
        self,
        profile: str,
        no_cache: bool,
        on_preview: Callable[[str], None] | None = None,
        job: str = "",
    ) -> CachedGenerator:
        answers = None if no_cache else self._answers.of_job(job)
        return CachedGenerator(await self.selection(), self._work, answers, profile, on_preview)

    async def close(self) -> None:
        await self._work.close()
        await self.admission.close()
