"""Finding an operator's engagement, and a place in its history."""

from datetime import UTC, datetime

from sayso.handlers.state import day_of
from sayso.schemas.replies import mark_of
from sayso.store.database import Database


async def find(db: Database, operator: str, name: str) -> int | None:
    found: int | None = await db.fetchval("SELECT engagement_named($1, $2)", operator, name)
    return found


async def mark_at(db: Database, engagement_id: int | None, seq: int) -> str | None:
    """None unless that turn has its result."""
    link = await db.fetchval(
        "SELECT hash FROM steps WHERE engagement_id = $1 AND seq = $2 AND final", engagement_id, seq
    )
    return mark_of(seq, link.hex()) if link else None


async def has_mark(db: Database, engagement_id: int | None, mark: str) -> bool:
    return await mark_at(db, engagement_id, int(mark.partition("-")[0])) == mark


async def mark_now(db: Database, engagement_id: int) -> str | None:
    applied = await db.fetchval("SELECT applied FROM engagements WHERE id = $1", engagement_id)
    return await mark_at(db, engagement_id, applied)


async def today(db: Database, operator: str) -> str:
    zone = await db.fetchval("SELECT time_zone FROM operators WHERE name = $1", operator)
    return day_of(datetime.now(UTC), zone or "UTC")
