"""What a check reports."""

from dataclasses import dataclass
from enum import StrEnum


class FindingId(StrEnum):
    """Stable: programs rely on these values."""

    NO_TRANSLATION = "no-translation"
    TERM_MISSING = "term-missing"
    TERM_FORBIDDEN = "term-forbidden"
    KEEP_CHANGED = "keep-changed"
    TAGS = "tags"
    NUMBERS = "numbers"
    PLACEHOLDERS = "placeholders"
    URLS = "urls"
    UNTRANSLATED = "untranslated"
    OMISSION = "omission"
    REPETITION = "repetition"
    CHATTER = "chatter"
    TOO_LONG = "too-long"
    TERM_INCONSISTENT = "term-inconsistent"


@dataclass(frozen=True)
class Finding:
    id: str
    message: str


def quoted(texts: list[str]) -> str:
    return " or ".join(f'"{text}"' for text in texts)
