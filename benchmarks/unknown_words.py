"""What mining from monolingual text does for translation. Needs the extra "encoders".

python benchmarks/unknown_words.py SET.jsonl MEMORY.jsonl --from de --to en
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from termwise import Translator
from termwise.alignment import mbert
from termwise.cli.console import print_table
from termwise.evaluation import samples
from termwise.evaluation.scores import Scorer, percent
from termwise.formats.memories import tmx_writer
from termwise.formats.source import SourceFile
from termwise.mining import embeddings, unknown_words
from termwise.mining.corpus import Corpus
from termwise.mining.review_files import WRITERS
from termwise.terms.guesses import LEAST_SCORE
from termwise.text.languages import Pair
from termwise.text.words import fold, folded_words, word_texts
from termwise.translation.setup import Setup


def in_the_references(rows, unknown) -> list[tuple[str, int, set[str]]]:
    """Each unknown word in each row, with the words that mBERT links it to there."""
    sides = [(word_texts(row.item.text), word_texts(row.reference)) for row in rows]
    found = []
    for number, links in mbert.align(sides):
        source, reference = sides[number]
        for place in (place for place, word in enumerate(source) if word in unknown):
            linked = {fold(reference[other]) for one, other in links if one == place}
            found += [(source[place], number, linked)] * any(map(str.isalpha, linked))
    return found


def show_precision(rows, pairs) -> None:
    best = {pair.source: pair for pair in reversed(pairs)}.values()
    for least in (0.6, 0.7, 0.75, 0.8, 0.85, 0.9):
        hits = [
            pair.target.lower() in row.reference.lower()
            for pair in best
            for row in rows
            if pair.score >= least and pair.source in row.item.text
        ]
        print(f"from a score of {least}: {len(hits)} hints, {percent(hits):.0f}% in the reference")


def show_reasons(wanted, pairs, unaided: list[bool], hinted: list[bool]) -> None:
    """Whether there were good candidates where the model needed them."""
    counts = Counter()
    for (word, _, linked), before, after in zip(wanted, unaided, hinted, strict=True):
        own = [pair for pair in pairs if pair.source == word]
        fitting = [linked <= set(folded_words(pair.target)) for pair in own]
        if own and own[0].score >= LEAST_SCORE:
            kind = "a right hint" if fitting[0] else "a wrong hint"
        else:
            kind = "no hint, a right candidate" if any(fitting) else "no hint, no right candidate"
        counts.update({(kind, "all"): 1, (kind, "before"): before, (kind, "after"): after})
    kinds = sorted({kind for kind, _ in counts})
    rows = [[kind, *(str(counts[kind, c]) for c in ("all", "before", "after"))] for kind in kinds]
    print_table(["the word has", "places", "right without hints", "right with hints"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("memory", help="only its target side is used")
    parser.add_argument("--from", dest="source", required=True)
    parser.add_argument("--to", dest="target", required=True)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--tune", action="store_true", help="no model: the hints on the odd rows")
    asked = parser.parse_args()
    pair = Pair(asked.source, asked.target)
    rows = samples.read(SourceFile.at(asked.set), pair)
    rows = rows[1::2] if asked.tune else samples.choose(rows, slice(0, None, 2), 200, 1)
    texts = [row.item.text for row in rows]
    corpus = Corpus(
        (row.reference for row in samples.read(SourceFile.at(asked.memory), pair)), pair.target
    )
    unknown = unknown_words.find(texts, Setup(pair))
    pairs = unknown_words.candidates(
        unknown, corpus, embeddings.encoder(embeddings.DEFAULT_ENCODER)
    )
    print(f"{len(unknown)} unknown words")
    show_precision(rows, pairs)
    if asked.tune:
        return
    wanted, scorer, table = in_the_references(rows, unknown), Scorer(Setup(pair), rows), []
    with Translator(asked.model) as translator, tempfile.TemporaryDirectory() as folder:
        hints, synthetic = {"termbases": Path(folder, "a.tbx")}, {"memories": Path(folder, "a.tmx")}
        hints["termbases"].write_bytes(WRITERS[".tbx"](pairs, pair))
        units = translator.run(translator.service.synthesise("", pairs, pair, 1, lambda *_: None))
        synthetic["memories"].write_bytes(b"".join(tmx_writer.write(units, pair)))
        ways = {
            "no mining": {},
            "hints": hints,
            "synthetic pairs": synthetic,
            "both": hints | synthetic,
        }
        right = {}
        for name, files in ways.items():
            outputs = [result.target for result in translator.translate_many(texts, *pair, **files)]
            right[name] = [own <= set(folded_words(outputs[row])) for _, row, own in wanted]
            scores = scorer.score(outputs)
            table.append(
                [
                    name,
                    f"{sum(right[name])} of {len(wanted)}",
                    f"{scores.chrf:.1f}",
                    f"{scores.bleu:.1f}",
                ]
            )
    print_table(["with", "unknown words as in the reference", "chrF++", "BLEU"], table)
    show_reasons(wanted, pairs, right["no mining"], right["hints"])


if __name__ == "__main__":
    main()
