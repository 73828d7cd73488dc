"""What a check reports, and the register of all checks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from termwise.checks.subject import Subject


class Doubt(NamedTuple):
    """A message that is only a warning, whatever its check's severity."""

    message: str


Message = str | Doubt
Find = Callable[["Subject"], Iterable[Message]]


def graded(message: str, is_sure: bool) -> Message:
    return message if is_sure else Doubt(message)


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True)
class Finding:
    id: str
    message: str
    severity: Severity = Severity.ERROR


CHECKS: dict[str, Check] = {}


@dataclass(eq=False)
class Check:
    """Decorates a function that gives a message for each fault in a segment.

    One that needs more than a segment has no function, and its caller makes the findings.
    """

    id: str
    """Stable: programs rely on it."""
    severity: Severity
    description: str
    find: Find | None = None

    def __post_init__(self) -> None:
        CHECKS[self.id] = self

    def __call__(self, find: Find) -> Check:
        self.find = find
        return self

    def finding(self, message: Message) -> Finding:
        if isinstance(message, Doubt):
            return Finding(self.id, message.message, Severity.WARNING)
        return Finding(self.id, message, self.severity)

    def run(self, subject: Subject) -> Iterator[Finding]:
        return map(self.finding, self.find(subject) if self.find else ())


NO_TRANSLATION = Check(
    "no-translation", Severity.ERROR, "The target is empty, or the model's answer was cut off"
)
MEMORY_AMBIGUOUS = Check(
    "memory-ambiguous",
    Severity.WARNING,
    "The memory has several translations, and neither the context nor the date decides",
)
MEANING = Check(
    "meaning", Severity.WARNING, "With `--meaning`: the model doubts that both sides say the same"
)
TOO_LONG = Check(
    "too-long", Severity.ERROR, "In a document: the target is past the unit's length limit"
)
TERM_INCONSISTENT = Check(
    "term-inconsistent",
    Severity.WARNING,
    "In a document: the term has another allowed translation elsewhere",
)
TWO_TARGETS = Check(
    "two-targets", Severity.WARNING, "In checked files: this source has another target elsewhere"
)
TWO_SOURCES = Check(
    "two-sources", Severity.WARNING, "In checked files: this target has another source elsewhere"
)
