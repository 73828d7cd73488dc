"""A stored job's segments. proto/termwise/v1/termwise.proto describes each field."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from termwise.checks.finding import Finding
from termwise.translation.result import Translation

WAITING, DRAFT, KEPT, LOCKED = "waiting", "draft", "kept", "locked"
EDITED, CONFIRMED = "edited", "confirmed"


@dataclass(frozen=True)
class JobSegment:
    number: int
    label: str
    state: str
    translation: Translation
    match: int = 0
    dismissed: tuple[Finding, ...] = ()
    version: int = 0
    edited_version: int = 0
    is_stale: bool = False

    @property
    def target(self) -> str:
        return self.translation.target

    @property
    def is_users(self) -> bool:
        return self.state in (EDITED, CONFIRMED)

    @property
    def is_untouched(self) -> bool:
        """Neither the user nor the file has given it a target."""
        return self.state in (WAITING, DRAFT)

    @property
    def is_machine_draft(self) -> bool:
        return self.state == DRAFT and self.translation.origin.kind in ("model", "cache", "source")

    def having(self, translation: Translation) -> JobSegment:
        """A finding that was dismissed stays so for as long as it is found."""
        dismissed = tuple(f for f in translation.findings if f in self.dismissed)
        findings = tuple(f for f in translation.findings if f not in dismissed)
        return replace(
            self, translation=replace(translation, findings=findings), dismissed=dismissed
        )


@dataclass(frozen=True)
class SegmentEdit:
    number: int
    target: str
    version: int
    confirms: bool = False


class Step(NamedTuple):
    id: int
    changed: int
