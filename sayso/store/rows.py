"""The record's rows, column for column. They are sent to PostgreSQL as its own row types."""

from datetime import datetime
from typing import Any, NamedTuple

from sayso.schemas.records import NO_WORDS


class TurnRow(NamedTuple):
    engagement_id: int
    seq: int
    turn_id: str
    actor_kind: str
    actor_name: str
    client: str
    seen_seq: int | None
    form: str
    text: str
    salt: bytes
    digest: bytes
    received_at: datetime
    time_zone: str = "UTC"
    source: str | None = None
    narrow: bool = False
    member: str | None = None


class StepRow(NamedTuple):
    engagement_id: int
    seq: int
    step: int
    final: bool
    decided_at: datetime
    intent: str
    result: str
    digest: bytes
    hash: bytes
    format: int = 1
    rules: int = 1
    focus: str | None = None
    words: list[str] | None = None


class VersionRow(NamedTuple):
    engagement_id: int
    number: int
    version: int
    was_revision_of: int | None
    kind: str
    state: str
    content: str | None
    """None if it, the source and the dates are those of the version before."""
    about_me: bool
    capability: str | None
    scope: str | None
    approval_mode: str | None
    actor_kind: str
    actor_name: str
    authority: list[int] | None
    cause_id: int
    seq: int
    step: int
    created_at: datetime
    digest: bytes | None
    said_at: datetime | None = None
    source: str | None = None
    dates: str | None = None
    pinned: bool = False
    secret: bool = False
    replaces: int | None = None
    retracts: bool = False
    origin: int | None = None
    # From format 3 on. They are None in older rows.
    everywhere: bool | None = None
    cleared: bool | None = None
    topic: str | None = None
    place: float | None = None
    until: str | None = None
    outdates: int | None = None
    kept: bool | None = None
    reason: str | None = None
    left_as: str | None = None
    used_for: int | None = None
    split_into: int | None = None
    author: str | None = None
    worded_by: str | None = None

    def erased(self) -> "VersionRow":
        # A version without content takes its words from the one before.
        gone: dict[str, Any] = NO_WORDS | {"content": self.content and "", "dates": None}
        return self._replace(**gone)


class BriefRow(NamedTuple):
    engagement_id: int
    version: int
    content: str | None
    """Only format 1 kept a copy."""
    notes: int
    actor_kind: str
    authority: list[int] | None
    seq: int
    step: int
    created_at: datetime
    digest: bytes | None


class ReplyRow(NamedTuple):
    engagement_id: int
    seq: int
    body: str
    seal: bytes
    format: int
    wording: int | None


class RedactionRow(NamedTuple):
    engagement_id: int
    seq: int
    steps: int
    digest: bytes
    cause_id: int
    cause_seq: int
    cause_step: int
    position: int
