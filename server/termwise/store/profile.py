"""One customer's or project's settings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import filterfalse


@dataclass(frozen=True)
class File:
    """A file known by its content. Its name tells its format."""

    sha256: str
    name: str = ""


@dataclass(frozen=True)
class Files:
    termbases: tuple[File, ...] = ()
    dictionaries: tuple[File, ...] = ()
    memories: tuple[File, ...] = ()
    drafts: tuple[File, ...] = ()
    """Memories in which no unit counts as confirmed."""

    def all(self) -> list[File]:
        return [file for role in self.by_role().values() for file in role]

    def by_role(self) -> dict[str, tuple[File, ...]]:
        return vars(self)

    def mapped(self, change: Callable[[File], File]) -> Files:
        return Files(*(tuple(map(change, own)) for own in self.by_role().values()))

    def without(self, is_unwanted: Callable[[File], bool]) -> Files:
        return Files(*(tuple(filterfalse(is_unwanted, own)) for own in self.by_role().values()))

    def updated(self, named: Files) -> Files:
        """A file takes the place of one with its name or content. New files go first."""
        return Files(*map(_updated, self.by_role().values(), named.by_role().values(), strict=True))

    def __add__(self, later: Files) -> Files:
        roles = self.by_role().items()
        return Files(*(tuple(dict.fromkeys(own + later.by_role()[role])) for role, own in roles))


def _updated(old: tuple[File, ...], named: tuple[File, ...]) -> tuple[File, ...]:
    named = tuple(dict.fromkeys(named))
    gone = [f for f in old if any(f.name == new.name or f.sha256 == new.sha256 for new in named)]
    if len(gone) == len(named):
        successors = dict(zip(gone, named, strict=True))
        return tuple(successors.get(file, file) for file in old)
    return (*named, *(file for file in old if file not in gone))


@dataclass(frozen=True)
class Profile:
    name: str
    source_language: str = ""
    target_language: str = ""
    files: Files = field(default_factory=Files)
    formality: str = ""
    style: str = ""
    ignore: tuple[str, ...] = ()
    """The ids of the checks that are switched off."""
    meaning: bool = False
