"""What happened, in the past tense. Replies are worded from these and from nothing else."""

from abc import abstractmethod
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from sayso.schemas import limits
from sayso.schemas.base import (
    ActorKind,
    Card,
    Frozen,
    GuestRole,
    ItemState,
    Outcome,
    Said,
    Topic,
    Verb,
)
from sayso.schemas.claims import Act, Claim
from sayso.schemas.replies import Change, Entry, Prompt, Recollection, Related, Sourced, TopicCount

DRAFTS_WAITING = 200
"""The most that one agent may have waiting in an engagement."""


class Happening(Frozen):
    @property
    @abstractmethod
    def claims(self) -> tuple[Claim, ...]:
        """Everything that it says was written."""

    @property
    def outcome(self) -> Outcome | None:
        """None for an aside, which leaves the outcome to what was asked for."""
        return "answered"

    @property
    def named(self) -> tuple[int, ...]:
        """This engagement's items that it is about: what "it" means later in the turn."""
        return ()


class Report(Happening):
    """An event that wrote nothing."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        return ()


class Several(Happening):
    """One act on any number of items."""

    cards: tuple[Card, ...]
    """The first NUMBERS_LISTED of them."""
    count: int

    @property
    @abstractmethod
    def act(self) -> Act: ...

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (Claim(self.act, self.named, self.count),)

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(card.display_number for card in self.cards)


class Held(Happening):
    type: Literal["held"] = "held"
    card: Card
    reminder: bool = False
    unasked: bool = False
    related: tuple[Related, ...] = ()
    rewords: Card | None = None
    """A waiting draft that says much the same."""
    machine_credential: bool = False
    waits: bool = False
    """It is for someone else to decide."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (Claim("held", self.named),)

    @property
    def outcome(self) -> Outcome | None:
        if self.unasked:
            return None
        return "delegation_held" if self.card.grant else "held"

    @property
    def named(self) -> tuple[int, ...]:
        return (self.card.display_number,)


class Imported(Happening):
    type: Literal["imported"] = "imported"
    first: int
    held: int
    known: int
    secret: tuple[int, ...] = ()
    """Those that look like machine credentials."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        listed = range(self.first, self.first + min(self.held, limits.NUMBERS_LISTED))
        return (Claim("held", tuple(listed), self.held),) if self.held else ()

    @property
    def outcome(self) -> Outcome:
        return "held" if self.held else "answered"


class Divided(Several):
    """The sentences of a paragraph were held."""

    type: Literal["divided"] = "divided"

    @property
    def act(self) -> Act:
        return "held"

    @property
    def outcome(self) -> Outcome:
        return "held"


class Settled(Several):
    """Items were committed, discarded or retracted."""

    type: Literal["settled"] = "settled"
    state: Literal["committed", "discarded", "retracted"]
    secret: tuple[int, ...] = ()
    """Those saved that look like machine credentials, listed or not."""

    @property
    def act(self) -> Act:
        return "saved" if self.state == "committed" else self.state

    @property
    def outcome(self) -> Outcome:
        return self.state


class Restored(Several):
    """Items went back to held, or came out of retracted."""

    type: Literal["restored"] = "restored"
    state: Literal["held", "committed"]

    @property
    def act(self) -> Act:
        return "restored"

    @property
    def outcome(self) -> Outcome:
        return self.state


class Flagged(Several):
    type: Literal["flagged"] = "flagged"
    how: Literal["pinned", "unpinned", "widened", "narrowed", "filed", "dated", "kept", "guarded"]
    states: tuple[ItemState, ...]
    """Of each card."""

    @property
    def act(self) -> Act:
        return self.how

    @property
    def outcome(self) -> Outcome:
        return "revised"


class Holder(NamedTuple):
    engagement: str
    number: int


class Erased(Several):
    """Of one turn, no item is erased: the count is 0."""

    type: Literal["erased"] = "erased"
    turn: int | None = None
    everything: bool = False
    member: str | None = None
    exchanges: int = 0
    """How many turns lost their text."""
    kept: tuple[Holder, ...] = ()
    """Other notes that have the same words, or for a member the saved notes that they wrote."""
    left: tuple[Literal["rows", "log", "reader"], ...] = ()
    """What keeps the words in PostgreSQL's files: tables that Sayso may not rewrite, a
    write-ahead log that it cannot remove, or for now a long transaction."""
    redactions: str = ""
    """A digest of the rows of `redactions` that it added, which puts them in the chain."""

    @property
    def act(self) -> Act:
        return "erased"

    @property
    def outcome(self) -> Outcome:
        return "retracted"


class Updated(Happening):
    type: Literal["updated"] = "updated"
    card: Card
    before: Said
    state: ItemState

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (Claim("updated", self.named),)

    @property
    def outcome(self) -> Outcome:
        return "revised"

    @property
    def named(self) -> tuple[int, ...]:
        return (self.card.display_number,)


class Revoked(Happening):
    """A standing grant was retracted, or a held one discarded."""

    type: Literal["revoked"] = "revoked"
    card: Card
    state: Literal["retracted", "discarded"]
    elsewhere: str | None = None
    """The name of its engagement, if that is another."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        act: Act = "revoked" if self.state == "retracted" else "discarded"
        return (Claim(act, (self.card.display_number,), place=self.elsewhere),)

    @property
    def outcome(self) -> Outcome:
        return "revoked" if self.state == "retracted" else "discarded"


