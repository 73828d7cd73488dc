"""All that a user can ask for, through whichever door. Each instance serves one caller."""

from pathlib import Path
from typing import Self

from termwise.base.disk import default_home
from termwise.engines.selection import Selection
from termwise.service.caller import Caller
from termwise.service.calls.evaluating import EvaluatingCalls
from termwise.service.calls.exchange import ExchangeCalls
from termwise.service.calls.jobs import JobCalls
from termwise.service.calls.memories import MemoryCalls
from termwise.service.calls.messages import MessageCalls
from termwise.service.calls.mining import MiningCalls
from termwise.service.calls.models import ModelCalls
from termwise.service.calls.profiles import ProfileCalls
from termwise.service.calls.review import ReviewCalls
from termwise.service.calls.terms import TermCalls
from termwise.service.calls.texts import TextCalls
from termwise.service.runtime import Runtime

ModelChoice = str | Selection | None


class Service(
    JobCalls,
    ReviewCalls,
    TextCalls,
    ExchangeCalls,
    MessageCalls,
    MiningCalls,
    TermCalls,
    MemoryCalls,
    ProfileCalls,
    EvaluatingCalls,
    ModelCalls,
):
    @classmethod
    def open(
        cls, model: ModelChoice = None, engine: str | None = None, home: Path | None = None
    ) -> Self:
        """For the machine's owner, who may do everything."""
        runtime = Runtime(model, engine, home or default_home())
        return cls(runtime, Caller(runtime.store))

    async def close(self) -> None:
        await self._runtime.close()
