"""How well `--meaning` tells wrong translations from right ones.

python benchmarks/meaning.py --plant EN-DE.jsonl... --rated ted.en-de.jsonl... [--half 0]

`--plant` takes English sources with German references, and plants one error in each of some.
`--rated` takes translations that people have rated, with the languages in the file's name. The
weights were set on half 0 of the rows; half 1 is for reporting.
"""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

OPPOSITES = """
öffnen:schließen geöffnet:geschlossen aktivieren:deaktivieren aktiviert:deaktiviert mehr:weniger
erhöhen:verringern erhöht:verringert links:rechts linken:rechten oben:unten oberen:unteren vor:nach
neue:alte neuen:alten große:kleine großen:kleinen größer:kleiner hohe:niedrige hohen:niedrigen
ersten:letzten erste:letzte gut:schlecht gute:schlechte guten:schlechten schnell:langsam mit:ohne
immer:selten früher:später heller:dunkler anzeigen:verbergen hinzufügen:entfernen gewonnen:verloren
importieren:exportieren interne:externe internen:externen anlegen:löschen erstellen:löschen
viele:wenige gegen:für Anfang:Ende Männer:Frauen beginnt:endet automatisch:manuell stark:schwach
"""
OPPOSITE = {a: b for pair in OPPOSITES.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}
del OPPOSITE["nach"], OPPOSITE["für"], OPPOSITE["mit"], OPPOSITE["vor"]  # mostly in other senses
NEGATION = re.compile(r"\b(nicht|kein\w*|nie|niemals|nichts)\b")


def drop_negation(target: str, _: random.Random) -> str:
    return re.sub(r" nicht\b(?! nur)|(?<= )k(?=ein(e[mnrs]?)? )", "", target, count=1)


def add_negation(target: str, _: random.Random) -> str:
    if NEGATION.search(target):
        return target
    return re.sub(
        r"(\b(ist|sind|wird|werden|kann|hat|war) )(?=[a-zäöü])", r"\1nicht ", target, count=1
    )


def swap_opposite(target: str, chance: random.Random) -> str:
    found = [word for word in re.finditer(r"\w+", target) if word[0] in OPPOSITE]
    if not found:
        return target
    word = chance.choice(found)
    return target[: word.start()] + OPPOSITE[word[0]] + target[word.end() :]


def drop_clause(target: str, chance: random.Random) -> str:
    """Any but the first."""
    clauses = [c for c in re.finditer(r", [^,.:;]+(?=[,.])", target) if len(c[0].split()) > 4]
    if not clauses:
        return target
    clause = chance.choice(clauses)
    return target[: clause.start()] + target[clause.end() :]


PLANTS = {
    "negation dropped": drop_negation,
    "negation added": add_negation,
    "opposite": swap_opposite,
    "clause dropped": drop_clause,
}


def shuffled(path: Path, half: int) -> list[dict]:
    rows = list(map(json.loads, path.read_text("utf-8").splitlines()))
    random.Random(1).shuffle(rows)
    return rows[half::2]


def planted(paths: list[Path], half: int, right: int, wrong: int) -> Iterator[tuple[str, str, str]]:
    """Kind, source and target. Each set gives as many rows, and each row is used once."""
    sets = [[r for r in shuffled(path, half) if 30 <= len(r["source"]) <= 170] for path in paths]
    rows, chance = [row for group in zip(*sets, strict=False) for row in group], random.Random(1)
    yield from (("right", row["source"], row["reference"]) for row in rows[:right])
    left = dict.fromkeys(PLANTS, wrong)
    for row in rows[right:]:
        for kind in sorted(filter(left.get, left), key=left.get, reverse=True):
            if (target := PLANTS[kind](row["reference"], chance)) != row["reference"]:
                left[kind] -= 1
                yield kind, row["source"], target
                break


def real(path: Path, half: int, count: int) -> Iterator[tuple[str, str, str]]:
    for row in shuffled(path, half)[:count]:
        yield "wrong" if row["errors"] else "right", row["source"], row["target"]
