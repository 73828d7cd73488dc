"""Confirming segments, and looking into memories."""

import asyncio
from collections.abc import Iterator
from dataclasses import astuple
from datetime import UTC, datetime

from termwise.base.errors import InputError
from termwise.formats.memories import tmx_writer
from termwise.formats.memories.properties import iso_date
from termwise.memory.memory import Memory, closest
from termwise.service import limits
from termwise.service.requests import Options
from termwise.service.runtime import Calls
from termwise.service.setups import languages_of
from termwise.store.units import NOWHERE, Context, Match, Unit
from termwise.text import tagged
from termwise.text.languages import Pair


class MemoryCalls(Calls):
    async def confirm(
        self,
        options: Options,
        source: str,
        target: str,
        is_machine: bool = False,
        author: str = "",
        context: Context = NOWHERE,
    ) -> None:
        """On the disk when this returns."""
        for text in (source, target):
            limits.check_segment(text)
            if not tagged.parse(text).text.strip():
                raise InputError("a confirmed segment needs a source and a target")
        limits.check_length("the author", author, limits.LONGEST_TERM)
        for texts in astuple(context):
            limits.check_length("the context", "".join(texts), limits.LONGEST_SEGMENT)
        unit = Unit(source, target, is_machine, iso_date(datetime.now(UTC)), author, context)
        await asyncio.to_thread(self._runtime.memories.confirmed(*self._owner(options)).add, unit)

    async def export_memory(self, options: Options) -> bytes:
        """All that a translation in these languages would use, each in its own regions."""
        profile, languages = self._owner(options)
        memories = self._runtime.memories.all_confirmed(profile, languages)
        units = ((unit, own.languages) for own in memories for _, unit in own.units.after())
        return await asyncio.to_thread(b"".join, tmx_writer.write_each(units, languages.source))

    def _owner(self, asked: Options) -> tuple[str, Pair]:
        options = self.resolved(asked)
        if not options.profile:  # or one customer's sentences would serve every unnamed job
            raise InputError("confirmed segments belong to a profile; name one")
        return options.profile, languages_of(options)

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
