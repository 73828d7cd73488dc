"""What a caller asks. proto/termwise/v1/termwise.proto describes each field."""

from dataclasses import dataclass, field

from termwise.engines.base import Priority
from termwise.store.profile import Files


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


@dataclass(frozen=True)
class ModelInfo:
    name: str
    engine: str
    prompt: str
    languages: tuple[str, ...]
    notice: str
