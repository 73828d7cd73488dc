"""All that a prompt may say about one piece of text."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from termwise.languages import Pair


class Formality(StrEnum):
    FORMAL = "formal"
    INFORMAL = "informal"


class Hint(NamedTuple):
    source: str
    targets: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    source: str
    target: str
    target_language: str
    hints: tuple[Hint, ...] = ()


@dataclass(frozen=True)
class Brief:
    """Every text in it is one line, free of control tokens."""

    languages: Pair
    text: str
    hints: tuple[Hint, ...] = ()
    has_tags: bool = False
    similar: tuple[Example, ...] = ()
    """From a memory, the closest last."""
    formality: Formality | None = None
    style: str = ""
    before: str = ""
    after: str = ""
    insisted: tuple[str, ...] = ()
    """Target terms that an earlier answer left out."""
