"""The likeliest way to take a compound apart, for a repair that changes only one of its parts."""

from collections.abc import Iterator
from functools import lru_cache
from statistics import fmean

import wordfreq

from termwise.terms.morphology import morphology
from termwise.text.languages import primary
from termwise.text.rules import rules
from termwise.text.segment import Span

_LONGEST_COMPOUND = 48
# On the Zipf scale. Many runs of three letters are some rare word.
_RAREST_PART, _RAREST_SHORT_PART = 2.5, 4.3


@lru_cache(maxsize=1 << 12)
def compound_parts(word: str, language: str) -> tuple[Span, ...]:
    """The commonest words that make it up (Koehn and Knight, 2003). Empty if it is no compound."""
    own, text = rules(language), word.lower()
    if not (
        own.compound_links
        and word.isalpha()
        and len(word) == len(text) <= _LONGEST_COMPOUND
        and primary(language) in wordfreq.available_languages()
    ):
        return ()
    no_parts = f"{own.affixes} {own.separable_prefixes}".split()

    def commonness(start: int, end: int) -> float:
        # Verbs and nouns in -e join by their stem: Prüf|bericht, Schul|buch.
        endings = ("", "e", "n", "en") if end < len(text) and end - start > 3 else ("",)
        forms = (text[start:end] + ending for ending in endings)
        known = (form for form in forms if morphology(language).analyse(form).known)
        best = max((wordfreq.zipf_frequency(form, primary(language)) for form in known), default=0)
        least = _RAREST_PART if end - start > 3 else _RAREST_SHORT_PART
        return best if best >= least and text[start:end] not in no_parts else 0

    def readings(start: int) -> Iterator[dict[Span, float]]:
        for end in range(start + 3, len(text) + bool(start)):
            if not (score := commonness(start, end)):
                continue
            if end == len(text):
                yield {Span(start, end): score}
            for link in own.compound_links:
                for rest in readings(end + len(link)) if text.startswith(link, end) else ():
                    yield {Span(start, end): score} | rest

    return tuple(
        max(readings(0), key=lambda parts: fmean(parts.values()) - len(parts) / 2, default=())
    )
