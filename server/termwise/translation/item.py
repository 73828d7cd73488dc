"""One segment to translate, as callers give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from termwise.store.units import NOWHERE, Context
from termwise.text import tagged
from termwise.text.concept import TermPair
from termwise.text.segment import Segment


@dataclass(frozen=True)
class Item:
    text: str
    """XML-like tags in it are inline codes."""
    terms: Sequence[TermPair] = ()
    """For this segment alone; they win over every termbase."""
    before: str = ""
    after: str = ""
    """The neighbouring segments, as context."""
    key: str = ""
    """Such as a msgctxt or a resource name. It chooses among a memory's translations."""

    def parsed(self) -> Passage:
        before, after = (tagged.parse(text).text for text in (self.before, self.after))
        place = Context.of([self.key], before, after)
        return Passage(tagged.parse(self.text), tuple(self.terms), before, after, place=place)


class Passage(NamedTuple):
    """An item behind the door. Its neighbours are plain text."""

    source: Segment
    terms: tuple[TermPair, ...] = ()
    before: str = ""
    after: str = ""
    ignored: frozenset[str] = frozenset()
    """The checks that its file switches off."""
    place: Context = NOWHERE
    """For the memories alone: the model never sees it."""
    note: str = ""
    """What its file says of it, such as a key and a comment."""
