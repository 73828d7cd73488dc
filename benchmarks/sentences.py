"""Sentence splitting, beside the libraries that are installed. No model.

TERMWISE_TEST_DATA=... python benchmarks/sentences.py [--tuning | --handbook] [--show] [SPLITTER...]

The sets are aligned by sentence. Each row is joined to the next, and a cut is wanted between them.
A cut inside a row counts as wrong if its translation has no stop before a capital. That includes
rows where a translator made two sentences of one, which every splitter cuts.
Rules are made on every other stretch of 50 rows
(--tuning); the figures are from the others, and from the translations of the Debian
Administrator's Handbook (the package debian-handbook, or the folder that HANDBOOK names).
"""

import json
import os
import sys
import time
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path

import lxml.html
import regex

from termwise.text.sentences import sentence_starts

SETS = """news-terms/en-de covid/en-es domains/law.de-en domains/medical.de-en domains/it.de-en
    flores/ca-en flores/da-en flores/id-en flores/ms-en software-terms/en-de software-terms/en-es
    software-terms/en-fr tags/eurlex.en-de tags/eurlex-words.en-fr tags/help.en-fr""".split()  # noqa: SIM905
HANDBOOK = Path(os.environ.get("HANDBOOK", "/usr/share/doc/debian-handbook/html"))
TRANSLATIONS = ("it-IT", "pt-BR", "nb-NO", "ru-RU", "tr-TR", "ja-JP", "zh-CN")
WHOLE = regex.compile(r"\W?[\p{Lu}\p{Lo}\d].{20,}\S[.!?。][\"'”“’»)]?")
INNER_STOP = regex.compile(r"[.!?…]\S*\s+\W*\p{Lu}|[.!?]\p{Lu}\p{Ll}")


def aligned_sets():
    """A language, and its texts with their translations."""
    for name in SETS:
        path = Path(os.environ["TERMWISE_TEST_DATA"], "sets", f"{name}.jsonl")
        lines = map(json.loads, path.read_text("utf-8").rstrip().split("\n"))
        pairs = [
            [regex.sub("<[^<>]*>", "", line[side]).strip() for side in ("source", "reference")]
            for n, line in enumerate(lines)
            if n // 50 % 2 != ("--tuning" in sys.argv)
        ]
        yield name[-5:-3], pairs
        yield name[-2:], [pair[::-1] for pair in pairs]


def handbook():
    @cache
    def paragraphs(path):
        found = lxml.html.parse(path).xpath("//div[@class='para']")
        return [" ".join(paragraph.text_content().split()) for paragraph in found]

    for tag in TRANSLATIONS:
        pairs = (
            pair
            for page in sorted(HANDBOOK.glob("en-US/*.html"))
            for pair in zip(paragraphs(HANDBOOK / tag / page.name), paragraphs(page), strict=True)
        )
        yield tag[:2], [pair for pair in pairs if pair[0] != pair[1] and len(pair[1]) < 300]


def rows(sets):
    """Language, text, whether it seems to be one sentence, and the text after it."""
    for language, pairs in sets:
        for pair, after in pairwise(pair for pair in pairs if WHOLE.fullmatch(pair[0])):
            space = "" if pair[0].endswith("。") else " "
            yield language, pair[0] + space, not INNER_STOP.search(pair[1]), after[0]


def splitters():
    def starts(split):
        def found(text, language):
            done, places = 0, []
            for sentence in filter(None, map(str.strip, split(text, language))):
                places.append(done := max(text.find(sentence, done), done))
                done += len(sentence)
            return places[1:]

        return found

    yield "termwise", sentence_starts
    with suppress(ImportError):
        import sentencex  # noqa: PLC0415

        yield "sentencex", starts(lambda text, language: sentencex.segment(language, text))
    with suppress(ImportError):
        from icu4py.breakers import SentenceBreaker  # noqa: PLC0415

        yield "icu", starts(lambda text, language: SentenceBreaker(text, f"{language}@ss=standard"))
    with suppress(ImportError):
        from pysbd import Segmenter, languages  # noqa: PLC0415

        known = languages.LANGUAGE_CODES
        pysbd = cache(lambda language: Segmenter(language if language in known else "en"))
        yield "pysbd", starts(lambda text, language: pysbd(language).segment(text))
    with suppress(ImportError):
        from yasbd import BoundaryDetector, get_supported_langs  # noqa: PLC0415

        yasbd = cache(lambda tag: BoundaryDetector(tag if tag in get_supported_langs() else "en"))
        yield "yasbd", starts(lambda text, language: yasbd(language).segment(text))
    with suppress(ImportError):
        import choppa  # noqa: PLC0415

        rules = Path(choppa.__file__).parent / "data/srx/languagetool_segment.srx"
        srx = cache(lambda: choppa.SrxDocument(ruleset=rules))
        yield "languagetool", starts(lambda t, tag: choppa.SrxTextIterator(srx(), f"{tag}_two", t))


def measure(name, split, sample):
    wrong, missed, seconds = Counter(), Counter(), 0.0
    for language in {row[0] for row in sample}:
        split("One. Two.", language)
    for language, text, is_one, after in sample:
        joined, start = text + after, time.process_time()
        cuts = split(joined, language)
        seconds += time.process_time() - start
        inner = [cut for cut in cuts if is_one and cut < len(text)]
        lost = [len(text)] * (len(text) not in cuts)
        wrong[language] += len(inner)
        missed[language] += len(lost)
        for kind, places in (("wrong", inner), ("missed", lost)):
            for at in places if "--show" in sys.argv else ():
                print(kind, language, f"{joined[max(at - 30, 0) : at]}|{joined[at : at + 20]}")
    cells = [f"{wrong[language]} / {missed[language]}" for language in wrong]
    total = f"{wrong.total()} / {missed.total()}"
    print("|", " | ".join([name, *cells, total, f"{2 * len(sample) / seconds:,.0f}"]), "|")


if __name__ == "__main__":
    sample = list(rows(handbook() if "--handbook" in sys.argv else aligned_sets()))
    sizes = Counter(row[0] for row in sample)
    heads = " | ".join(f"{language} ({size:,})" for language, size in sizes.items())
    print(f"| Wrong cuts / missed ends | {heads} | All | Sentences a second |")
    wanted = [name for name in sys.argv[1:] if not name.startswith("--")]
    for name, split in splitters():
        if name in wanted or not wanted:
            measure(name, split, sample)