class Rendered(Happening):
    type: Literal["rendered"] = "rendered"
    version: int
    notes: int
    partial: bool = False
    unasked: bool = False

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (Claim("rendered", (self.version,)),)

    @property
    def outcome(self) -> Outcome | None:
        return None if self.unasked else "rendered"


class Aside(Report):
    """A remark that leaves the outcome to the turn's other events."""

    @property
    def outcome(self) -> None:
        return None


class Undone(Aside):
    """The events before it reverse an earlier turn."""

    type: Literal["undone"] = "undone"


class Unsettled(Aside):
    """Notes were saved that may outdate earlier ones."""

    type: Literal["unsettled"] = "unsettled"
    older: tuple[Card, ...]
    """The first NUMBERS_LISTED, each with its `outdated_by`."""
    count: int


class HiddenText(Aside):
    """The turn had characters that no screen shows. They were left out, or it was refused."""

    type: Literal["hidden_text"] = "hidden_text"
    kinds: tuple[str, ...]


class Seated(Report):
    """Someone joined, got another role or, with none, is no longer a member."""

    type: Literal["seated"] = "seated"
    member: str
    role: GuestRole | None = None
    called: str | None = None
    """Their name for the engagement, when they join."""

    @property
    def outcome(self) -> Outcome:
        return "revised"


class Repeated(Report):
    type: Literal["repeated"] = "repeated"
    card: Card
    state: ItemState

    @property
    def named(self) -> tuple[int, ...]:
        return (self.card.display_number,)


class Planned(Frozen):
    """One thing that a yes would do."""

    act: Act | Literal["asked"]
    cards: tuple[Card, ...] = ()
    """As they stand now: the first NUMBERS_LISTED of those that exist."""
    count: int = 1
    after: Said | None = None
    to: Said | None = None
    """The topic or the last day that they would get."""
    goes_on: bool = False
    """There are more than were counted."""


class Asked(Report):
    type: Literal["asked"] = "asked"
    prompt: Prompt
    cards: tuple[Card, ...] = ()
    plan: tuple[Planned, ...] = ()
    unasked: bool = False
    again: bool = False
    unsure: bool = False
    """Asked again because the answer only sounded like a yes."""

    @property
    def outcome(self) -> Outcome | None:
        return None if self.unasked else "asked"

    @property
    def named(self) -> tuple[int, ...]:
        return self.prompt.numbers


class Closed(Report):
    """A question ended without a yes."""

    type: Literal["closed"] = "closed"
    how: Literal["cancelled", "dropped"]
    numbers: tuple[int, ...] = ()

    @property
    def outcome(self) -> Outcome | None:
        return "cancelled" if self.how == "cancelled" else None


Reason = Literal[
    "not_human",
    "not_a_member",
    "as_reader",
    "as_contributor",
    "as_editor",
    "no_such_member",
    "no_authority",
    "out_of_reach",
    "request_waits",
    "too_many_waiting",
    "turned_down",
    "hidden_text",
    "is_a_secret",
    "no_topic",
    "bad_topic",
    "no_day",
    "no_pair",
    "missing",
    "already_held",
    "already_committed",
    "already_discarded",
    "already_retracted",
    "already_erased",
    "already_so",
    "not_saved",
    "nothing_held",
    "no_match",
    "no_position",
    "no_subject",
    "elsewhere",
    "too_many",
    "too_many_commands",
    "too_long",
    "changed_unseen",
    "arrived_unseen",
    "stale",
    "unsettled",
    "grant_needs_number",
    "proposal_needs_number",
    "one_at_a_time",
    "grant_stands",
    "not_a_grant",
    "is_a_note",
    "is_a_grant",
    "is_a_proposal",
    "nothing_to_revoke",
    "nothing_saved",
    "no_brief",
    "no_more",
    "no_such_turn",
    "no_old_one",
    "one_sentence",
    "same_text",
    "old_words_absent",
    "expired",
    "moved",
    "nothing_to_undo",
    "moved_since",
    "gone_for_good",
    "authority_stays",
]


