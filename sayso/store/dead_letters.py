"""Entries that could not be handled, kept whole so that nothing is lost."""

from sayso import metrics
from sayso.store.database import Database


async def add(
    db: Database,
    stream: str,
    reason: str,
    body: bytes,
    engagement_id: int | None = None,
    seq: int | None = None,
) -> None:
    await db.execute(
        """INSERT INTO dead_letters (stream, reason, body, engagement_id, seq)
           VALUES ($1, $2, $3, $4, $5)""",
        *(stream, reason, body, engagement_id, seq),
    )
    metrics.DEAD_LETTERS.labels(stream).inc()
