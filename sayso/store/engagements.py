"""Finding an operator's engagement."""

from sayso.store.database import Database


async def find(db: Database, operator: str, name: str) -> int | None:
    found: int | None = await db.fetchval(
        "SELECT id FROM engagements WHERE operator = $1 AND name = $2", operator, name
    )
    return found
