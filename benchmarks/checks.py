"""How often the checks fault a human reference, and how many planted faults they find.

python benchmarks/checks.py SET.jsonl... (languages come from names such as law.de-en.jsonl)
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from termwise.checks.review import Review, review
from termwise.evaluation import samples
from termwise.evaluation.samples import Sample
from termwise.formats.source import SourceFile
from termwise.terms.glossary import find_terms
from termwise.terms.termbase import Termbase
from termwise.text import tagged
from termwise.text.languages import Pair
from termwise.text.sentences import sentence_starts

_NEGATIONS = {"de": r" nicht\b", "en": r" not\b", "es": r" no\b", "fr": r" pas\b"}


def reviewed(sample: Sample, target: str, pair: Pair) -> Review:
    source = tagged.parse(sample.item.text)
    terms = find_terms(source.flat, [Termbase.of(sample.item.terms, pair)])
    return review(source, tagged.parse_translation(target, source), pair, terms)


def planted(
    sample: Sample, clean: Review, pair: Pair, others: list[str], chance: random.Random
) -> Iterator[tuple[str, str]]:
    """Each kind of fault that the reference allows, with the faulty text."""
    text, parsed = sample.reference, tagged.parse(sample.reference)
    if used := [use.allowed[0] for use in clean.uses if use.allowed]:
        match = chance.choice(used)
        start, end = parsed.markup_span(match.span)
        other = chance.choice([word for word in others if match.value.lower() not in word.lower()])
        yield "term swapped", text[:start] + other + text[end:]
    if digits := list(re.finditer(r"\d(?![^<]*>)", text)):
        digit = chance.choice(digits)
        other = str((int(digit[0]) + chance.randint(1, 9)) % 10)
        yield "number changed", text[: digit.start()] + other + text[digit.end() :]
    if negation := re.search(_NEGATIONS[pair.target], text):
        yield "negation dropped", re.sub(r"\bne |\bn['’]", "", text.replace(negation[0], "", 1))
    if unit := re.search(r"(?<=\d )(mg|ml|kg|mm|km)\b", text):
        other = {"mg": "g", "ml": "l", "kg": "g", "mm": "cm", "km": "m"}[unit[0]]
        yield "unit changed", text[: unit.start()] + other + text[unit.end() :]
    if parsed.codes:
        yield "tag dropped", text.replace(chance.choice(parsed.codes).markup, "", 1)
    # These sets often lack the space between two sentences.
    glued = [found.end() for found in re.finditer(r"[a-zäéó)]{2}[.!?](?=[A-Z][a-z]+ )", text)]
    if starts := sorted({*sentence_starts(text, pair.target), *glued}):
        bounds = [0, *starts, len(text)]
        index = chance.randrange(len(bounds) - 1)
        yield "sentence dropped", text[: bounds[index]] + text[bounds[index + 1] :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first row")
    parser.add_argument("--end", type=int, help="the row after the last")
    asked = parser.parse_args()
    rows = []
    for path in asked.sets:
        pair = Pair(*re.findall(r"([a-z]{2})-([a-z]{2})\.jsonl", path.name)[0])
        chosen = samples.read(SourceFile.at(path), pair)[asked.first : asked.end]
        others = [term.target for sample in chosen for term in sample.item.terms]
        alarms, chance = Counter[str](), random.Random(1)
        found: defaultdict[str, list[bool]] = defaultdict(list)
        for sample in chosen:
            clean = reviewed(sample, sample.reference, pair)
            alarms.update(
                {finding.id for finding in clean.findings} | {"any" if clean.findings else ""}
            )
            for kind, text in planted(sample, clean, pair, others, chance):
                faults = Counter(reviewed(sample, text, pair).faults) - Counter(clean.faults)
                found[kind].append(bool(faults))
        del alarms[""]
        rates = (f"{id_} {100 * n / len(chosen):.1f}" for id_, n in alarms.most_common())
        hits = (f"{kind} {sum(own)}/{len(own)}" for kind, own in found.items())
        rows.append([f"{path.parent.name}/{path.stem}", ", ".join(rates), ", ".join(hits)])
    for name, alarm_rates, hits_found in rows:
        print(f"{name}\n  references with findings, %: {alarm_rates}\n  found: {hits_found}")


if __name__ == "__main__":
    main()
