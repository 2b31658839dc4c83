"""What the server sends, as a client reads it.

`sayso.schemas` says exactly what this version sends. These models have to read later versions too,
so every vocabulary is a plain string and unknown fields are kept.
"""

from datetime import date, datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from sayso.errors import SaysoError


class Received(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="allow", defer_build=True, hide_input_in_errors=True
    )

    @classmethod
    def read(cls, body: Any) -> Self:
        try:
            return cls.model_validate(body)
        except ValidationError:
            raise SaysoError("the answer is not Sayso's: check the server's address") from None


class Grant(Received):
    capability: str
    scope: str
    approval_mode: str


class Dated(Received):
    words: str
    date: date
    relative: bool = False


class Card(Received):
    display_number: int
    kind: str
    content: str
    version: int
    grant: Grant | None = None
    proposed_by: str | None = None
    author: str | None = None
    worded_by: str | None = None
    source: str | None = None
    dates: tuple[Dated, ...] = ()
    pinned: bool = False
    about_me: bool = False
    everywhere: bool = False
    secret: bool = False
    cleared: bool = False
    topic: str | None = None
    place: float | None = None
    until: date | None = None
    lapsed: bool = False
    outdates: int | None = None
    kept: bool = False
    outdated_by: tuple[int, ...] = ()
    reason: str | None = None
    replaces: int | None = None
    retracts: bool = False
    left_as: str | None = None
    used_for: int | None = None
    split_into: int = 0


class Sourced(Card):
    engagement: str
    said_at: datetime


class Recalled(Sourced):
    earlier: bool = False


class Related(Sourced):
    may_be_outdated: bool = False


class Entry(Sourced):
    state: str


class Written(Card):
    state: str


class Change(Received):
    kind: str
    note: Sourced
    before: str | None = None
    at: datetime
    by: str | None = None


class Topic(Received):
    name: str
    notes: int


class Erasure(Received):
    numbers: tuple[int, ...] = ()
    turn: int | None = None
    everything: bool = False
    member: str | None = None


class Seating(Received):
    name: str
    role: str | None = None


class Question(Received):
    kind: str
    numbers: tuple[int, ...] = ()
    before: str | None = None
    after: str | None = None
    lost: str | None = None
    draft: int | None = None
    options: tuple[str, ...] = ()
    verb: str | None = None
    erases: Erasure | None = None
    expires_at: datetime


class ImportCount(Received):
    held: int
    known: int


class Reply(Received):
    turn_id: str
    seq: int
    classified_intent: str
    intent: str
    outcome: str
    companion_message: str
    parts: tuple[dict[str, Any], ...] = ()
    held: tuple[Card, ...] = ()
    held_total: int
    recalled: tuple[Recalled, ...] = ()
    related: tuple[Related, ...] = ()
    unsure: bool = False
    drafts: tuple[Card, ...] = ()
    changes: tuple[Change, ...] = ()
    topics: tuple[Topic, ...] = ()
    listed: tuple[Entry, ...] = ()
    listed_total: int = 0
    more: int = 0
    written: tuple[Written, ...] = ()
    shows_tray: bool = False
    question: Question | None = None
    brief: int | None = None
    imported: ImportCount | None = None
    erased: Erasure | None = None
    seated: Seating | None = None
    refusal: str | None = None
    member: str | None = None
    overheard: bool = False
    withheld: bool = False
    mark: str | None = None


class Found(Received):
    recalled: tuple[Recalled, ...] = ()
    related: tuple[Related, ...]


class Context(Received):
    text: str
    left_out: int


class Grants(Received):
    grants: tuple[Sourced, ...]


class Exposed(Received):
    saved: int
    held: int
    retracted: int
    secret: int
    about_me: int


class Member(Received):
    operator: str
    role: str
    joined_at: datetime | None = None


class Members(Received):
    members: tuple[Member, ...]
    invitations: int
    exposes: Exposed


class Invite(Received):
    code: str
    url: str
    expires_at: datetime
    exposes: Exposed


class Invitation(Received):
    owner: str
    title: str
    role: str
    expires_at: datetime


class Version(Received):
    version: int
    state: str
    content: str
    source: str | None = None
    topic: str | None = None
    until: date | None = None
    reason: str | None = None
    was_revision_of: int | None
    actor_kind: str
    actor_name: str
    created_at: datetime
    engagement: str
    seq: int
    turn_id: str


class Assertion(Card):
    state: str
    engagement: str | None = None
    versions: tuple[Version, ...]


class AssertionPage(Received):
    assertions: tuple[Assertion, ...]
    next: int | None
