"""Compares a contender's tables with what its conversations said."""

import asyncio
from collections.abc import Sequence

import asyncpg

from benchmarks.load import Conversation, Note, WrongResult

_NOTES = """
    SELECT i.number, i.version, i.state, i.content,
           (SELECT count(*) FROM versions v
            WHERE v.engagement_id = i.engagement_id AND v.number = i.number) AS versions
    FROM items i JOIN engagements e ON e.id = i.engagement_id
    WHERE e.name = $1 AND i.number > $2"""
_BEHIND = """
    SELECT EXISTS (SELECT FROM recall_queue)
        OR EXISTS (SELECT FROM recall_notes WHERE {unembedded} IS NULL)"""
_IS_BASELINE = "SELECT NOT EXISTS (SELECT FROM migrations WHERE name LIKE '0011%')"
_BY_THE_MODEL = "SELECT count(*) FROM steps WHERE step = 0 AND intent ->> 'decided_by' = 'model'"


async def check_final_state(database_url: str, talks: Sequence[Conversation]) -> None:
    """Every note has the right text and state, and one row for each of its versions."""
    db = await asyncpg.connect(database_url)
    try:
        await db.execute("ANALYZE engagements, items, versions")
        for talk in talks:
            rows = await db.fetch(_NOTES, talk.name, talk.earlier_notes)
            stored = {row["number"]: Note(*row[1:4]) for row in rows}
            if stored != talk.notes or any(row["versions"] != row["version"] for row in rows):
                raise WrongResult(f"the record of {talk.name} is not what was said")
    finally:
        await db.close()


async def index_caught_up(database_url: str) -> None:
    db = await asyncpg.connect(database_url)
    try:
        behind = _BEHIND.format(
            unembedded="embedding" if await db.fetchval(_IS_BASELINE) else "change"
        )
        while await db.fetchval(behind):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    finally:
        await db.close()


async def read_by_the_model(database_url: str) -> int:
    db = await asyncpg.connect(database_url)
    try:
        return int(await db.fetchval(_BY_THE_MODEL))
    finally:
        await db.close()
