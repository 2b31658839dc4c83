"""`trace`: one turn's way, from words to intent, redirect, rows and reply, as it was recorded."""

from datetime import datetime

from asyncpg import Record
from pydantic import ValidationError

from sayso.audit.selection import Selection
from sayso.audit.snapshot import query, snapshot
from sayso.errors import SaysoError
from sayso.schemas.base import Frozen
from sayso.schemas.intents import Intent
from sayso.schemas.records import Ref
from sayso.schemas.replies import Reply
from sayso.schemas.steps import StepResult
from sayso.store import format_1, replies
from sayso.store.database import Connection
from sayso.store.words import Words

CANDIDATES_NAMED = 5


class Written(Frozen):
    engagement: str | None
    number: int
    version: int
    kind: str
    state: str
    content: str
    actor_kind: str
    authority: Ref | None


class WrittenBrief(Frozen):
    version: int
    notes: int
    actor_kind: str
    authority: Ref | None


class TracedStep(Frozen):
    step: int
    decided_at: datetime
    intent: Intent
    result: StepResult
    versions: tuple[Written, ...]
    briefs: tuple[WrittenBrief, ...]
    hash: str


class Trace(Frozen):
    operator: str
    engagement: str
    engagement_id: int
    seq: int
    turn_id: str
    actor_kind: str
    actor_name: str
    client: str
    seen_seq: int | None
    form: str
    text: str
    received_at: datetime
    steps: tuple[TracedStep, ...]
    reply: Reply | None


async def trace(url: str, selection: Selection, turn: str) -> Trace:
    """`turn` is a turn_id or, if no turn has that id, a seq."""
    async with snapshot(url) as db:
        await selection.require(db)
        row = await _find(db, selection, turn)
        key = row["engagement_id"], row["seq"]
        try:
            steps = await _steps(db, *key)
            stored = await replies.fetch(db, row["engagement_id"], row["seq"] - 1, 1)
        except (ValidationError, KeyError, TypeError):
            raise SaysoError("this turn's rows cannot be read; run `sayso audit verify`") from None
        return Trace(**dict(row), steps=steps, reply=stored[0] if stored else None)


async def _find(db: Connection, selection: Selection, turn: str) -> Record:
    names = selection.operator, selection.engagement
    rows = await db.fetch(query("find_turn"), *names, turn, None, CANDIDATES_NAMED)
    if not rows and turn.isascii() and turn.isdigit() and len(turn) < 19:
        rows = await db.fetch(query("find_turn"), *names, None, int(turn), CANDIDATES_NAMED)
    if not rows:
        raise SaysoError(f"no turn has the id or seq {turn!r}")
    if len(rows) > 1:
        places = ", ".join(f"{row['operator']}/{row['engagement']}" for row in rows)
        raise SaysoError(
            f"several engagements have a turn {turn!r}, among them {places};"
            " choose with --engagement and --operator"
        )
    return rows[0]


async def _steps(db: Connection, engagement_id: int, seq: int) -> tuple[TracedStep, ...]:
    rows = await db.fetch(query("steps_of_turn"), engagement_id, seq)
    intents = [format_1.readable(row["intent"], row["format"]) for row in rows]
    results = [format_1.readable(row["result"], row["format"]) for row in rows]
    words = await Words.of(db, *intents, *results)
    return tuple(
        TracedStep(
            step=row["step"],
            decided_at=row["decided_at"],
            intent=words.read(Intent, intent),
            result=words.read(StepResult, result),
            versions=tuple(map(Written.model_validate_json, row["versions"])),
            briefs=tuple(map(WrittenBrief.model_validate_json, row["briefs"])),
            hash=row["hash"].hex(),
        )
        for row, intent, result in zip(rows, intents, results, strict=True)
    )
