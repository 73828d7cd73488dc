"""The memories that requests name, and the hints mined from them."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from termwise.base.errors import EngineError
from termwise.memory.memory import ConfirmedMemory, Memory
from termwise.mining import mined
from termwise.store.store import Store
from termwise.terms.dictionary import Dictionary
from termwise.text.languages import Pair, match_pair
from termwise.translation.brief import Example

_MOST_CONFIRMED = 64


class Hints(NamedTuple):
    pairs: Dictionary
    frequent_words: frozenset[str]
    demonstrations: tuple[Example, ...]


class Memories:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._confirmed: dict[Path, ConfirmedMemory] = {}
        self._mining: WeakKeyDictionary[Memory, dict[str, asyncio.Task[Hints | None]]]
        self._mining = WeakKeyDictionary()
        self._one_at_a_time = asyncio.Lock()
        self.mined_count = 0

    def confirmed(self, profile: str, languages: Pair) -> ConfirmedMemory:
        """The profile's own segments in exactly these languages."""
        folder = self._store.confirmed_folder(profile) / "_".join(languages)
        memory = self._confirmed.pop(folder, None)
        # Another process may have deleted the profile, and made a new one of that name.
        if not memory or memory.is_deleted:
            memory = ConfirmedMemory(folder, languages)
        self._confirmed[folder] = memory
        if len(self._confirmed) > _MOST_CONFIRMED:
            del self._confirmed[next(iter(self._confirmed))]
        return memory

    async def forget_deleted(self, imported: Sequence[Memory]) -> None:
        """Those of deleted profiles, and the mining of these."""
        folders = {self._store.confirmed_folder(own.name) for own in self._store.profiles()}
        self._confirmed = {f: own for f, own in self._confirmed.items() if f.parent in folders}
        for memory in imported:
            memory.release()
        await _stop([task for own in imported for task in self._mining.pop(own, {}).values()])

    def confirmed_pairs(self, profile: str) -> frozenset[Pair]:
        folders = self._store.confirmed_folder(profile).glob("*_*") if profile else ()
        return frozenset(Pair(*folder.name.split("_")) for folder in folders)

    def all_confirmed(self, profile: str, languages: Pair) -> list[ConfirmedMemory]:
        """Those that exist for these languages, the exact regions first."""
        fitting = [
            own for own in self.confirmed_pairs(profile) if match_pair(languages, own) == own
        ]
        return [
            self.confirmed(profile, own)
            for own in sorted(fitting, key=lambda p: (p != languages, p))
        ]

    async def hints(
        self, memories: Sequence[Memory], languages: Pair, wait: bool, aligner: str
    ) -> list[Hints]:
        """Without `wait`, a memory that is still being mined gives none yet."""
        ready = []
        for memory in memories:
            task = self._task(memory, languages, aligner)
            if wait:
                await asyncio.wait([task])
            if task.done() and not task.cancelled():
                ready.append(task.result())
        return list(filter(None, ready))

    def is_mining(self, memories: Sequence[Memory], languages: Pair) -> bool:
        tasks = [self._task(memory, languages, mined.ALIGNERS[0]) for memory in memories]
        return not all(task.done() for task in tasks)

    def _task(self, memory: Memory, languages: Pair, aligner: str) -> asyncio.Task[Hints | None]:
        tasks = self._mining.setdefault(memory, {})
        if aligner not in tasks:
            tasks[aligner] = asyncio.create_task(self._mine(memory, languages, aligner))
        return tasks[aligner]

    async def _mine(self, memory: Memory, languages: Pair, aligner: str) -> Hints | None:
        def load() -> Hints | None:
            if not (found := mined.stored(memory, aligner)):
                return None
            pairs = found.hints(languages)
            return Hints(pairs, found.frequent_words, found.demonstrations(pairs, languages.target))

        try:
            if hints := await asyncio.to_thread(load):
                return hints
            async with self._one_at_a_time:
                logging.getLogger("termwise").info("mining a memory for hints, this once")
                await mined.mine(memory, languages, aligner)
            return await asyncio.to_thread(load)
        except EngineError:  # translation can do without
            logging.getLogger("termwise").warning("mining failed; `termwise mine` tells why")
            return None
        finally:
            self.mined_count += 1

    async def close(self) -> None:
        await _stop([task for own in self._mining.values() for task in own.values()])
        for memory in self._confirmed.values():
            memory.units.close()


async def _stop(tasks: Sequence[asyncio.Task[Hints | None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
