"""What a turn asks for. Commands carry the person's words and know nothing of memory."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from sayso.schemas.base import (
    Capability,
    Frozen,
    GuestRole,
    ItemState,
    Said,
    Seq,
    Topic,
    Verb,
)
from sayso.schemas.limits import LARGEST_NUMBER

Number = Annotated[int, Field(ge=0, le=LARGEST_NUMBER)]
"""A longer run of digits is clamped to LARGEST_NUMBER, which names nothing."""


class Target(Frozen):
    """Which items are meant, as said. `handlers.targets` turns it into items."""

    kind: Literal[
        "that",  # "that", "it", or no object at all
        "those",  # "them", "those": what this turn last named, else the tray
        "numbers",
        "all",
        "both",
        "rest",
        "positions",
        "middle",
        "description",
        "outdated",  # "the old one": the saved note that the draft in view outdates
    ] = "that"
    numbers: tuple[Number, ...] = ()
    ranges: tuple[tuple[Number, Number], ...] = ()
    """With kind "numbers": inclusive, lower bound first."""
    versions: tuple[Number, ...] = ()
    """Of a command without wording: the version meant, for each of `numbers`."""
    positions: tuple[int, ...] = ()
    """In the tray: 1 is the first, -1 the last. "The last two" is (-2, -1)."""
    description: Said = ""
    """For "the balcony one", the word balcony. Tried on the tray, and then on saved notes."""
    count: Number | None = None
    """With kind "all" or "rest": how many were said, as in "all three". It must be right."""
    about: Said = ""
    """With kind "all": only the items that fit these words, as in "the rent ones"."""
    proposer: str | None = None
    """With kind "all": only what this agent proposed, in any letter case. "" is any agent."""
    excluding: tuple[Target, ...] = ()
    """With kind "all" or "rest": "all but 2 and the dentist one"."""
    after: int = 0
    """Set by a handler that works through a long tray: lower numbers are done."""


class Edit(Frozen):
    new: Said
    old: Said | None = None
    quoted: bool = False
    """`new` was in quotes. Both fields come without them."""
    added_at: Literal["start", "end"] | None = None
    """`new` goes there, and replaces nothing."""


class Hold(Frozen):
    verb: Literal["add_knowledge", "remember_about_me"] = "add_knowledge"
    text: Said
    """The person's own words, less the lead-in."""
    said: Said | None = None
    """The raw message (of several commands, this one's part), where it differs from `text`."""
    reminder: bool = False
    in_passing: bool = False
    """Set by a handler: nobody asked for this, so it needs a grant."""
    literal: bool = False
    """Plainly meant as a note ("note: ..."), so it is never taken for a look-up."""
    confirmed: bool = False
    """The operator said yes to holding exactly this: it is no grant, look-up or repeat."""
    topic: Said | None = None
    place: float | None = None


class ImportNotes(Frozen):
    verb: Literal["import_notes"] = "import_notes"
    notes: tuple[Said, ...]
    sources: tuple[Said | None, ...] = ()
    """Empty, or one for each note. So are the rest."""
    topics: tuple[Said | None, ...] = ()
    places: tuple[float | None, ...] = ()
    untils: tuple[Said | None, ...] = ()
    about_me: tuple[bool | None, ...] = ()


class Show(Frozen):
    verb: Literal["show_held", "show_grants", "show_more", "show_brief", "show_topics", "help"]


class Commit(Frozen):
    verb: Literal["commit_assertion"] = "commit_assertion"
    target: Target = Target()
    outdates: tuple[tuple[Number, Number], ...] = ()
    """Drafts, each with the saved note that its client showed it to outdate."""


class Change(Frozen):
    verb: Literal["change_assertion"] = "change_assertion"
    target: Target = Target()
    edit: Edit
    correction: bool = False
    """Said with no verb and no target: "no, June 27", "Monday, not Friday"."""
    agrees: bool = False
    """Said as "yes, but ...": it builds on the text that the open question proposes."""
    confirmed: bool = False
    """Set by the affirm handler alone: the operator said yes to exactly this."""


class Remove(Frozen):
    verb: Literal["discard_held", "retract_assertion"] = "discard_held"
    target: Target = Target()
    confirmed: bool = False
    reason: Said | None = None


class Restore(Frozen):
    verb: Literal["restore_assertion"] = "restore_assertion"
    target: Target = Target()


class Replace(Frozen):
    """Give the saved note `target` the text of the held `draft`."""

    verb: Literal["replace_assertion"] = "replace_assertion"
    target: Target = Target(kind="outdated")
    draft: Target = Target()
    confirmed: bool = False
    text: Said | None = None
    """The operator's edit of the result, in place of the draft's text."""


class Split(Frozen):
    verb: Literal["split_assertion"] = "split_assertion"
    target: Target = Target()


class Flag(Frozen):
    """Pin or unpin; apply everywhere, or only here; is a secret, or is none."""

    verb: Literal["pin_assertion", "scope_assertion", "secret_assertion"]
    target: Target = Target()
    on: bool = True


class File(Frozen):
    """Put notes at the end of a topic, in the order named. With no topic, take them out."""

    verb: Literal["file_assertion"] = "file_assertion"
    target: Target = Target()
    topic: Said | None = None


class RenameTopic(Frozen):
    verb: Literal["rename_topic"] = "rename_topic"
    old: Said
    new: Said


