"""What a reader makes of a turn, before the redirects."""

from dataclasses import dataclass
from typing import Literal

from sayso.schemas.intents import Command


@dataclass(frozen=True, slots=True)
class Part:
    command: Command
    words: str
    """This command's share of the raw message. The parts of a turn cover all of it."""


@dataclass(frozen=True, slots=True)
class Reading:
    parts: tuple[Part, ...]
    decided_by: Literal["grammar", "model", "claude"] = "grammar"
    exact: bool = False
    """Every part is an unmistakable command, so Claude is not asked."""
