"""What a folder holds: documents, files that go along with them, and files that do not."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from termwise.base.errors import InputError
from termwise.formats.registry import reads
from termwise.formats.source import SourceFile

# Other hidden files, such as .git and .env, are not for delivery.
_NEEDED_BY_SITES = (".htaccess", ".nojekyll", ".well-known")


@dataclass
class Folder:
    path: Path
    documents: list[Path] = field(default_factory=list)
    """Also those in a format that is only known, so that each gets its message."""
    others: list[Path] = field(default_factory=list)
    """Such as images and style sheets."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """With the reason. A folder stands for all that is in it."""

    @staticmethod
    def read(path: Path, own: Iterable[Path]) -> Folder:
        """`own` are the job's termbases, memories and outputs."""
        folder = Folder(path)
        folder._add(path, {file.resolve() for file in own})
        if not folder.documents:
            raise InputError(f"{path}: there is no document in this folder")
        return folder

    def _add(self, inner: Path, own: set[Path]) -> None:
        for file in sorted(inner.iterdir()):
            real = Path(os.path.realpath(file))
            if file.name.startswith((".", "~$")) and file.name not in _NEEDED_BY_SITES:
                self.skipped[file] = "it is hidden"
            elif real in own:
                self.skipped[file] = "it is a termbase, a memory or an output of this job"
            elif not os.access(file, os.R_OK):
                self.skipped[file] = "it cannot be read"
            elif file.is_dir() and not file.is_symlink():
                self._add(file, own)
            elif not file.is_file():
                self.skipped[file] = "it is a link to a folder, or a special file"
            elif reads(SourceFile.at(file)) or SourceFile.at(file).way_out:
                self.documents.append(file)
            elif real.is_relative_to(self.path.resolve()):
                self.others.append(file)
            else:
                self.skipped[file] = "it is a link to a file outside the folder"
