"""The termbases and memories inside a document: open while it is translated, and never stored."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from termwise.formats.content import Brought
from termwise.memory.memory import Memory, imported
from termwise.store.profile import Files
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair


@dataclass(eq=False)
class Borrowed:
    named: Files
    """By the request. These go before the document's files, and the profile's after them."""
    termbases: list[Termbase] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    drafts: list[Memory] = field(default_factory=list)

    def open(self, brought: Brought, pair: Pair, ending: ExitStack) -> None:
        self.termbases = [Termbase.read(file, pair) for file in brought.termbases]
        for files, opened in ((brought.memories, self.memories), (brought.drafts, self.drafts)):
            for file in files:
                folder = ending.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
                memory = imported(file, pair, Path(folder, "memory"), opened is self.drafts)
                ending.callback(memory.units.close)
                opened.append(memory)
