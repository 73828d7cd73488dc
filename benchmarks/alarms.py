"""How often the checks fault real translations, and how long they take.

python benchmarks/alarms.py [--part tune|report] [--list] FILE...

A file is a set, such as law.de-en.jsonl, or a gettext catalogue, such as de/LC_MESSAGES/tar.mo.
The rows of a set, and the catalogues by their names, fall into a part to tune on and one to report.
"""

import argparse
import re
import tempfile
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polib

from termwise.cli.console import print_table
from termwise.documents import checking
from termwise.documents.repetitions import CheckedFile, with_repetitions
from termwise.evaluation import samples
from termwise.formats.content import Content, Slot
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair
from termwise.text.segment import Segment
from termwise.translation.setup import Setup


def contents(paths: list[Path], part: int, most: int) -> Iterator[tuple[str, Content]]:
    for path in paths:
        if path.suffix == ".jsonl":
            pair = Pair(*re.findall(r"([a-z]{2})-([a-z]{2})\.jsonl", path.name)[0])
            slots = [
                Slot(
                    Segment.of(s.item.text), print, "", Segment.of(s.reference), terms=s.item.terms
                )
                for s in samples.read(SourceFile.at(path), pair)[part::2]
            ]
            name, content = f"{path.parent.name}/{path.stem}", Content(pair, slots, bytes)
        elif zlib.crc32(path.stem.encode()) % 2 == part:
            pair = Pair.parse("en", name := path.parent.parent.name)
            with tempfile.TemporaryDirectory() as folder:
                polib.mofile(str(path)).save_as_pofile(po := f"{folder}/a.po")
                file = SourceFile.at(po)
                content = checking.read_bilingual(file, lambda *_, pair=pair: pair, *pair)
        else:
            continue
        # One stretch, since repetitions are near each other.
        yield name, replace(content, slots=content.slots[-most:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--part", choices=["tune", "report"], default="report")
    parser.add_argument("--most", type=int, default=250, help="segments of each file")
    parser.add_argument("--list", type=Path, help="write each finding here, to be labelled")
    asked = parser.parse_args()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    seconds, listed = Counter[str](), []
    for name, content in contents(asked.files, int(asked.part == "report"), asked.most):
        setup = Setup(content.languages)
        if name not in counts:  # loads the languages' data
            list(checking.check(replace(content, slots=content.slots[:50]), setup))
        started = time.process_time()
        checked = list(checking.check(content, setup))
        (rows,) = with_repetitions([CheckedFile(name, content.languages, checked)])
        seconds[name] += time.process_time() - started
        for done in (row.translation for row in rows):
            counts[name].update(["all", *{finding.severity for finding in done.findings}])
            listed += (
                f"{f.severity}\t{f.id}\t{name}\t{f.message!r}\t{done.source!r}\t{done.target!r}\n"
                for f in done.findings
            )
    if asked.list:
        asked.list.write_text("".join(listed), "utf-8")
    print_table(
        ["sample", "segments", "with an error", "with a warning", "ms a segment"],
        [
            [name, *(str(own[key]) for key in ("all", "error", "warning")), f"{ms:.2f}"]
            for name, own in counts.items()
            for ms in [1000 * seconds[name] / own["all"]]
        ],
    )


if __name__ == "__main__":
    main()
