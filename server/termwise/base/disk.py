"""The store's folder, and folders that exist whole or not at all."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock


def default_home() -> Path:
    chosen = os.environ.get("TERMWISE_HOME")
    return Path(chosen or platformdirs.user_data_path("termwise", appauthor=False)).expanduser()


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
