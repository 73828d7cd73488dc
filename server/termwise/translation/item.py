"""One segment to translate, as callers give it."""

from collections.abc import Sequence
from dataclasses import dataclass

from termwise.text.concept import TermPair


@dataclass(frozen=True)
class Item:
    text: str
    """XML-like tags in it are inline codes."""
    terms: Sequence[TermPair] = ()
    """For this segment alone; they win over every termbase."""
    before: str = ""
    after: str = ""
    """The neighbouring segments, as context."""
