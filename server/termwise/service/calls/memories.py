"""Confirming segments, and looking into memories."""

import asyncio
from collections.abc import Iterator

from termwise.base.errors import InputError
from termwise.formats.memories import tmx_writer
from termwise.memory.memory import ConfirmedMemory, Memory, closest
from termwise.service import limits
from termwise.service.requests import Options
from termwise.service.runtime import Calls
from termwise.service.setups import languages_of
from termwise.store.units import Match, Unit
from termwise.text import tagged


class MemoryCalls(Calls):
    async def confirm(
        self, options: Options, source: str, target: str, is_machine: bool = False
    ) -> None:
        """On the disk when this returns."""
        for text in (source, target):
            limits.check_segment(text)
            if not tagged.parse(text).text.strip():
                raise InputError("a confirmed segment needs a source and a target")
        await asyncio.to_thread(
            self._confirmed(self.resolved(options)).add, Unit(source, target, is_machine)
        )

    async def export_memory(self, options: Options) -> bytes:
        options = self.resolved(options)
        units = (unit for _, unit in self._confirmed(options).units.after())
        return await asyncio.to_thread(b"".join, tmx_writer.write(units, languages_of(options)))

    def _confirmed(self, options: Options) -> ConfirmedMemory:
        if not options.profile:  # or one customer's sentences would serve every unnamed job
            raise InputError("confirmed segments belong to a profile; name one")
        return self._runtime.memories.confirmed(options.profile, languages_of(options))

    async def search_memory(self, options: Options, text: str, limit: int) -> list[Match]:
        limits.check_segment(text)
        return closest(await self._memories(options), text)[:limit]

    async def read_units(self, options: Options) -> Iterator[Unit]:
        return (
            unit for memory in await self._memories(options) for _, unit in memory.units.after()
        )

    async def _memories(self, options: Options) -> list[Memory]:
        options = self.resolved(options)
        return [memory for own in await self._runtime.setups.memories(options) for memory in own]
