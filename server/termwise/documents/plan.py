"""A document as the sentences that are translated, and their targets back in its slots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import regex

from termwise.documents.coding import Coded, sentences
from termwise.documents.wholes import preferring_wholes
from termwise.formats.content import Content, Made, Note, Slot
from termwise.formats.plurals import with_number
from termwise.store.units import Context
from termwise.text import tagged
from termwise.text.segment import Segment
from termwise.translation.item import Passage
from termwise.translation.pieces import join

_LETTER = regex.compile(r"\p{L}")


@dataclass(slots=True)
class Sentence:
    source: Segment
    coded: Coded
    item: Passage | None
    """None if there is nothing to translate."""


Plan = list[tuple[Slot, list[Sentence]]]


def plan_sentences(
    content: Content,
    is_open: Callable[[Slot], bool] = lambda _: True,
    depends_on_context: Callable[[Segment], bool] = lambda _: False,
    is_translated: Callable[[Segment], bool] = lambda _: False,
) -> Plan:
    """The open slots, in their order. A paragraph that `is_translated` is not split."""
    language, is_bilingual = content.languages.source, content.is_bilingual
    depends_on_context = cache(depends_on_context)

    def sentence(source: Segment, slot: Slot, before: str, after: str) -> Sentence:
        coded = Coded(source)
        if not is_bilingual and not _LETTER.search(source.text):
            return Sentence(source, coded, None)
        shown = coded.segment
        for count in slot.counts:
            shown = with_number(shown, *count)
        context = slot.context and tagged.parse(slot.context).text
        item = Passage(shown, tuple(slot.terms), ignored=slot.ignored, note=context)
        if depends_on_context(shown):
            item = item._replace(place=Context.of((slot.context, *slot.keys), before, after))
        return Sentence(source, coded, item)

    def is_known(source: Segment) -> bool:
        return is_translated(tagged.parse(*source.parts))

    def is_wanted(whole: Slot) -> bool:
        return is_open(whole) and is_known(whole.source)

    def segments(source: Segment) -> list[Segment]:
        parts = [source] if is_bilingual else sentences(source, language)
        return [source] if len(parts) > 1 and is_known(source) else parts

    slots = list(preferring_wholes(content.slots, is_wanted))
    split = [segments(slot.source) for slot in slots]
    texts = ["", *(source.text for sources in split for source in sources), ""]
    neighbours = zip(texts, texts[2:], strict=False)
    plan = []
    for slot, sources in zip(slots, split, strict=True):
        placed = [(source, next(neighbours)) for source in sources]
        if is_open(slot):
            plan.append((slot, [sentence(source, slot, *around) for source, around in placed]))
    return plan


def fill_slot(
    content: Content,
    slot: Slot,
    own: Sequence[Sentence],
    targets: Sequence[Segment | None],
    notes: Sequence[Note] = (),
    made: Made = Made.BY_MACHINE,
) -> None:
    """A target has the file's own codes. Without one, a file of one language keeps its source."""
    if content.is_bilingual:
        target = targets[0] or Segment()
        slot.fill(target, notes)
        if target.parts:
            slot.mark(made, bool(notes))
        return
    sources = [sentence.source for sentence in own]
    parts = [s if t is None else t for t, s in zip(targets, sources, strict=True)]
    if parts != sources:
        slot.fill(parts[0] if len(own) == 1 else join(parts, content.languages.target), notes)
