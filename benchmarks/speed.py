"""Termwise beside stock llama.cpp on the same GGUF file. Checks and repair on, cache off.

pip install llama-cpp-python
python benchmarks/speed.py SET.jsonl en es MEMORY_SET.jsonl MEMORY.jsonl de en
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import httpx

import peer
from serving import Served, served
from termwise import Translator
from termwise.engines import selection
from termwise.evaluation import samples
from termwise.evaluation.samples import Sample
from termwise.evaluation.scores import Scorer
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair
from termwise.translation.setup import Setup

FEW = 12


class Case:
    """Some segments, and what the peer made of each."""

    def __init__(self, name: str, rows: Sequence[Sample], pair: Pair, warm_up: Sample) -> None:
        self.name, self.rows, self.pair, self.warm_up = name, rows, pair, warm_up
        self.peer: list[tuple[str, float]] = []

    def first(self, name: str, count: int) -> Case:
        case = Case(name, self.rows[:count], self.pair, self.warm_up)
        case.peer = self.peer[:count]
        return case

    def run_peer(self, chat: peer.Chat) -> None:
        chat(peer.messages(self.warm_up.item, self.pair))
        self.peer = [timed(partial(chat, peer.messages(row.item, self.pair))) for row in self.rows]

    def show_peer(self, way: str = "the peer") -> None:
        self.show(way, [text for text, _ in self.peer], sum(seconds for _, seconds in self.peer))

    def show(self, way: str, outputs: Sequence[str], seconds: float) -> None:
        scores = Scorer(Setup(self.pair), self.rows).score(outputs)
        ratio = sum(own for _, own in self.peer) / seconds
        terms = f"{scores.terms:.0f}" if scores.terms is not None else ""
        cells = (f"{self.name}, {len(self.rows)}", way, f"{seconds:.1f}", f"{ratio:.2f}")
        print("|", " | ".join([*cells, f"{scores.chrf:.1f}", terms]), "|", flush=True)


def timed(work: Callable):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def over_grpc(server: Served, case: Case, is_batched: bool, way: str, **settings) -> None:
    def alone(row: Sample) -> str:
        item = row.item
        return server.client.translate(
            item.text, *case.pair, terms=item.terms, no_cache=True, **settings
        ).target

    def batched() -> list[str]:
        items = [row.item for row in case.rows]
        return [
            r.target
            for r in server.client.translate_many(items, *case.pair, no_cache=True, **settings)
        ]

    alone(case.warm_up)
    case.show(way, *timed(batched if is_batched else lambda: list(map(alone, case.rows))))


def over_http(server: Served, case: Case, is_batched: bool) -> None:
    """DeepL's API has no terms for a single text, so all go into one glossary. It caches, too."""
    with httpx.Client(base_url=server.url, trust_env=False, timeout=None) as http:
        pair = {"source_lang": case.pair.source, "target_lang": case.pair.target}
        entries = "\n".join(f"{t.source}\t{t.target}" for row in case.rows for t in row.item.terms)
        server.client.save_profile(profile := f"fresh {is_batched}")
        key = {"auth_key": f"@{profile}"}
        made = http.post("/v2/glossaries", json=pair | key | {"name": "terms", "entries": entries})
        asked = pair | key | {"glossary_id": made.json()["glossary_id"]}

        def translate(rows: Sequence[Sample]) -> list[str]:
            reply = http.post("/v2/translate", json=asked | {"text": [r.item.text for r in rows]})
            return [one["text"] for one in reply.json()["translations"]]

        groups = [case.rows] if is_batched else [[row] for row in case.rows]
        case.show("HTTP", *timed(lambda: [text for own in groups for text in translate(own)]))


def by_command(case: Case, model: str) -> None:
    """With the start of the program and of the model, which the peer's time leaves out."""
    with tempfile.TemporaryDirectory() as folder:
        lines = (
            {
                "source": row.item.text,
                "terms": [{"source": t.source, "target": t.target} for t in row.item.terms],
            }
            for row in case.rows
        )
        (path := Path(folder, "job.jsonl")).write_text("\n".join(map(json.dumps, lines)))
        command = [sys.executable, "-m", "termwise", "translate", path, "--json", "--no-cache"]
        command += ["--from", case.pair.source, "--to", case.pair.target, "--model", model]
        env = os.environ | {"TERMWISE_HOME": folder}
        printed, seconds = timed(
            partial(subprocess.check_output, command, env=env, stderr=subprocess.DEVNULL)
        )
    case.show(
        "command line, with its start",
        [json.loads(line)["target"] for line in printed.splitlines()],
        seconds,
    )


def close_matches(rows: Sequence[Sample], memory: str, pair: Pair, home: str) -> list[Sample]:
    """Also mines the memory, which a server would do beside the timing."""
    with Translator(home=home) as translator:
        translator.run(
            translator.service.mine_memory(
                translator.options(*pair, {"memories": memory}), "statistical", 1
            )
        )
        best = (
            (row, translator.search_memory(row.item.text, *pair, memories=memory)) for row in rows
        )
        return [row for row, found in best if found and 85 <= found[0].score < 100][:FEW]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in (
        "set",
        "source",
        "target",
        "memory_set",
        "memory",
        "memory_source",
        "memory_target",
    ):
        parser.add_argument(name)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--first", type=int, default=100, help="the first row that is scored")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--memory-count", type=int, default=200)
    asked = parser.parse_args()
    pair, other = Pair(asked.source, asked.target), Pair(asked.memory_source, asked.memory_target)
    warm_up, *rows = samples.read(SourceFile.at(asked.set), pair)[asked.first - 1 :][
        : asked.count + 1
    ]
    other_warm_up, *others = samples.read(SourceFile.at(asked.memory_set), other)[asked.first - 1 :]
    file, threads = selection.pull(asked.model, "llamacpp")[1], len(os.sched_getaffinity(0))
    print("| Segments | Way | Seconds | Times the peer | chrF++ | Terms % |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as home:
        document = Case("A document", rows, pair, warm_up)
        recalled = Case(
            "A document with a memory", others[: asked.memory_count], other, other_warm_up
        )
        close = close_matches(others, asked.memory, other, home)
        matched = Case("One at a time, with a match of 85-99%", close, other, other_warm_up)
        with peer.native(file, threads) as chat:
            for case in (document, recalled, matched):
                case.run_peer(chat)
        single = document.first("One at a time", FEW)
        with served("--model", asked.model, "--engine", "openvino", home=home) as server:
            for case, is_batched in ((document, True), (single, False)):
                case.show_peer()
                over_grpc(server, case, is_batched, "gRPC")
                over_http(server, case, is_batched)
                by_command(case if is_batched else single.first("One segment", 1), asked.model)
            for case, is_batched in ((recalled, True), (matched, False)):
                case.show_peer("the peer, without the memory")
                over_grpc(server, case, is_batched, "gRPC", memories=asked.memory)
    small = document.first("The llama.cpp engine", 2 * FEW)
    with peer.portable(file, threads) as chat:
        small.run_peer(chat)
    small.show_peer("the peer: stock use of the same build")
    with served("--model", asked.model, "--engine", "llamacpp") as server:
        over_grpc(server, small, True, "gRPC")


if __name__ == "__main__":
    main()
