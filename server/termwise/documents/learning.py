"""A bilingual file's translations as units of a memory."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import regex

from termwise.documents.coding import Coded
from termwise.documents.plan import plan_sentences
from termwise.formats.content import Content, Slot
from termwise.formats.plurals import with_number
from termwise.store.units import Context, Unit
from termwise.text import tagged
from termwise.text.segment import Code, Kind, Part, Segment

# "17", "u17" or a GUID says nothing of a segment in another file.
_MERE_ID = regex.compile(r"\p{L}{0,3}[\d\W_]+|[\da-fA-F-]{16,}")
_MOST_NEIGHBOURS = 100


def units_of(content: Content) -> Iterator[Unit | None]:
    """As translation looks them up. None stands for a segment without a translation."""
    for slot, (sentence,) in plan_sentences(content, depends_on_context=lambda _: True):
        if not (item := sentence.item) or not item.source.text.strip():
            continue
        if not slot.target or not slot.target.text.strip():
            yield None
            continue
        target = numbered(slot.target, slot.source, sentence.coded)
        for plural in slot.counts:
            target = with_number(target, *plural)
        place = lasting(item.place, slot)
        yield Unit(item.source.markup, target.markup.strip(), slot.is_draft, context=place)


def lasting(place: Context, slot: Slot) -> Context:
    """Without the keys that hold in this file alone."""
    keys = (key for key in place.keys if key == slot.context or not _MERE_ID.fullmatch(key))
    return Context(tuple(dict.fromkeys(keys)), place.before, place.after)


def numbered(target: Segment, source: Segment, coded: Coded) -> Segment:
    """A code gets the number of the source's code with its markup, or else a new one."""
    shown: dict[Part, str] = {native: markup for markup, native in coded.natives.items()}
    closings = {code.id: code for code in source.codes if code.kind is Kind.CLOSE}
    unclaimed: defaultdict[tuple[Kind, str], list[Code]] = defaultdict(list)
    for code in reversed(source.codes):
        unclaimed[code.kind, code.markup].append(code)
    closes: dict[int, str] = {}
    fresh = count(len(shown) + 1)

    def written(code: Code) -> str:
        if code.kind is Kind.CLOSE and code.id in closes:
            return closes[code.id]
        if twins := unclaimed[code.kind, code.markup]:
            twin = twins.pop()
            if twin.kind is Kind.OPEN and twin.id in closings:
                closes[code.id] = shown.get(closings[twin.id], "")
            return shown.get(twin, "")  # a lone half at the edge is no part of the sentence
        if code.id not in target.pair_ids:
            return tagged.short_tag(Kind.STANDALONE, next(fresh))
        closes[code.id] = tagged.short_tag(Kind.CLOSE, number := next(fresh))
        return tagged.short_tag(Kind.OPEN, number)

    return Segment.of(*(p if isinstance(p, str) else written(p) for p in target.parts))


def gathered(units: list[Unit]) -> list[Unit]:
    """A repeated translation is one unit, which knows all the places where it stood."""
    places: dict[Unit, list[Context]] = {}
    for unit in units:
        places.setdefault(unit._replace(context=Context()), []).append(unit.context)

    def joined(contexts: list[Context]) -> Context:
        sides = zip(*((c.keys, c.before, c.after) for c in contexts), strict=True)
        distinct = (tuple(dict.fromkeys(text for own in side for text in own)) for side in sides)
        return Context(*(texts[:_MOST_NEIGHBOURS] for texts in distinct))

    return [unit._replace(context=joined(own)) for unit, own in places.items()]
