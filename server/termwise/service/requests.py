"""What a caller asks. proto/termwise/v1/termwise.proto describes each field."""

from dataclasses import dataclass, field

from termwise.engines.base import Priority
from termwise.store.profile import Files
from termwise.terms.termbase import Termbase


@dataclass(frozen=True)
class Options:
    source_language: str = ""
    target_language: str = ""
    profile: str = ""
    files: Files = field(default_factory=Files)
    formality: str = ""
    style: str = ""
    no_cache: bool = False
    no_repair: bool = False
    priority: Priority = Priority.DOCUMENT
    frequent_words: tuple[str, ...] = ()
    glossaries: tuple[Termbase, ...] = ()
    """Before every other termbase. Not on the wire: an HTTP dialect brings them."""
    is_bare: bool = False
    """Without the profile's files and without repair, for comparison. Not on the wire."""


@dataclass(frozen=True)
class ModelInfo:
    name: str
    engine: str
    prompt: str
    languages: tuple[str, ...]
    notice: str
