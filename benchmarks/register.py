"""How often a translation has the form of address that was asked for.

python benchmarks/register.py SET.jsonl --from en --to de

A row has "source", "formal" and "informal". An output shows a register if it has more of the words
that only that reference has than of those that only the other has. So Termwise's own check is no
part of the count.
"""

import argparse
import json
import random
from pathlib import Path

from termwise import Translator
from termwise.text.words import words

REGISTERS = ("formal", "informal")


def shown(output: str, row: dict[str, str]) -> str | None:
    formal, informal, own = (
        {word.text for word in words(text)} for text in (row["formal"], row["informal"], output)
    )
    balance = len(own & (formal - informal)) - len(own & (informal - formal))
    return None if balance == 0 else REGISTERS[balance < 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--from", dest="source", required=True)
    parser.add_argument("--to", dest="target", required=True)
    parser.add_argument("--first", type=int, default=0, help="the first row")
    parser.add_argument("--end", type=int, help="the row after the last")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--model")
    parser.add_argument("--verbose", action="store_true")
    asked = parser.parse_args()
    rows = list(map(json.loads, asked.set.read_text("utf-8").splitlines()))[asked.first : asked.end]
    rows = [row for row in rows if row["formal"] != row["informal"]]
    random.Random(1).shuffle(rows)
    rows = rows[: asked.sample]
    with Translator(asked.model) as translator:
        for register in REGISTERS:
            for no_repair in (True, False):
                results = translator.translate_many(
                    [row["source"] for row in rows],
                    asked.source,
                    asked.target,
                    formality=register,
                    no_repair=no_repair,
                )
                seen = [(shown(r.target, row), r) for r, row in zip(results, rows, strict=True)]
                wrong = [result for own, result in seen if own not in (None, register)]
                right = sum(own == register for own, _ in seen)
                reported = sum(any(f.id == "register" for f in r.findings) for r in wrong)
                print(
                    f"{register}, {'draft' if no_repair else 'repaired'}: {right} of "
                    f"{right + len(wrong)} that show one; {reported} of the others are reported"
                )
                for own, result in seen if asked.verbose else ():
                    if own != register or result.findings:
                        print(" ", own, result.target, [f.message for f in result.findings])


if __name__ == "__main__":
    main()
