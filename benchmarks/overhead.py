"""All that is not the model, with a termbase of a million terms.

python benchmarks/overhead.py SET.jsonl --from en --to es
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from serving import TERMWISE, megabytes, served
from termwise.evaluation import samples
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair

ECHO = (str(Path(__file__).with_name("echo_server.py")),)


def write_termbase(path: Path, rows, pair: Pair, size: int) -> None:
    """The set's own terms, and phrases of its words and made-up ones."""
    chance = random.Random(1)
    words = sorted({word for row in rows for word in row.item.text.split() if word.isalpha()})
    terms = {term.source: term.target for row in rows for term in row.item.terms}
    while len(terms) < size:
        made_up = "".join(chance.choices("aeioubdgklmnprst", k=8))
        parts = [made_up, *chance.choices(words, k=chance.randrange(3))]
        terms[" ".join(chance.sample(parts, len(parts)))] = made_up[::-1]
    with path.open("w", encoding="utf-8") as file:
        print("<martif><text><body>", file=file)
        for entry in terms.items():
            sides = zip(
                pair, (t.replace("&", "&amp;").replace("<", "&lt;") for t in entry), strict=True
            )
            languages = (
                f'<langSet xml:lang="{a}"><tig><term>{b}</term></tig></langSet>' for a, b in sides
            )
            print("<termEntry>", *languages, "</termEntry>", file=file)
        print("</body></text></martif>", file=file)


def milliseconds(work, each) -> float:
    times = []
    for one in each:
        start = time.perf_counter()
        work(one)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.mean(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("--from", dest="source", required=True)
    parser.add_argument("--to", dest="target", required=True)
    parser.add_argument("--terms", type=int, default=1_000_000)
    parser.add_argument("--model", default="granite-3.3-2b")
    asked = parser.parse_args()
    pair = Pair(asked.source, asked.target)
    rows = samples.read(SourceFile.at(asked.set), pair)
    texts = [row.item.text for row in rows]
    with tempfile.TemporaryDirectory() as home:
        write_termbase(path := Path(home, "terms.tbx"), rows, pair, asked.terms)
        named = ("--from", pair.source, "--to", pair.target, "-t", str(path))
        model = ("--model", asked.model)
        for label, arguments, program in (
            ("first start, no model", named, ECHO),
            ("second start, no model", named, ECHO),
            ("the model, to fill the disk's cache", model, TERMWISE),
            ("the model alone", model, TERMWISE),
            ("the model and the termbase", model + named, TERMWISE),
        ):
            start = time.perf_counter()
            with served(*arguments, home=home, program=program) as server:
                ready = time.perf_counter() - start
                print(f"{label}: {ready:.2f} s, at most {megabytes(server.process, 'VmHWM')} MB")
                if label.startswith("second"):
                    measure(server, texts, pair)
        write_termbase(small := Path(home, "small.tbx"), rows, pair, 1000)
        for file in (small, small, path):
            command = [sys.executable, *TERMWISE, "terms", file, *named[:4], "--match", texts[0]]
            start, env = time.perf_counter(), os.environ | {"TERMWISE_HOME": home}
            subprocess.run(command, env=env, capture_output=True, check=True)
            print(f"terms --match in {file.name}: {time.perf_counter() - start:.2f} s")


def measure(server, texts: list[str], pair: Pair) -> None:
    """Each text is new to the server. The first few make it load what it knows of languages."""
    list(server.client.translate_many(texts[:50], no_cache=True))
    texts = texts[50:]
    third, client = len(texts) // 3, server.client
    start = time.perf_counter()
    list(client.translate_many(texts[:third], no_cache=True))
    print(f"gRPC, in a stream: {1000 * (time.perf_counter() - start) / third:.2f} ms a segment")
    alone = milliseconds(
        lambda text: client.translate(text, no_cache=True), texts[third : 2 * third]
    )
    print(f"gRPC, one at a time: {alone:.2f} ms")
    with httpx.Client(base_url=server.url, trust_env=False) as http:
        asked = {"srcLangCode": pair.source, "trgLangCode": pair.target}

        def translate(text: str) -> None:
            http.get(
                "/MTRestService/TranslateJson", params=asked | {"input": text}
            ).raise_for_status()

        print(
            f"HTTP, one at a time, cache on: {milliseconds(translate, texts[2 * third :]):.2f} ms"
        )
        search = milliseconds(lambda q: http.get("/api/terms", params={"q": q}), ["", "acc", "zzz"])
        print(f"a search on the web page: {search:.0f} ms")
    print(f"at most {megabytes(server.process, 'VmHWM')} MB")


if __name__ == "__main__":
    main()
