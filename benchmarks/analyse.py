"""The processor time of `termwise analyse`, with a new memory and with one that is imported.

python benchmarks/analyse.py --from de --to en --corpus MEMORY... [--units N] [--words N]

The memory is the corpus, grown as in memory.py. The document is made from the corpus's sentences,
each with up to half of its words exchanged, so that all bands occur.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from memory import grown, varied
from termwise import Translator
from termwise.documents.analysis import count_words
from termwise.formats.memories import memories, tmx_writer
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair


def document(sentences: list[str], size: int) -> str:
    chance, words = random.Random(2), [word for text in sentences for word in text.split()]
    lines = []
    while size > 0:
        lines.append(varied(chance.choice(sentences), words, chance, chance.random() / 2))
        size -= count_words(lines[-1])
    return "\n\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--from", dest="source", required=True)
    parser.add_argument("--to", dest="target", required=True)
    parser.add_argument("--corpus", nargs="+", required=True)
    parser.add_argument("--units", type=int, default=100_000)
    parser.add_argument("--words", type=int, default=100_000)
    asked = parser.parse_args()
    pair = Pair(asked.source, asked.target)
    corpus = [u for path in asked.corpus for u in memories.read(SourceFile.at(path), pair) if u]
    file = SourceFile.of(document([u.source for u in corpus], asked.words).encode(), "job.txt")
    with tempfile.TemporaryDirectory() as home, Translator(home=home) as translator:
        memory = Path(home, "memory.tmx")
        memory.write_bytes(b"".join(tmx_writer.write(grown(corpus, asked.units), pair)))
        for name in ("new memory", "imported memory"):
            start = time.process_time()
            options = translator.options(*pair, {"memories": memory})
            (result,) = translator.run(translator.service.analyse(options, [file]))
            print(f"{name}: {time.process_time() - start:.1f} s", result.as_json(), flush=True)


if __name__ == "__main__":
    main()
