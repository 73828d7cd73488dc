"""Import, search and mining at scale, beside translate-toolkit's matcher (pip install it first).

python benchmarks/memory.py --from de --to en --corpus MEMORY... --queries SET...

Large memories are made from the corpus: its units, then copies with some words exchanged.
Each step runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from termwise.formats.memories import memories, tmx_writer
from termwise.formats.source import SourceFile
from termwise.memory.memory import imported, plain
from termwise.mining import mined
from termwise.store.units import Unit
from termwise.text.languages import Pair

PEER_QUERIES = 40


def varied(text: str, words: list[str], chance: random.Random, share: float) -> str:
    return " ".join(chance.choice(words) if chance.random() < share else w for w in text.split())


def grown(corpus: list[Unit], size: int) -> Iterator[Unit]:
    chance = random.Random(1)
    words = [[word for unit in corpus for word in unit[side].split()] for side in (0, 1)]
    copies = (
        Unit(*(varied(unit[side], words[side], chance, 0.3) for side in (0, 1)))
        for unit in itertools.cycle(corpus)
    )
    return itertools.islice(itertools.chain(corpus, copies), size)


def peak_megabytes() -> int:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) // 1024


def ours(path: Path, pair: Pair, queries: list[str]) -> tuple[float, float, int, list[float]]:
    start = time.perf_counter()
    memory = imported(SourceFile.at(path), pair, path.with_suffix(""))
    ready = time.perf_counter()
    best = [max((match.score for match in memory.search(q)), default=0) for q in queries]
    return ready - start, (time.perf_counter() - ready) / len(queries), peak_megabytes(), best


def peer(path: Path, queries: list[str]) -> tuple[float, float, int]:
    from translate.search.match import matcher  # noqa: PLC0415
    from translate.storage.tmx import tmxfile  # noqa: PLC0415

    start = time.perf_counter()
    # With more candidates it fails on a tie; by default it would skip texts over 70 characters.
    search = matcher(tmxfile.parsefile(str(path)), 1, min_similarity=70, max_length=1000)
    ready = time.perf_counter()
    for query in queries:
        search.matches(query)
    return ready - start, (time.perf_counter() - ready) / len(queries), peak_megabytes()


def alone(step: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(step, *arguments).result()


def report(name: str, load: float, query: float, megabytes: int) -> None:
    print(f"{name}: import {load:.1f} s, {query * 1000:.2f} ms a query, {megabytes} MB", flush=True)


def recall(sources: list[str], queries: list[str], scores: list[float]) -> str:
    scorer, found = Levenshtein.normalized_similarity, []
    for query, score in zip(queries, scores, strict=True):
        if best := process.extractOne(query, sources, scorer=scorer, score_cutoff=0.7):
            found.append(score >= 100 * best[1] - 1e-6)
    return f"{sum(found)} of {len(found)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--from", dest="source", required=True)
    parser.add_argument("--to", dest="target", required=True)
    parser.add_argument("--corpus", nargs="+", required=True)
    parser.add_argument("--queries", nargs="+", required=True)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--seed", type=int, default=2)
    asked = parser.parse_args()
    pair = Pair.parse(asked.source, asked.target)
    corpus, unseen = (
        [unit for path in paths for unit in memories.read(SourceFile.at(path), pair) if unit]
        for paths in (asked.corpus, asked.queries)
    )
    queries = [plain(unit.source) for unit in random.Random(asked.seed).sample(unseen, 2000)]
    with tempfile.TemporaryDirectory() as scratch:
        for size in asked.sizes:
            path = Path(scratch, f"{size}.tmx")
            with path.open("wb") as stream:
                stream.writelines(tmx_writer.write(grown(corpus, size), pair))
            *figures, scores = alone(ours, path, pair, queries)
            report(f"Termwise, {size} units", *figures)
            if size != asked.sizes[0]:
                continue
            report(f"translate-toolkit, {size} units", *alone(peer, path, queries[:PEER_QUERIES]))
            sources = [plain(unit.source) for unit in grown(corpus, size)]
            print(
                f"best match found where it scores 70 or more: {recall(sources, queries, scores)}"
            )
            memory = imported(SourceFile.at(path), pair, path.with_suffix(""))
            start = time.perf_counter()
            asyncio.run(mined.mine(memory, pair))
            print(f"mining {size} units: {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
