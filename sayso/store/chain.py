"""The hash chain. This is a stored format: what it covers, and in what order, never changes.

A step's hash covers digests of the texts, not the texts, so words can be erased from a row
without breaking the chain. The digests are salted, so that a guess cannot be tested against
them once the turn's salt is replaced.
"""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from sayso.schemas.records import FILING
from sayso.store.rows import BriefRow, RedactionRow, StepRow, TurnRow, VersionRow

SALT_BYTES = 16

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_AS_IN_FORMAT_1 = (1, 1, "UTC", False)
_SINCE_FORMAT_3 = VersionRow._fields[VersionRow._fields.index("everywhere") :]
_BY_NAME = [name for name in _SINCE_FORMAT_3 if name not in FILING]
"""Covered unless they are null, so that a later column leaves earlier hashes as they are."""


def digest(salt: bytes, *texts: str) -> bytes:
    return sha256(salt + "\0".join(texts).encode()).digest()


def turn_digest(salt: bytes, text: str, source: str | None) -> bytes:
    return digest(salt, text) if source is None else digest(salt, text, source)


def step_digest(
    salt: bytes, intent: str, result: str, focus: str | None, words: list[str] | None
) -> bytes:
    rest = () if focus is None and words is None else (focus or "", *(words or ()))
    return digest(salt, intent, result, *rest)


def text_digest(salt: bytes, content: str | None) -> bytes | None:
    return None if content is None else digest(salt, content)


def version_digest(salt: bytes, v: VersionRow) -> bytes | None:
    if v.topic or v.until or v.reason:
        return digest(salt, json.dumps((v.content, v.source, v.dates, v.topic, v.until, v.reason)))
    if v.source is None and v.dates is None:
        return text_digest(salt, v.content)
    return digest(salt, v.content or "", v.source or "", v.dates or "")


def redactions_digest(rows: Iterable[RedactionRow]) -> str:
    covered = sorted((r.engagement_id, r.seq, r.position, r.steps, r.digest.hex()) for r in rows)
    return sha256(json.dumps(covered).encode()).hexdigest()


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
    covered: tuple[object, ...] = (
        (operator, engagement, t.engagement_id, t.seq, t.turn_id, t.actor_kind, t.actor_name),
        (t.client, t.seen_seq, t.form, t.digest.hex(), _micros(t.received_at)),
        (s.engagement_id, s.seq, s.step, s.final, s.digest.hex(), _micros(s.decided_at)),
        [_version(row) for row in sorted(versions, key=lambda row: row[:3])],
        [_brief(row) for row in briefs],
    )
    if (added := (s.format, s.rules, t.time_zone, t.narrow)) != _AS_IN_FORMAT_1:
        covered += added
    if t.member is not None:
        covered += (t.member,)
    return sha256(previous + json.dumps(covered).encode()).digest()


def seal(step_hash: bytes, body: str) -> bytes:
    """Binds a stored reply to its turn's final step."""
    return digest(step_hash, body)


def _version(v: VersionRow) -> tuple[object, ...]:
    added = v.said_at and _micros(v.said_at), v.pinned, v.secret, v.replaces, v.retracts, v.origin
    by_name = {name: value for name in _BY_NAME if (value := getattr(v, name)) is not None}
    return (
        (v.engagement_id, v.number, v.version, v.was_revision_of, v.kind, v.state, v.about_me),
        (v.capability, v.scope, v.approval_mode, v.actor_kind, v.actor_name, v.authority),
        (v.digest and v.digest.hex(), _micros(v.created_at)),
        *(added if any(added) else ()),
        *([by_name] if by_name else ()),
    )


def _brief(b: BriefRow) -> tuple[object, ...]:
    text = b.digest and b.digest.hex()
    return b.version, b.notes, b.actor_kind, b.authority, text, _micros(b.created_at)


def _micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND
