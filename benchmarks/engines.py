"""Hints against no hints, and OpenVINO against llama.cpp, through gRPC, in one run.

python benchmarks/engines.py SET.jsonl --from en --to es
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from termwise import Client, Item
from termwise.cli.console import print_table
from termwise.evaluation import samples
from termwise.evaluation.scores import Scorer
from termwise.formats.source import SourceFile
from termwise.languages import Pair
from termwise.translation.job import Job


@contextmanager
def served(model: str, engine: str) -> Iterator[Client]:
    command = [sys.executable, "-m", "termwise", "serve", "--grpc", "127.0.0.1:0"]
    command += ["--model", model, "--engine", engine]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            announcement = next(line for line in server.stderr or () if line.startswith("serving"))
            with Client(announcement.split()[-1]) as client:
                yield client
        finally:
            server.terminate()


def timed(client: Client, items: list[Item], pair: Pair, batched: bool) -> tuple[list[str], float]:
    """The first item only warms the prompt's prefix."""
    settings = {"no_cache": True, "no_repair": True}

    def alone(item: Item) -> str:
        return client.translate(item.text, *pair, terms=item.terms, **settings).target

    alone(items[0])
    start = time.perf_counter()
    if batched:
        outputs = [result.target for result in client.translate_many(items[1:], *pair, **settings)]
    else:
        outputs = list(map(alone, items[1:]))
    return outputs, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("--from", dest="source", required=True)
    parser.add_argument("--to", dest="target", required=True)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--first", type=int, default=100, help="the first row that is scored")
    parser.add_argument("--count", type=int, default=200)
    asked = parser.parse_args()
    pair = Pair.parse(asked.source, asked.target)
    rows = samples.read(SourceFile.at(asked.set), pair)[asked.first - 1 :][: asked.count + 1]
    hinted = [row.item for row in rows]
    runs = {}
    with served(asked.model, "openvino") as client:
        bare = [replace(item, terms=()) for item in hinted]
        runs["OpenVINO, one stream, no hints"] = timed(client, bare, pair, batched=True)
        runs["OpenVINO, one stream, hints"] = timed(client, hinted, pair, batched=True)
    with served(asked.model, "llamacpp") as client:
        runs["llama.cpp, a request a segment, hints"] = timed(client, hinted, pair, batched=False)
    scorer, peer_seconds = Scorer(Job(pair), rows[1:]), list(runs.values())[-1][1]
    table = []
    for name, (outputs, seconds) in runs.items():
        scores = scorer.score(outputs)
        figures = (seconds, peer_seconds / seconds, scores.chrf, scores.terms or 0)
        table.append([name, *(f"{figure:.1f}" for figure in figures)])
    print_table(["way", "seconds", "speed-up", "chrF++", "terms %"], table)


if __name__ == "__main__":
    main()
