"""The frames that clients receive."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from sayso.schemas.base import (
    Card,
    Frozen,
    GuestRole,
    ItemState,
    Outcome,
    QuestionKind,
    Role,
    Said,
    Verb,
)


class Sourced(Card):
    """A recalled note or a standing grant, which may be another engagement's."""

    engagement: str
    said_at: datetime


class Recollection(Sourced):
    earlier: bool = False
    """This version has since been changed or retracted."""


class Related(Sourced):
    may_be_outdated: bool = False


class Entry(Sourced):
    """A line of a list."""

    state: ItemState


class Written(Card):
    state: ItemState


class Change(Frozen):
    """A version that added a note to what is saved, reworded it, or ended it."""

    kind: Literal["added", "changed", "ended"]
    note: Sourced
    before: Said | None = None
    at: datetime
    by: str | None = None
    """The member who decided it. None for the owner."""


class TopicCount(Frozen):
    name: Said
    notes: int
    """How many saved notes it has."""


class Shown(Card):
    state: ItemState = "committed"
    engagement: str | None = None
    said_at: datetime | None = None
    earlier: bool = False
    may_be_outdated: bool = False


class TextPart(Frozen):
    type: Literal["text"] = "text"
    text: str


Shows = Literal[
    "written", "tray", "drafts", "listed", "recalled", "related", "unsure", "grants", "asked"
]


class NotesPart(Frozen):
    type: Literal["notes"] = "notes"
    role: Shows
    heading: str | None = None
    cards: tuple[Shown, ...] = ()
    numbers: tuple[int, ...] = ()
    """In place of `cards`, for those that the reply has in `written` or, as the tray, in `held`."""
    more: int = 0


class ChangePart(Frozen):
    type: Literal["change"] = "change"
    label: str | None = None
    number: int
    engagement: str
    before: Said | None = None
    after: Said | None = None


Part = Annotated[TextPart | NotesPart | ChangePart, Field(discriminator="type")]


class Erasure(Frozen):
    """What a turn erased. Any earlier reply, card or brief may have lost words by it."""

    numbers: tuple[int, ...] = ()
    turn: int | None = None
    everything: bool = False
    member: str | None = None


class Seating(Frozen):
    """Someone joined, got another role or, with none, is no longer a member."""

    name: str
    role: GuestRole | None = None


class Prompt(Frozen):
    """A question as it is shown."""

    kind: QuestionKind
    numbers: tuple[int, ...] = ()
    before: Said | None = None
    after: Said | None = None
    lost: Said | None = None
    """The words of `before` that a replacement would drop."""
    draft: int | None = None
    """The item whose words a replacement would put in."""
    options: tuple[Said, ...] = ()
    verb: Verb | None = None
    """What a yes, or the chosen option, would run."""
    erases: Erasure | None = None
    """What was named for erasing. `numbers` adds the items that hold the same words."""
    expires_at: datetime


class ImportCount(Frozen):
    held: int
    known: int


def mark_of(seq: int, link: str) -> str:
    """Names an engagement's whole history up to a turn, by the hash of that turn's final step."""
    return f"{seq}-{link[:16]}"


class Reply(Frozen):
    type: Literal["reply"] = "reply"
    turn_id: str
    seq: int
    classified_intent: Verb
    intent: Verb
    outcome: Outcome
    companion_message: str
    parts: tuple[Part, ...] = ()
    """The message in pieces, for a client that draws cards. Empty if it is only sentences."""
    held: tuple[Card, ...] = ()
    held_total: int
    recalled: tuple[Recollection, ...] = ()
    related: tuple[Related, ...] = ()
    """Saved notes near a new draft, or near a question without answering it."""
    unsure: bool = False
    """Nothing surely answers the question, and `related` has the closest."""
    drafts: tuple[Card, ...] = ()
    """Held notes that may answer it."""
    changes: tuple[Change, ...] = ()
    topics: tuple[TopicCount, ...] = ()
    listed: tuple[Entry, ...] = ()
    listed_total: int = 0
    more: int = 0
    """How many a list or a recall left out. "More" goes on to them."""
    written: tuple[Written, ...] = ()
    """What this turn wrote in this engagement (up to 20 for each command), as it now stands."""
    shows_tray: bool = False
    question: Prompt | None = None
    """The question that is open for the sender after this turn."""
    brief: int | None = None
    """The version of the brief that this turn made."""
    imported: ImportCount | None = None
    erased: Erasure | None = None
    seated: Seating | None = None
    refusal: str | None = None
    """A name for the reason, if a command was refused."""
    member: str | None = None
    """The member whose turn it was, or whose agent's. None for the owner."""
    overheard: bool = False
    """The turn was another person's. This frame has only what it wrote, and the tray."""
    withheld: bool = False
    """It quotes a secret, whose words this reader, an agent, is not given."""
    mark: str | None = None
    """Opaque. A record that has this mark has this reply and all before it."""


class Hello(Frozen):
    """A websocket's first frame: the replies after this seq will follow."""

    type: Literal["hello"] = "hello"
    seq: int
    latest: int
    """The seq of the record's last reply. A client that has a later one has another record."""
    mark: str | None
    """That of the reply at `seq`."""
    now: datetime


class Accepted(Frozen):
    """On a websocket: PostgreSQL has this turn, so it need not be sent again."""

    type: Literal["accepted"] = "accepted"
    turn_id: str
    seq: int


class Working(Frozen):
    """With HTTP 202: PostgreSQL has this turn, and its reply is not ready."""

    type: Literal["working"] = "working"
    turn_id: str
    seq: int


class ErasureNotice(Frozen):
    """On each of an operator's websockets: words were erased there, and may be quoted here."""

    type: Literal["erased"] = "erased"
    engagement: str


class Engagement(Frozen):
    name: str
    title: str | None
    """Shown in place of the name."""
    archived: bool
    turns: int
    held: int
    active_at: datetime
    role: Role = "owner"
    owner: str | None = None
    """Given for another person's engagement."""
    members: int = 0
    """How many it has besides its owner."""
    waiting: int = 0
    """The drafts that wait for this person in Review."""
    mark: str | None


class Proposal(Frozen):
    engagement: str
    display_number: int
    proposed_by: str
    said_at: datetime


class Overview(Frozen):
    """All that is one operator's, in brief."""

    type: Literal["overview"] = "overview"
    waiting: int
    unsettled: int = 0
    """Pairs of saved notes that wait in Review."""
    engagements: tuple[Engagement, ...]
    grants: str
    """Opaque. It changes when any grant does."""
    erasures: str
    """Opaque. It changes when anything is erased."""
    proposal: Proposal | None
    """The newest of the agents' drafts that wait."""


ErrorCode = Literal["other_operator", "other_record"]


class Error(Frozen):
    type: Literal["error"] = "error"
    status: int
    """The HTTP status, or on a websocket the one that HTTP would have given."""
    message: str
    turn_id: str | None = None
    retry_after: float | None = None
    code: ErrorCode | None = None
    """Set when all that the client shows is out of date, and it should start afresh."""


class Delivery(Frozen):
    """An entry of `replies`."""

    operator: str
    engagement: str
    reply: Reply
