"""What a caller asks and is told. proto/termwise/v1/termwise.proto describes each field."""

from dataclasses import dataclass, field
from typing import NamedTuple

from termwise.checks.finding import Finding
from termwise.engines.base import Priority
from termwise.formats.source import SourceFile
from termwise.service.borrowed import Borrowed
from termwise.store.profile import Files
from termwise.text.concept import TermPair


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
    ignore: tuple[str, ...] = ()
    meaning: bool = False
    job: str = ""
    """The id of the stored job that asks. The server's defaults do not apply. Not on the wire."""
    glossaries: tuple[str, ...] = ()
    """The ids of stored glossaries, which go before every termbase. Not on the wire."""
    is_bare: bool = False
    """Without the profile's files and without repair, for comparison. Not on the wire."""
    borrowed: Borrowed | None = None
    """The files that the document brings. Not on the wire."""


@dataclass(frozen=True)
class ModelInfo:
    name: str
    engine: str
    prompt: str
    languages: tuple[str, ...]
    notice: str


class ModelState(NamedTuple):
    state: str
    """downloading, loading, ready or failed."""
    failure: str
    model: str
    notice: str
    engine: str
    downloaded: int


@dataclass(frozen=True)
class FileInfo:
    role: str
    sha256: str
    name: str
    error: str = ""
    skipped: int = 0
    pairs: int = 0
    languages: tuple[str, ...] = ()
    units: int = 0
    machine: int = 0
    reading: tuple[str, ...] = ()


class ListedTerm(NamedTuple):
    pair: TermPair
    file: str


class Candidate(NamedTuple):
    source: str
    target: str
    evidence: str
    examples: tuple[str, ...]


class Candidates(NamedTuple):
    pairs: list[Candidate]
    is_mining: bool


@dataclass(frozen=True)
class Job:
    id: str
    name: str
    profile: str
    state: str = "running"
    done: int = 0
    total: int = 0
    seconds_left: float = 0
    error: str = ""
    output: str = ""
    segments: int = 0
    flawed: int = 0
    kept: int = 0
    confirmed: int = 0
    source_language: str = ""
    target_language: str = ""
    is_improving: bool = False


class TranslatedText(NamedTuple):
    text: str
    source_language: str
    confidence: float
    findings: list[Finding]


class Sampling(NamedTuple):
    file: SourceFile
    sha256: str
    rows: slice
    size: int
    seed: int
