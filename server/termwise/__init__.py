"""Termwise: local translation that obeys the termbase."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from termwise.api.python.translator import Translator
    from termwise.base.errors import (
        ConflictError,
        EngineError,
        InputError,
        NotFoundError,
        TermwiseError,
    )
    from termwise.client import Client
    from termwise.text.concept import Status, TermPair
    from termwise.translation.item import Item

__all__ = [
    "Client",
    "ConflictError",
    "EngineError",
    "InputError",
    "Item",
    "NotFoundError",
    "Status",
    "TermPair",
    "TermwiseError",
    "Translator",
]

_HOMES = {
    "Client": "client",
    "Item": "translation.item",
    "Status": "text.concept",
    "TermPair": "text.concept",
    "Translator": "api.python.translator",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'base.errors')}"), name)