class Refused(Report):
    type: Literal["refused"] = "refused"
    reason: Reason
    numbers: tuple[int, ...] = ()
    cards: tuple[Card, ...] = ()
    by: tuple[str, ...] = ()
    """The other people who got there first."""

    @property
    def outcome(self) -> Outcome:
        return "refused"

    @property
    def named(self) -> tuple[int, ...]:
        return self.numbers


class Listed(Report):
    """The tray was asked for. The result has its cards."""

    type: Literal["listed"] = "listed"

    @property
    def outcome(self) -> Outcome:
        return "listed"


class NotesListed(Report):
    type: Literal["notes_listed"] = "notes_listed"
    entries: tuple[Entry, ...]
    """Empty if only the count was asked for."""
    total: int
    more: int
    states: tuple[ItemState, ...]
    filtered: bool
    topics_at: tuple[int, ...] = ()
    """Where each topic's entries start, if the list is grouped."""

    @property
    def outcome(self) -> Outcome:
        return "listed"


class TopicsListed(Report):
    type: Literal["topics_listed"] = "topics_listed"
    topics: tuple[TopicCount, ...]
    more: int = 0

    @property
    def outcome(self) -> Outcome:
        return "listed"


class ChangesListed(Report):
    type: Literal["changes_listed"] = "changes_listed"
    changes: tuple[Change, ...]
    more: int = 0

    @property
    def outcome(self) -> Outcome:
        return "listed"


class GrantsListed(Report):
    type: Literal["grants_listed"] = "grants_listed"
    standing: tuple[Sourced, ...]

    @property
    def outcome(self) -> Outcome:
        return "listed"


class BriefShown(Report):
    type: Literal["brief_shown"] = "brief_shown"
    version: int
    notes: tuple[Sourced, ...]
    total: int
    topics_at: tuple[int, ...] = ()


class Recalled(Report):
    type: Literal["recalled"] = "recalled"
    notes: tuple[Recollection, ...]
    related: tuple[Related, ...] = ()
    drafts: tuple[Card, ...] = ()
    more: int = 0
    disagree: tuple[tuple[int, int], ...] = ()
    """Places in `notes`: the later, and the earlier."""
    looked_up: bool = False
    """The words were no question, and might have been meant as a note."""


class Oriented(Report):
    type: Literal["oriented"] = "oriented"
    recent: tuple[Sourced, ...]
    standing: tuple[Sourced, ...]


class Moment(Frozen):
    version: int
    state: ItemState
    content: Said
    actor_kind: ActorKind
    actor_name: str
    created_at: datetime
    source: Said | None = None
    pinned: bool = False
    about_me: bool = False
    everywhere: bool = False
    topic: Said | None = None
    until: Said | None = None
    reason: Said | None = None


class Traced(Report):
    type: Literal["traced"] = "traced"
    number: int
    moments: tuple[Moment, ...]
    """Its latest versions, oldest first."""

    @property
    def named(self) -> tuple[int, ...]:
        return (self.number,)


class Remarked(Report):
    """Nothing was asked of memory."""

    type: Literal["remarked"] = "remarked"
    topic: Topic | Literal["help", "idle_yes", "idle_no"]


class Failed(Report):
    type: Literal["failed"] = "failed"

    @property
    def outcome(self) -> Outcome:
        return "failed"


Event = Annotated[
    Held
    | Repeated
    | Imported
    | Divided
    | Settled
    | Restored
    | Flagged
    | Erased
    | Undone
    | Seated
    | Unsettled
    | HiddenText
    | TopicsListed
    | ChangesListed
    | Updated
    | Revoked
    | Rendered
    | Asked
    | Closed
    | Refused
    | Listed
    | NotesListed
    | GrantsListed
    | BriefShown
    | Recalled
    | Oriented
    | Traced
    | Remarked
    | Failed,
    Field(discriminator="type"),
]


class Result(Frozen):
    """An entry of `results`: everything that one turn did, after it was committed."""

    engagement_id: int
    operator: str
    engagement: str
    seq: int
    turn_id: str
    classified_intent: Verb
    intent: Verb
    outcome: Outcome
    events: tuple[Event, ...]
    held: tuple[Card, ...]
    held_total: int
    question: Prompt | None = None
    time_zone: str = "UTC"
    member: str | None = None
    link: str
    """The hash of the turn's final step, in hex. The stored reply is sealed to it."""
