"""The store's folder, and folders that exist whole or not at all."""

import errno
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock

from termwise.base.errors import EngineError


def default_home() -> Path:
    chosen = os.environ.get("TERMWISE_HOME")
    return Path(chosen or platformdirs.user_data_path("termwise", appauthor=False)).expanduser()


def full_disk(path: Path, error: Exception, is_known: bool = False) -> EngineError | None:
    """The error to tell, if that is the cause."""
    if not is_known and getattr(error, "errno", 0) not in (errno.ENOSPC, errno.EDQUOT):
        return None
    disk = next(folder for folder in path.absolute().parents if os.path.ismount(folder))
    return EngineError(f"the disk {disk} is full; free some space on it, and try again")


def built(folder: Path, build: Callable[[Path], None]) -> Path:
    """Run `build` unless `folder` is there. An interrupted build is started afresh."""
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                build(partial)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder
