"""The vocabulary that every other schema shares."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    # People's words stay out of validation errors, and so out of logs.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


Seq = Annotated[int, Field(strict=True, ge=0, lt=2**62)]
"""A count or id that fits PostgreSQL's bigint."""

Verb = Literal[
    "add_knowledge",
    "remember_about_me",
    "import_notes",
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
VERBS: tuple[Verb, ...] = get_args(Verb)

Outcome = Literal[
    "held",
    "delegation_held",
    "listed",
    "committed",
    "revised",
    "discarded",
    "retracted",
    "revoked",
    "rendered",
    "asked",
    "cancelled",
    "answered",
    "refused",
    "failed",
]

ActorKind = Literal["human", "agent", "companion"]
Kind = Literal["note", "grant"]
ItemState = Literal["held", "committed", "discarded", "retracted"]
Capability = Literal["take_notes", "render"]
Scope = Literal["engagement", "everywhere"]
ApprovalMode = Literal["per_action", "pre_authorized"]

QuestionKind = Literal[
    "supersede",  # replace the text of a saved note?
    "reading",  # is this the edit that was meant, on a held note?
    "retract",  # take saved notes out of recall?
    "commit_all",  # save the whole tray?
    "brief",  # make a new brief?
    "hold",  # hold these words as a note?
    "confirm",  # was this command meant?
    "which_item",  # answered with a number
    "which_span",  # answered with one of the options
]

Topic = Literal[
    "greeting",
    "thanks",
    "farewell",
    "doubt",  # "maybe": leaves an open question open
    "restraint",  # "don't save 1"
    "hypothetical",  # "should I commit 1?", "what if I dropped 2?"
    "request",  # something Sayso does not do: "play some jazz"
    "other",
]


class Grant(Frozen):
    capability: Capability
    scope: Scope = "engagement"
    approval_mode: ApprovalMode = "per_action"


class Card(Frozen):
    """An assertion as a client is shown it."""

    display_number: int
    kind: Kind
    content: str
    version: int
    grant: Grant | None = None
    proposed_by: str | None = None
    """The agent's name, or "Companion", when the operator did not hold it."""
