"""What the readers of a turn are given, and what a model gives back."""

from dataclasses import dataclass

from sayso.schemas import intents
from sayso.schemas.base import Card, Frozen, QuestionKind
from sayso.schemas.intents import Command

Commands = tuple[Command, ...]

_WRITE_NOTHING = (
    *(intents.Show, intents.ListNotes, intents.History, intents.Orient, intents.Changes),
    *(intents.Recall, intents.Converse, intents.Decline),
)


class Scene(Frozen):
    """What the classifier may know of the conversation."""

    question: QuestionKind | None = None
    options: tuple[str, ...] = ()
    """What a "which" question offers: item numbers as text, or spans of a note."""
    subject: str | None = None
    """The text that a correction would change: the question's item, else the one in view."""
    subject_is_secret: bool = False
    proposed: str | None = None
    """The text that the open question would give it."""
    last_number: int | None = None
    """The highest number that an item has, if that is known."""
    tray: tuple[Card, ...] = ()
    anything_saved: bool = False
    """This and `tray` are loaded only for a turn that the templates do not settle."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """What a model thinks was meant. Only the policy turns it into something that runs."""

    commands: Commands
    confidence: float


def writes(commands: Commands) -> bool:
    return not all(isinstance(command, _WRITE_NOTHING) for command in commands)


def is_a_note(commands: Commands) -> bool:
    return len(commands) == 1 and isinstance(commands[0], intents.Hold)
