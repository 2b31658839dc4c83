"""What was added to saved memory, reworded in it and ended, from the record."""

from datetime import datetime

from sayso.schemas.findings import Findings
from sayso.schemas.limits import NUMBERS_LISTED
from sayso.schemas.records import Ref
from sayso.store.database import Database
from sayso.store.sql import sql


async def find(
    db: Database,
    engagement_id: int,
    period: tuple[datetime, datetime] | None,
    skip: int = 0,
    limit: int = NUMBERS_LISTED,
    *,
    joined: int = 0,
) -> Findings:
    """Changes and ends come before additions, which would bury them. The latest first."""
    page = skip, limit, joined
    rows = await db.fetch(sql("changes"), engagement_id, *period, *page) if period else []
    best = tuple(Ref(engagement_id, row["number"], row["version"]) for row in rows)
    changed = (ref for ref, row in zip(best, rows, strict=True) if row["reworded"])
    near = tuple(ref._replace(version=ref.version - 1) for ref in changed)
    return Findings(
        best=best,
        near=near,
        earlier=best + near,
        times=tuple(row["created_at"] for row in rows),
        total=rows[0]["total"] if rows else 0,
    )