class Expire(Frozen):
    verb: Literal["expire_assertion"] = "expire_assertion"
    target: Target = Target()
    day: Said | None = None
    """The last day that it holds, as said: "on Friday". With none, it no longer lapses."""


class KeepBoth(Frozen):
    """Settle a pair: the later note does not end the older. `target` is either, or both."""

    verb: Literal["keep_both"] = "keep_both"
    target: Target = Target()


class Changes(Frozen):
    verb: Literal["show_changes"] = "show_changes"
    since: Said = ""
    """The period, as said: "since last week", "today". Empty for "lately"."""
    skip: int = 0


class ProposeRevision(Frozen):
    """A saved note's new text or topic, or with neither its retraction, held for the operator."""

    verb: Literal["propose_revision"] = "propose_revision"
    target: Target
    text: Said | None = None
    topic: Said | None = None
    reason: Said | None = None


class Undo(Frozen):
    verb: Literal["undo"] = "undo"
    confirmed: bool = False
    after: int = 0
    """Set by the handler, as in `Target`."""


class Erase(Frozen):
    verb: Literal["erase"] = "erase"
    target: Target = Target()
    turn: Seq | None = None
    """Erase this exchange, and no target."""
    everything: bool = False
    """Erase the whole engagement, and no target."""
    member: str | None = None
    """Erase this member's turns and drafts, and no target."""
    confirmed: bool = False


class SetMember(Frozen):
    """Gives a member a role, or with none takes them out."""

    verb: Literal["set_member"] = "set_member"
    member: str
    role: GuestRole | None = None
    called: str | None = None
    """Lets them in, with this as their name for the engagement. Only an invitation gives it."""


class Affirm(Frozen):
    verb: Literal["affirm"] = "affirm"
    bare: bool = True
    """Nothing but a yes ("ok", "yes please"). Only a bare one commits the addressed note."""
    option: int | None = None
    """The answer to a "which" question: an index into `Scene.options`."""
    guessed: bool = False
    """A model read it as a yes. That is not enough to change a saved note."""


class Decline(Frozen):
    verb: Literal["decline"] = "decline"
    bare: bool = True


class Recall(Frozen):
    verb: Literal["recall"] = "recall"
    query: Said
    passing_fact: Said | None = None
    """A statement inside the question: "I moved to Leeds, where is the nearest gym?"."""
    earlier: bool = False
    """Asks about earlier versions too: "did I ever say Lisbon?"."""
    skip: int = 0
    """Set by "more": this many answers have been shown."""


class ListNotes(Frozen):
    """This engagement's notes that pass every filter given, a page at a time."""

    verb: Literal["list_notes"] = "list_notes"
    states: tuple[ItemState, ...] = ("committed",)
    about: Said = ""
    proposer: str | None = None
    """As in `Target`."""
    pinned: bool = False
    span: tuple[Number, Number] | None = None
    said: Said = ""
    """When they were said, in the person's words: "last week", "in the last hour"."""
    mentions: Said = ""
    """The days that they mention, likewise: "Friday", "coming up"."""
    newest_first: bool = False
    count_only: bool = False
    skip: int = 0
    """Set by "more": this many have been shown."""


class Orient(Frozen):
    verb: Literal["orient"] = "orient"
    subject: Said | None = None


class History(Frozen):
    verb: Literal["history"] = "history"
    target: Target = Target()


class Revoke(Frozen):
    """By capability ("stop taking notes"), by target ("revoke 3"), or with neither, every grant."""

    verb: Literal["revoke_delegation"] = "revoke_delegation"
    capabilities: tuple[Capability, ...] = ()
    target: Target | None = None


class Render(Frozen):
    verb: Literal["render"] = "render"
    unasked: bool = False
    """Set by a handler after memory changed: it needs a grant."""


class Converse(Frozen):
    verb: Literal["general_conversation"] = "general_conversation"
    topic: Topic = "other"
    passing_fact: Said | None = None


class ConfirmReading(Frozen):
    """What was likely meant. Whatever it would write is shown, and waits for a yes."""

    verb: Literal["confirm_reading"] = "confirm_reading"
    commands: tuple[Command, ...] = Field(min_length=1)
    words: Said
    """The turn's text, which a no offers to hold as a note."""


Command = Annotated[
    Hold
    | ImportNotes
    | Show
    | Commit
    | Change
    | Remove
    | Restore
    | Replace
    | Split
    | Flag
    | File
    | RenameTopic
    | Expire
    | KeepBoth
    | Changes
    | ProposeRevision
    | Undo
    | Erase
    | SetMember
    | ConfirmReading
    | ListNotes
    | Affirm
    | Decline
    | Recall
    | Orient
    | History
    | Revoke
    | Render
    | Converse,
    Field(discriminator="verb"),
]

ConfirmReading.model_rebuild()


class Intent(Frozen):
    commands: tuple[Command, ...] = Field(min_length=1)
    """Those still to run, in order. Each step takes the first."""
    classified: tuple[Verb, ...] = Field(min_length=1)
    routed: tuple[Verb, ...] = Field(min_length=1)
    """The verb of each command in the turn, before and after the redirects."""
    decided_by: Literal["grammar", "model", "claude", "form", "none"] = "grammar"
    fallback: str | None = None
    """Why Claude's answer was not used, when it was asked: "timeout", "rate_limited", ..."""


class Dispatch(Frozen):
    """An entry of `intents.<verb>`: one command of one turn, cleared to run."""

    engagement_id: Seq
    seq: Seq
    step: Number = 0
    intent: Intent
