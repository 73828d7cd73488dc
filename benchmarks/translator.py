"""A translator in a CAT tool, calling as the OmegaT plugin does; then one beside a document.

python benchmarks/translator.py SET.jsonl --from en --to es
"""

import argparse
import statistics
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from serving import served
from termwise import EngineError
from termwise.evaluation import samples
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair

AHEAD = 4


def timed(work, *arguments, **settings) -> float:
    start = time.perf_counter()
    work(*arguments, **settings)
    return time.perf_counter() - start


def work_through(client, rows, seconds: float) -> None:
    waits = []
    for number, row in enumerate(rows[:-AHEAD]):
        waits.append(timed(client.translate, row.item.text, profile="job"))
        if number:
            client.confirm(rows[number - 1].item.text, rows[number - 1].reference, profile="job")
        client.prefetch([r.item.text for r in rows[number + 1 :][:AHEAD]], profile="job")
        time.sleep(seconds)
    first, *rest = waits
    quick = sum(wait <= 0.05 for wait in rest)
    print(f"the first suggestion: {first:.1f} s; of the next {len(rest)}, {quick} within 50 ms")
    print(f"median {1000 * statistics.median(rest):.0f} ms, slowest {1000 * max(rest):.0f} ms")


def beside_a_document(client, rows, document) -> None:
    def cold(rows):
        for row in rows:
            time.sleep(0.7)  # so that the document is running again
            yield timed(client.translate, row.item.text, profile="job", no_cache=True)

    def translate_document():
        with suppress(EngineError):  # the server is stopped under it
            list(client.translate_many([row.item.text for row in document], profile="job"))

    client.translate(rows[0].item.text, profile="job")
    idle = list(cold(rows))
    (thread := threading.Thread(target=translate_document, daemon=True)).start()
    busy = list(cold(rows))
    assert thread.is_alive()
    ratios = [during / alone for during, alone in zip(busy, idle, strict=True)]
    print(f"idle: {statistics.mean(idle):.2f} s; beside a document: {statistics.mean(busy):.2f} s")
    print(f"ratio {sum(busy) / sum(idle):.2f}; the worst of {len(rows)} segments {max(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("--from", dest="source", required=True)
    parser.add_argument("--to", dest="target", required=True)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=41)
    parser.add_argument("--seconds", type=float, default=10)
    asked = parser.parse_args()
    pair = Pair.parse(asked.source, asked.target)
    rows = samples.read(SourceFile.at(asked.set), pair)[asked.first :]
    with served("--model", asked.model) as server, tempfile.TemporaryDirectory() as folder:
        terms = (f"{t.source}\t{t.target}\n" for row in rows[:100] for t in row.item.terms)
        (termbase := Path(folder, "terms.tsv")).write_text("".join(terms), "utf-8")
        server.client.save_profile("job", *pair, termbases=termbase)
        server.client.translate(rows[-1].item.text, *pair, termbases=termbase)
        if asked.count:
            work_through(server.client, rows[: asked.count + AHEAD], asked.seconds)
        beside_a_document(server.client, rows[60:75], rows[100:600])
        server.process.kill()


if __name__ == "__main__":
    main()
