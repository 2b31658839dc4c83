"""Which part of the record a command is about."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime

from asyncpg import Record

from sayso.audit.snapshot import query
from sayso.errors import SaysoError
from sayso.store.database import Connection


@dataclass(frozen=True, slots=True)
class Selection:
    """Bounds are inclusive. A turn's time is when it was received."""

    operator: str | None = None
    engagement: str | None = None
    from_seq: int | None = None
    to_seq: int | None = None
    since: datetime | None = None
    until: datetime | None = None

    def has_begun(self, seq: int, received_at: datetime) -> bool:
        return seq >= (self.from_seq or 0) and (self.since is None or received_at >= self.since)

    async def require(self, db: Connection) -> None:
        """A misspelt name must not pass for a clean audit."""
        names = self.operator, self.engagement
        if names != (None, None) and not await db.fetchrow(query("selected"), *names, None, None):
            whose = "" if self.operator is None else f" of operator {self.operator!r}"
            named = "" if self.engagement is None else f" named {self.engagement!r}"
            raise SaysoError(f"there is no engagement{named}{whose}")

    async def groups(self, db: Connection, size: int) -> AsyncIterator[list[Record]]:
        """The engagements, each with the `last_seq` that is selected."""
        bounds = self.operator, self.engagement, self.to_seq, self.until
        cursor = await db.cursor(query("selected"), *bounds)
        while group := await cursor.fetch(size):
            yield group
