"""The shape of Claude's answer. It has no room for a reply, or for what only handlers may set."""

from typing import Literal

from pydantic import Field

from sayso.schemas.base import Frozen, Topic, Verb
from sayso.schemas.intents import Number
from sayso.schemas.limits import COMMANDS_PER_TURN


class Suggestion(Frozen):
    """One command of the turn."""

    verb: Verb
    words: str = ""
    target: Literal[
        "that", "those", "numbers", "all", "both", "rest", "positions", "description"
    ] = "that"
    numbers: tuple[Number, ...] = ()
    text: str = ""
    old: str = ""
    topic: Topic = "other"


class Answer(Frozen):
    """The commands of the turn, in the order said."""

    commands: tuple[Suggestion, ...] = Field(min_length=1, max_length=COMMANDS_PER_TURN)
