"""One customer's or project's settings."""

from dataclasses import dataclass, field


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

    def by_role(self) -> dict[str, tuple[File, ...]]:
        return vars(self)

    def __add__(self, later: "Files") -> "Files":
        roles = self.by_role().items()
        return Files(*(tuple(dict.fromkeys(own + later.by_role()[role])) for role, own in roles))


@dataclass(frozen=True)
class Profile:
    name: str
    source_language: str = ""
    target_language: str = ""
    files: Files = field(default_factory=Files)
    formality: str = ""
    style: str = ""
