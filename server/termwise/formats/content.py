"""What every document format gives: places for text, and the way back to bytes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from termwise.formats.source import SourceFile
from termwise.text.concept import TermPair
from termwise.text.languages import Pair
from termwise.text.segment import Segment

MAKER = "Termwise"


class Note(NamedTuple):
    id: str
    message: str

    def __str__(self) -> str:
        return f"{self.id}: {self.message}"


Fill = Callable[[Segment, Sequence[Note]], None]
"""Takes a target with the source's codes, well nested. If it is empty, only the notes count."""


class Made(IntEnum):
    """How a target came about, from the least trusted to the most."""

    BY_MACHINE = 0
    ADAPTED_MATCH = 1
    EXACT_MATCH = 2
    CONFIRMED = 3
    """By the user, in a review."""


Mark = Callable[[Made, bool], None]
"""Writes a filled target's origin into the file. It is also told whether there are findings."""

ChooseLanguages = Callable[[str, str], Pair]
"""From the languages that a file states, either of which may be empty, to the job's."""


@dataclass(eq=False)
class Limit:
    """The slots that share one count together."""

    most: int
    unit: str = "characters"

    def measure(self, text: str) -> int:
        return len(text.encode()) if self.unit == "bytes" else len(text)


@dataclass(slots=True)
class Slot:
    source: Segment
    fill: Fill
    label: str = ""
    """How the file's own program names the place."""
    target: Segment | None = None
    is_locked: bool = False
    limit: Limit | None = None
    context: str = ""
    terms: Sequence[TermPair] = ()
    ignored: frozenset[str] = frozenset()
    """The ids of the checks that the file switches off here."""
    counts: tuple[tuple[str, str], ...] = ()
    """Placeholders, each with a number to show in its place so that the right plural form comes."""
    faults: tuple[str, ...] = ()
    """What is wrong with the syntax of the message: in its target, if it has one."""
    whole: Slot | None = None
    """The string as the file has it, if this slot is only a part of it or a plainer form."""
    keys: tuple[str, ...] = ()
    """What a memory may know this place by, beside its `context`."""
    mark: Mark = lambda *_: None
    is_draft: bool = False
    """No person has confirmed its target."""


class Brought(NamedTuple):
    """The customer's files that come inside a document, for its translation alone."""

    termbases: tuple[SourceFile, ...] = ()
    memories: tuple[SourceFile, ...] = ()
    drafts: tuple[SourceFile, ...] = ()


@dataclass
class Content:
    languages: Pair
    slots: list[Slot]
    """To be filled in this order."""
    render: Callable[[], bytes]
    is_bilingual: bool = False
    """Its slots are segments already. Otherwise they are paragraphs."""
    brought: Brought = field(default_factory=Brought)
