"""The termbases and memories inside a document: they serve it alone, and are never stored."""

from dataclasses import dataclass

from termwise.formats.content import Brought
from termwise.memory.memory import Memory, imported
from termwise.store.profile import Files
from termwise.terms.termbase import Termbase
from termwise.text.languages import Pair


@dataclass(frozen=True, eq=False)
class Borrowed:
    named: Files
    """By the request. These go before the document's files, and the profile's after them."""
    termbases: tuple[Termbase, ...] = ()
    memories: tuple[Memory, ...] = ()
    drafts: tuple[Memory, ...] = ()

    @staticmethod
    def read(brought: Brought, pair: Pair, named: Files) -> Borrowed:
        return Borrowed(
            named,
            tuple(Termbase.read(file, pair) for file in brought.termbases),
            tuple(imported(file, pair, None) for file in brought.memories),
            tuple(imported(file, pair, None, True) for file in brought.drafts),
        )
