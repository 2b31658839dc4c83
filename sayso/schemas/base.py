"""The vocabulary that every other schema shares."""

from datetime import date
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    # People's words stay out of validation errors, and so out of logs.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


Seq = Annotated[int, Field(strict=True, ge=0, lt=2**62)]
"""A count or id that fits PostgreSQL's bigint."""

PEOPLES_WORDS = object()
Said = Annotated[str, PEOPLES_WORDS]
"""A person's words. The record keeps these apart from what holds them, so they can be erased."""

Verb = Literal[
    "add_knowledge",
    "remember_about_me",
    "import_notes",
    "show_held",
    "commit_assertion",
    "change_assertion",
    "discard_held",
    "retract_assertion",
    "restore_assertion",
    "replace_assertion",
    "split_assertion",
    "pin_assertion",
    "scope_assertion",
    "secret_assertion",
    "file_assertion",
    "rename_topic",
    "expire_assertion",
    "keep_both",
    "propose_revision",
    "undo",
    "erase",
    "set_member",
    "confirm_reading",
    "affirm",
    "decline",
    "recall",
    "orient",
    "history",
    "list_notes",
    "show_topics",
    "show_changes",
    "show_more",
    "show_brief",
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
ItemState = Literal["held", "committed", "discarded", "retracted", "erased"]
Role = Literal["reader", "contributor", "editor", "owner"]
"""Each may do all that those before it may."""
GuestRole = Literal["reader", "contributor", "editor"]
LeftAs = Literal["replacement", "split", "undo"]
Capability = Literal["take_notes", "render"]
Scope = Literal["engagement", "everywhere"]
ApprovalMode = Literal["per_action", "pre_authorized"]

QuestionKind = Literal[
    "supersede",  # replace the text of a saved note?
    "reading",  # is this the edit that was meant, on a held note?
    "retract",  # take saved notes out of recall?
    "erase",  # remove words for good?
    "undo",  # undo a turn of more than ten minutes ago?
    "occurrence",  # hold a saved sentence again, for another day?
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
    "unclear_exception",  # "save all but ..." with words that name no item
    "how_to",  # "how do I discard 2?"
    # Requests about the notes that Sayso cannot do. Each has a nearest thing that it can.
    "merge",
    "reorder",  # sort, move, renumber
    "organise",  # tags, folders, colours
    "share",  # send, print, export
    "alarm",  # remind at a time, snooze
    "rewrite",  # translate, summarise, shorten, tidy
    "invite",  # "let the carer add notes"
    "unsupported",  # any other
    "other",
]


class Grant(Frozen):
    capability: Capability
    scope: Scope = "engagement"
    approval_mode: ApprovalMode = "per_action"


class Dated(Frozen):
    """A day that a note mentions, as it was resolved when the note was said."""

    words: Said
    date: date
    relative: bool = False
    """The words alone do not tell the day: "tomorrow", "on Friday"."""


class Card(Frozen):
    """An assertion as a client is shown it."""

    display_number: int
    kind: Kind
    content: Said
    version: int
    grant: Grant | None = None
    proposed_by: str | None = None
    """A member's or an agent's name, or "Companion", when the owner did not hold it."""
    author: str | None = None
    """The member who held it, or whose agent did. None for the owner."""
    worded_by: str | None = None
    """The member or owner whose words it now has, if that is someone else."""
    source: Said | None = None
    dates: tuple[Dated, ...] = ()
    pinned: bool = False
    about_me: bool = False
    """The operator's own recall finds it from their other engagements."""
    everywhere: bool = False
    """The operator made it apply everywhere, so all their assistants read it too."""
    secret: bool = False
    """It states a credential. An agent gets it without its words."""
    cleared: bool = False
    """The owner said that it is no secret."""
    topic: Said | None = None
    place: float | None = None
    """A topic's notes are ordered by this, and then by number."""
    until: Said | None = None
    """The last day that it holds, as in 2027-03-03."""
    lapsed: bool = False
    outdates: int | None = None
    """The saved note that this one was marked against when it was said."""
    kept: bool = False
    """With `outdates`: the operator said to keep both."""
    outdated_by: tuple[int, ...] = ()
    """The later saved notes that may end this one, until the operator settles it."""
    reason: Said | None = None
    """Why it was retracted, or why that is proposed."""
    replaces: int | None = None
    """It is proposed as the new text or topic of this saved note."""
    retracts: bool = False
    """With `replaces`: the proposal is to retract that note, whose text this repeats."""
    left_as: LeftAs | None = None
    """Why it is discarded, if it was not turned down."""
    used_for: int | None = None
    """The saved note that it was a replacement for, or the first draft of its split."""
    split_into: int = 0
