"""What the grammar makes of a turn."""

from dataclasses import dataclass
from typing import Literal

from sayso.language.reading import Part
from sayso.schemas.intents import (
    Change,
    Command,
    Commit,
    Converse,
    Hold,
    Remove,
)


@dataclass(frozen=True, slots=True)
class Parse:
    parts: tuple[Part, ...]
    exact: bool = False
    unsure_of: Literal["answer", "kind"] | None = None
    """Set when `parts` is only the safest guess, and says what a model could help with."""


def whole(command: Command, text: str, *, exact: bool = False) -> Parse:
    return Parse((Part(command, text),), exact)


def doubt(proposal: Command | None = None) -> Converse:
    askable = isinstance(proposal, Hold | Commit | Change | Remove)
    return Converse(topic="doubt", proposal=proposal if askable else None)
