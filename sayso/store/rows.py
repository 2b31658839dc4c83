"""The record's rows, column for column. They are sent to PostgreSQL as its own row types."""

from datetime import datetime
from typing import NamedTuple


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


class VersionRow(NamedTuple):
    engagement_id: int
    number: int
    version: int
    was_revision_of: int | None
    kind: str
    state: str
    content: str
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
    digest: bytes


class BriefRow(NamedTuple):
    engagement_id: int
    version: int
    content: str
    notes: int
    actor_kind: str
    authority: list[int] | None
    seq: int
    step: int
    created_at: datetime
    digest: bytes


class ReplyRow(NamedTuple):
    engagement_id: int
    seq: int
    body: str
    seal: bytes
