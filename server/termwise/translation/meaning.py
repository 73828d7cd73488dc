"""How likely a translation is to say something else than its source, by the model's scores.

The model reads the pair once. No one sign is enough, and each finds other errors.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from termwise.checks.completeness import expected_length
from termwise.checks.finding import MEANING, NO_TRANSLATION
from termwise.checks.negation import negation
from termwise.checks.review import ALL
from termwise.engines.base import Generator, Prompt, Request, Scored, total
from termwise.engines.guard import defuse
from termwise.text.languages import Pair, english_name
from termwise.text.words import words
from termwise.translation.demonstrations import demonstrations
from termwise.translation.result import Result
from termwise.translation.setup import Setup

HIGH_RISK = 0.5
_TASK = (
    "Each translation gets a verdict: contradiction if any word of it says the opposite of the "
    "original, else consistent."
)
_ASKING, _RIGHT, _WRONG = "\nVerdict:", " consistent", " contradiction"
# They teach the task, which carries over to other languages.
_JUDGED = (
    ("de", "Turn the screw to the left to loosen the cover.", "Drehen Sie die Schraube nach rechts, um den Deckel zu lösen.", _WRONG),
    ("es", "We are sorry, but the shop is not open on Sundays.", "Lo sentimos, la tienda cierra los domingos.", _RIGHT),
    ("fr", "Prices rose sharply last year, the minister said.", "Les prix ont fortement baissé l'an dernier, a déclaré le ministre.", _WRONG),
    ("de", "Changes are not saved until you confirm them.", "Änderungen werden gespeichert, bis Sie sie bestätigen.", _WRONG),
    ("de", "It was the first time he had seen the new plant.", "Das neue Werk sah er zum ersten Mal.", _RIGHT),
    ("es", "Remove the user from the group and use a larger font.", "Añada el usuario al grupo y utilice una letra más grande.", _WRONG),
)  # fmt: skip
_MOST_WORDS = 3
_UNSCORED = MEANING.finding("the meaning was not checked: the engine gave no scores for this text")


class Signs(NamedTuple):
    """Each grows with the risk. All but `shortness` are negative log-probabilities."""

    contradiction: float
    early_end: float
    shortness: float
    worst_token: float
    all_tokens: float


def _question(pair: Pair, source: str) -> str:
    return f"{english_name(pair.source)}: {source}\n{english_name(pair.target)}:"


@cache
def _examples(pair: Pair) -> tuple[tuple[str, str], ...]:
    own = demonstrations(pair, False, False)[:2]
    shown = [(Pair("en", row[0]), *row[1:]) for row in _JUDGED]
    shown += [(Pair(pair.source, e.target_language), e.source, e.target, _RIGHT) for e in own]
    first, *rest = (
        (_question(languages, source), target + _ASKING + verdict)
        for languages, source, target, verdict in shown
    )
    return (f"{_TASK}\n\n{first[0]}", first[1]), *rest


def _placed(scores: Sequence[Scored]) -> Iterator[tuple[int, Scored]]:
    """Each token with the index of its last character. The space before the target is -1."""
    end = -1
    for token in scores:
        end += len(token.text)
        yield end - bool(token.text), token


def signs(scores: Sequence[Scored], source: str, target: str, pair: Pair) -> Signs:
    own = [token for last, token in _placed(scores) if last < len(target)]
    # A sentence that stops early shows in its full stop as much as in the end of the line.
    ending = scores[len(own) - (not target[-1].isalnum()) : len(own) + 1]
    return Signs(
        contradiction=-scores[-1].log_probability,
        early_end=-total(ending),
        shortness=math.log(expected_length(source, pair) / len(target)),
        worst_token=-min(token.log_probability for token in own or scores),
        all_tokens=-total(own),
    )


def _rising(value: float, middle: float, width: float) -> float:
    return (1 + math.tanh((value - middle) / width / 2)) / 2


def _chances(seen: Signs, is_negated: bool) -> dict[str, float]:
    """The numbers were set with Granite, on the first half of `benchmarks/meaning.py`'s rows."""
    contradiction, early_end, all_tokens = (
        math.log(value + 0.001) for value in (seen.contradiction, seen.early_end, seen.all_tokens)
    )
    surprise = all_tokens + 0.05 * seen.worst_token + 0.15 * early_end + 0.05 * contradiction
    return {
        "it may contradict the source": max(_rising(contradiction, 0.9, 0.2), 0.6 * is_negated),
        "a part may be missing": _rising(seen.early_end / 4 + 4 * seen.shortness, 3.5, 0.4),
        # People's free translations surprise a model too, so this alone is never a high risk.
        "": 0.4 * _rising(surprise, 3.3, 0.6),
    }


def _doubtful_words(scores: Sequence[Scored], target: str) -> list[str]:
    """Those that the model expected least, in the target's order."""
    placed = list(_placed(scores))
    surprises = {
        word: max((-t.log_probability for at, t in placed if at in range(*word.span)), default=0)
        for word in words(target)
    }
    worst = sorted(surprises, key=surprises.__getitem__, reverse=True)[:_MOST_WORDS]
    chosen = (word for word in worst if surprises[word] >= max(surprises[worst[0]] / 2, 3))
    return [word.text for word in sorted(chosen, key=lambda word: word.span)]


async def judged(generator: Generator, setup: Setup, result: Result) -> Result:
    """With its risk, and the finding if that is high."""
    source, target = (" ".join(defuse(s.flat).split()) for s in (result.source, result.target))
    ids = {finding.id for finding in result.findings}
    if not (target and any(map(str.isalpha, source))) or NO_TRANSLATION.id in ids:
        return result
    examples = _examples(pair := setup.languages)
    request = Request(Prompt(_question(pair, source), examples, len(examples)), 1, setup.priority)
    if not (scores := await generator.score(request, f" {target}{_ASKING}{_RIGHT}")):
        return replace(result, findings=(*result.findings, _UNSCORED))
    chances = _chances(signs(scores, source, target, pair), negation.id in ids)
    risk = round(1 - math.prod(1 - chance for chance in chances.values()), 3)
    if risk < HIGH_RISK or setup.ignored & {MEANING.id, ALL}:
        return replace(result, risk=risk)
    cause = max(filter(None, chances), key=chances.__getitem__)
    doubtful = ", ".join(f'"{word}"' for word in _doubtful_words(scores, target))
    finding = MEANING.finding(f"{cause}; look at {doubtful}" if doubtful else cause)
    return replace(result, findings=(*result.findings, finding), risk=risk)
