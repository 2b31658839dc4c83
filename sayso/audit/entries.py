"""The turns and intents that the Redis streams still have.

They are copied to temporary tables, where the record's queries can find them by key. A stream
also holds repeats, conflicts, losing classifications and rubbish: the record says which was used.
"""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from redis.exceptions import RedisError, ResponseError

from sayso.audit.snapshot import query
from sayso.outbox import streams
from sayso.outbox.streams import FIELD, Streams
from sayso.schemas.base import VERBS
from sayso.schemas.intents import Dispatch
from sayso.schemas.members import client_key
from sayso.schemas.turns import Submission
from sayso.store.database import Connection
from sayso.store.rows import TurnRow

PAGE = 500

TRIM_MARGIN = timedelta(seconds=10)
"""An entry this near a trimmed stream's start may repeat one that was trimmed away."""

Model = TypeVar("Model", bound=BaseModel)


async def copy_entries(db: Connection, redis: Streams) -> str | None:
    """Gives the reason if Redis could not be read. PostgreSQL then serves for the rest."""
    try:
        async for turns, whole_from in _pages(redis, streams.TURNS, Submission):
            rows = [
                (
                    turn.operator,
                    turn.engagement,
                    turn.turn_id,
                    body,
                    at if at >= whole_from else None,
                )
                for turn, body, at in turns
            ]
            await db.execute(query("add_turn_entries"), *zip(*rows, strict=True))
        for verb in VERBS:
            async for steps, _ in _pages(redis, streams.intents(verb), Dispatch):
                keyed = [(s.engagement_id, s.seq, s.step, body) for s, body, _ in steps]
                await db.execute(query("add_step_entries"), *zip(*keyed, strict=True))
    except RedisError as error:
        return str(error)
    return None


def admitted_entry(turn: TurnRow, bodies: Sequence[bytes]) -> Submission | None:
    """The entry of `turns` from which admission made this row."""
    for entry in map(Submission.model_validate_json, bodies):
        sender = client_key(turn.member, entry.agent, entry.client_id), entry.seen_seq
        if (entry.form, entry.text, *sender) == (turn.form, turn.text, turn.client, turn.seen_seq):
            return entry
    return None


def used_entry(step: Dispatch, bodies: Sequence[bytes]) -> Dispatch | None:
    """The entry of `intents.<verb>` that this recorded step ran."""
    return next(
        (entry for entry in map(Dispatch.model_validate_json, bodies) if entry == step), None
    )


async def _pages(
    redis: Streams, stream: str, model: type[Model]
) -> AsyncIterator[tuple[list[tuple[Model, bytes, datetime]], datetime]]:
    """The well-formed entries with their times, and the time from which none can be missing."""
    key = redis.key(stream)
    try:
        info: Any = await redis.redis.xinfo_stream(key)
    except ResponseError:  # no such stream
        return
    whole_from = datetime.min.replace(tzinfo=UTC)
    start = b"-"
    # Only as far as the stream went at first: a busy one would never end.
    while page := await redis.redis.xrange(key, start, info["last-generated-id"], PAGE):
        entries: Any = page
        if start == b"-":
            lost = info["entries-added"] > info["length"]
            if lost or entries[0][0] != info["recorded-first-entry-id"]:
                whole_from = _time(entries[0][0]) + TRIM_MARGIN
        start = b"(" + entries[-1][0]
        parsed = []
        for entry_id, fields in entries:
            try:
                body = fields.get(FIELD, b"")
                parsed.append((model.model_validate_json(body), body, _time(entry_id)))
            except ValidationError:
                continue
        if parsed:
            yield parsed, whole_from


def _time(entry_id: bytes) -> datetime:
    """When Redis took the entry. An id given by hand may lie beyond the calendar."""
    milliseconds = min(int(entry_id.partition(b"-")[0]), 10**14)
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
