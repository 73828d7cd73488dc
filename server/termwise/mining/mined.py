"""The pairs mined from a memory: computed once, and kept beside its units."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import astuple, dataclass
from importlib import import_module, util
from pathlib import Path

from filelock import FileLock

from termwise.concept import TermPair
from termwise.engines.worker import Message, Worker, run_child
from termwise.errors import InputError
from termwise.languages import Pair
from termwise.memory.memory import UNITS_FILE, Memory, plain
from termwise.mining.induction import MinedPair, induce
from termwise.store.units import Units
from termwise.terms.dictionary import Dictionary, frequent_in

ALIGNERS = ("statistical", "mbert")
_VERSION = 1
_NEWEST_UNITS = 200_000
# Wrong hints do harm. A hint must be what the memory's translators mostly chose.
_LEAST_SHARE = 0.4
_LEAST_COUNT = 2


@dataclass(frozen=True)
class Mined:
    pairs: list[MinedPair]
    frequent_words: frozenset[str]

    def hints(self, language: str) -> Dictionary:
        trusted = (
            TermPair(pair.source, pair.target)
            for pair in self.pairs
            if pair.share >= _LEAST_SHARE and pair.count >= _LEAST_COUNT
        )
        return Dictionary(trusted, language)


def _note_name(aligner: str) -> str:
    return f"mined-{_VERSION}-{aligner}"


def stored(memory: Memory, aligner: str = ALIGNERS[0]) -> Mined | None:
    if (note := memory.units.note(_note_name(aligner))) is None:
        return None
    return Mined([MinedPair(*fields) for fields in note["pairs"]], frozenset(note["frequent"]))


async def mine(memory: Memory, languages: Pair, aligner: str = ALIGNERS[0]) -> None:
    """Work out what `stored` gives, in a process of its own that yields to translation."""
    if aligner not in ALIGNERS:
        raise InputError(f"unknown aligner {aligner}: use {' or '.join(ALIGNERS)}")
    if aligner == "mbert" and not (util.find_spec("torch") and util.find_spec("transformers")):
        raise InputError('the mbert aligner needs Termwise installed with the extra "mbert"')
    setup = {"folder": str(memory.folder), "languages": languages, "aligner": aligner}
    worker, _ = await Worker.start("mining", "termwise.mining.mined", setup)
    await worker.close()


def _mine(setup: Message, reply: Callable[[Message], None]) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    folder, name = Path(setup["folder"]), _note_name(setup["aligner"])
    with FileLock(folder / "mining.lock"), closing(Units(folder / UNITS_FILE)) as units:
        if units.note(name) is None:
            newest = units.after(max(units.last_id() - _NEWEST_UNITS, 0))
            texts = [(plain(u.source), plain(u.target)) for _, u in newest if not u.is_machine]
            align = import_module(f"termwise.alignment.{setup['aligner']}").align
            pairs = induce(texts, Pair(*setup["languages"]), align)
            frequent = sorted(frequent_in(source for source, _ in texts))
            units.set_note(name, {"pairs": list(map(astuple, pairs)), "frequent": frequent})
    reply({})


if __name__ == "__main__":
    run_child(_mine)
