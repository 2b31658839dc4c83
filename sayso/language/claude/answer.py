"""The shape of Claude's answer. It has no room for a reply, or for what only handlers may set."""

from typing import Literal

from pydantic import Field

from sayso.schemas.base import Frozen, Topic
from sayso.schemas.intents import Number
from sayso.schemas.limits import COMMANDS_PER_TURN


class Suggestion(Frozen):
    """One command of the turn."""

    verb: Literal[
        "add_knowledge",
        "remember_about_me",
        "show_held",
        "commit_assertion",
        "change_assertion",
        "discard_held",
        "retract_assertion",
        "affirm",
        "decline",
        "recall",
        "orient",
        "history",
        "show_grants",
        "revoke_delegation",
        "render",
        "help",
        "general_conversation",
    ]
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
