"""The pairs mined from a memory: computed once, and kept beside its units."""

import os
import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import astuple, dataclass
from importlib import import_module, util
from itertools import islice
from pathlib import Path

from filelock import FileLock

from termwise.base.errors import EngineError, InputError
from termwise.checks.completeness import expected_length
from termwise.engines.guard import defuse
from termwise.engines.worker import Message, Worker, run_child
from termwise.memory.memory import UNITS_FILE, Memory, plain
from termwise.mining.induction import MinedPair, induce
from termwise.store.units import Units
from termwise.terms.dictionary import Dictionary, commonest_words, find_hints, frequent_in
from termwise.text.concept import TermPair
from termwise.text.languages import Pair
from termwise.text.words import fold
from termwise.translation.brief import Example, hints_for

ALIGNERS = ("statistical", "mbert")
_VERSION = 2
_NEWEST_UNITS = 200_000
# Wrong hints do harm. A hint must be what the memory's translators mostly chose.
_LEAST_SHARE = 0.4
_LEAST_COUNT = 2
_EVERYDAY_WORDS = 200
_DEMONSTRATIONS = 8


@dataclass(frozen=True)
class Mined:
    pairs: list[MinedPair]
    frequent_words: frozenset[str]
    samples: list[tuple[str, str]]
    """Units of an ordinary length, drawn at random."""

    def hints(self, languages: Pair) -> Dictionary:
        everyday = commonest_words(languages.source, _EVERYDAY_WORDS) or self.frequent_words
        trusted = (
            TermPair(pair.source, pair.target)
            for pair in self.pairs
            if pair.share >= _LEAST_SHARE
            and pair.count >= _LEAST_COUNT
            and fold(pair.source) not in everyday
        )
        return Dictionary(trusted, languages.target, is_mined=True)

    def demonstrations(self, hints: Dictionary, language: str) -> tuple[Example, ...]:
        """They show the customer's style, and cost nothing: every prompt starts with them."""
        examples = (
            Example(defuse(one), defuse(other), language, hints_for(find_hints(one, [hints], ())))
            for one, other in self.samples
        )
        chosen = tuple(islice((e for e in examples if len(e.hints) > 1), _DEMONSTRATIONS))
        return chosen if len(chosen) == _DEMONSTRATIONS else ()


def _samples(texts: list[tuple[str, str]], languages: Pair) -> list[tuple[str, str]]:
    def is_ordinary(source: str, target: str) -> bool:
        ratio = len(target) / max(expected_length(source, languages), 1)
        return 40 < len(source) < 140 and 0.8 < ratio < 1.4 and source != target

    ordinary = [pair for pair in dict.fromkeys(texts) if is_ordinary(*pair)]
    return random.Random(0).sample(ordinary, min(len(ordinary), 100))


def _note_name(aligner: str) -> str:
    return f"mined-{_VERSION}-{aligner}"


def stored(memory: Memory, aligner: str = ALIGNERS[0]) -> Mined | None:
    if (note := memory.units.note(_note_name(aligner))) is None:
        return None
    pairs = [MinedPair(*fields) for fields in note["pairs"]]
    return Mined(pairs, frozenset(note["frequent"]), note["samples"])


async def mine(memory: Memory, languages: Pair, aligner: str = ALIGNERS[0]) -> None:
    """Work out what `stored` gives, in a process of its own that yields to translation."""
    if aligner not in ALIGNERS:
        raise InputError(f"unknown aligner {aligner}: use {' or '.join(ALIGNERS)}")
    if aligner == "mbert" and not (util.find_spec("torch") and util.find_spec("transformers")):
        raise InputError('the mbert aligner needs Termwise installed with the extra "encoders"')
    if not memory.folder:
        raise EngineError("mining needs room on the disk")
    setup = {"folder": str(memory.folder), "languages": languages, "aligner": aligner}
    worker, _ = await Worker.start("mining", "termwise.mining.mined", setup)
    await worker.close()


def _mine(setup: Message, reply: Callable[[Message], None]) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    folder, name = Path(setup["folder"]), _note_name(setup["aligner"])
    languages = Pair(*setup["languages"])
    with FileLock(folder / "mining.lock"), closing(Units(folder / UNITS_FILE)) as units:
        if units.note(name) is None:
            newest = units.after(max(units.last_id() - _NEWEST_UNITS, 0))
            texts = [(plain(u.source), plain(u.target)) for _, u in newest if not u.is_machine]
            align = import_module(f"termwise.alignment.{setup['aligner']}").align
            pairs = list(map(astuple, induce(texts, languages, align)))
            frequent = sorted(frequent_in(source for source, _ in texts))
            units.set_note(
                name, {"pairs": pairs, "frequent": frequent, "samples": _samples(texts, languages)}
            )
    reply({})


if __name__ == "__main__":
    run_child(_mine)
