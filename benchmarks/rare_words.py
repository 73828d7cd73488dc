"""Ranking a rare word's translations in a closed vocabulary, and indexing a large corpus.

python benchmarks/rare_words.py rank GOLD.tsv --vocabulary FILE:COLUMN...
python benchmarks/rare_words.py index MEMORY.jsonl...
"""

import argparse
import json
import random
import resource
import tempfile
import time
from collections import defaultdict
from functools import cache
from pathlib import Path

from termwise.cli.console import print_table
from termwise.formats.source import SourceFile
from termwise.mining import embeddings, ranking
from termwise.mining.corpus import Corpus, texts_of
from termwise.text.languages import Pair
from termwise.text.words import word_texts


def column(named: str) -> list[str]:
    """FILE:0 is the first column of a TSV file, and FILE:source a field of JSON Lines."""
    path, _, key = named.rpartition(":")
    lines = Path(path).read_text("utf-8").splitlines()
    return [
        line.split("\t")[int(key)] if key.isdigit() else json.loads(line)[key] for line in lines
    ]


def rank(asked: argparse.Namespace) -> None:
    texts = (text for named in asked.vocabulary for text in column(named))
    vocabulary = tuple(
        sorted({w.lower() for text in texts for w in word_texts(text) if w.isalpha()})
    )
    encode = cache(embeddings.encoder(embeddings.DEFAULT_ENCODER))
    weights = {"embeddings": 0.0, "spelling": 1.0, "both": ranking.SPELLING_WEIGHT}
    weights |= {f"spelling at {weight}": weight for weight in asked.weights}
    for path in asked.gold:
        gold = defaultdict(set)
        for source, target in zip(column(f"{path}:0"), column(f"{path}:1"), strict=True):
            if source.lower() != target.lower():
                gold[source.lower()].add(target.lower())
        rows = []
        for name, weight in weights.items():
            ranked = ranking.rank(tuple(gold), vocabulary, encode, weight)
            pairs = list(zip(gold.values(), ranked, strict=True))
            hits = (
                sum(any(c.word in own for c in best[:n]) for own, best in pairs) for n in (1, 5)
            )
            rows.append([name, *(f"{100 * count / len(gold):.1f}" for count in hits)])
        print(f"{Path(path).name}: {len(gold)} words, a vocabulary of {len(vocabulary)}")
        print_table(["ranking", "P@1 %", "P@5 %"], rows)


def index(asked: argparse.Namespace) -> None:
    """The corpus is grown from real sentences, with 30% of the words exchanged."""
    real = [text.split() for path in asked.gold for text in column(f"{path}:reference")]
    words, chance = [word for sentence in real for word in sentence], random.Random(1)
    for size in (100_000, 1_000_000):
        with tempfile.NamedTemporaryFile("w", suffix=".txt", encoding="utf-8") as file:
            for sentence in chance.choices(real, k=size):
                varied = (w if chance.random() > 0.3 else chance.choice(words) for w in sentence)
                print("A", *varied, file=file)
            file.flush()
            start = time.perf_counter()
            Corpus(texts_of(SourceFile.at(file.name), Pair("de", "en"), True), "en")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"{size} sentences: {time.perf_counter() - start:.0f} s, at most {peak} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["rank", "index"])
    parser.add_argument("gold", nargs="+")
    parser.add_argument("--vocabulary", nargs="+", default=[])
    parser.add_argument("--weights", nargs="+", type=float, default=[])
    arguments = parser.parse_args()
    {"rank": rank, "index": index}[arguments.what](arguments)
