"""Memory for AI assistants that keeps nothing without its owner's say-so."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sayso.client import (
        Client,
        Locked,
        OtherRecord,
        Rejected,
        SaysoError,
        Unanswered,
        Unreachable,
    )

__all__ = ["Client", "Locked", "OtherRecord", "Rejected", "SaysoError", "Unanswered", "Unreachable"]


def __getattr__(name: str) -> object:
    # Every command imports this package, and most of them have no use for an HTTP client.
    if name not in __all__:
        raise AttributeError(f"module 'sayso' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("sayso.client"), name)
