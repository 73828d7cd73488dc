"""A job's words by match band, for a quote."""

from collections import Counter
from collections.abc import Sequence

import regex

from termwise.documents.plan import plan_sentences
from termwise.documents.totals import BAND_NAMES, Analysis, Bands
from termwise.formats.content import Content
from termwise.memory.bands import fuzzy_band, same_words_band
from termwise.memory.memory import Memory
from termwise.memory.reuse import is_translated
from termwise.text.languages import Pair
from termwise.text.words import UNSPACED

# Korean has spaces between its words.
_UNSPACED = rf"[[{UNSPACED}]&&[\p{{L}}\p{{N}}]--\p{{Hangul}}]"
_CHARACTER = regex.compile(_UNSPACED, regex.V1)
_WORD = regex.compile(rf"{_UNSPACED}|[\p{{L}}\p{{N}}][^\s—，。、；：！？{_UNSPACED}]*", regex.V1)

Seen = set[tuple[Pair, str]]


def count_words(text: str) -> int:
    """What stands between spaces and has a letter or a digit. Without spaces, each character."""
    return len(_WORD.findall(text))


def analyse(name: str, content: Content, memories: Sequence[Memory], seen: Seen) -> Analysis:
    """`seen` has the segments of the job's earlier files, and gets this one's."""
    plan = plan_sentences(
        content,
        depends_on_context=lambda _: bool(memories),
        is_translated=lambda source: is_translated(memories, source),
    )
    bands: Counter[str] = Counter()
    segments = translated = locked = 0
    has_characters = False
    for slot, item in ((slot, s.item) for slot, own in plan for s in own if s.item):
        words = count_words(item.source.flat)
        if slot.is_locked:
            locked += words
            continue
        key = content.languages, " ".join(item.source.markup.split())
        band = same_words_band(memories, item.source, content.languages, item.place)
        if band not in ("context", "100") and key in seen:
            band = "repetition"
        bands[band or fuzzy_band(memories, item.source)] += words
        seen.add(key)
        segments += 1
        translated += words * (bool(slot.target) and not slot.is_draft)
        has_characters = has_characters or bool(_CHARACTER.search(item.source.text))
    counted = Bands(*(bands[band] for band in BAND_NAMES))
    return Analysis(name, segments, bands.total(), counted, has_characters, translated, locked)
