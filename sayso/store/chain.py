"""The hash chain. This is a stored format: what it covers, and in what order, never changes.

A step's hash covers digests of the texts, not the texts, so words can be erased from a row
without breaking the chain. The digests are salted, so that a guess cannot be tested against
them once the turn's salt is erased too.
"""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from sayso.store.rows import BriefRow, StepRow, TurnRow, VersionRow

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def digest(salt: bytes, *texts: str) -> bytes:
    return sha256(salt + "\0".join(texts).encode()).digest()


def link(
    previous: bytes,
    operator: str,
    engagement: str,
    turn: TurnRow,
    step: StepRow,
    versions: Iterable[VersionRow],
    briefs: Iterable[BriefRow],
) -> bytes:
    """The hash of `step`, whose own `hash` is not read."""
    t, s = turn, step
    covered = (
        (operator, engagement, t.engagement_id, t.seq, t.turn_id, t.actor_kind, t.actor_name),
        (t.client, t.seen_seq, t.form, t.digest.hex(), _micros(t.received_at)),
        (s.engagement_id, s.seq, s.step, s.final, s.digest.hex(), _micros(s.decided_at)),
        [_version(row) for row in sorted(versions, key=lambda row: row[:3])],
        [_brief(row) for row in briefs],
    )
    return sha256(previous + json.dumps(covered).encode()).digest()


def seal(step_hash: bytes, body: str) -> bytes:
    """Binds a stored reply to its turn's final step."""
    return digest(step_hash, body)


def _version(v: VersionRow) -> tuple[object, ...]:
    return (
        (v.engagement_id, v.number, v.version, v.was_revision_of, v.kind, v.state, v.about_me),
        (v.capability, v.scope, v.approval_mode, v.actor_kind, v.actor_name, v.authority),
        (v.digest.hex(), _micros(v.created_at)),
    )


def _brief(b: BriefRow) -> tuple[object, ...]:
    return b.version, b.notes, b.actor_kind, b.authority, b.digest.hex(), _micros(b.created_at)


def _micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND
