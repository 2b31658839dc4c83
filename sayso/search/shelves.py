"""Where a search looks, and the transaction in which the index is read and written."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

from sayso.search.sentence import READ_CHARS
from sayso.store.database import OUTAGES, Connection, Database, Pool
from sayso.store.sql import sql

Reader = Literal["owner", "agent", "narrow"]
"""An agent finds no secret. A narrow one gets from elsewhere only what applies everywhere."""


class Place(NamedTuple):
    """A note in the index."""

    shelf: int
    number: int
    engagement_id: int


@dataclass(frozen=True)
class Scope:
    """One engagement's view of the index."""

    engagement_id: int
    operator: str
    personal: int
    """The shelf of the operator's notes that apply everywhere."""
    trigrams: bool
    vectors: bool
    reader: Reader
    member: bool
    """A member, and a member's agent, get nothing from the owner's other engagements."""
    joined: int
    """For a member who speaks, the seq of the turn that let them in."""
    time_zone: str
    behind: bool
    """Whether any of its notes are still in the queue."""
    unembedded: bool
    size: int
    """The highest number on its own shelf, which stands in for a count."""
    empty: bool
    drafts: list[tuple[int, int, str]]
    """The number, version and text of the newest, if they were asked for."""

    @property
    def shelves(self) -> list[int]:
        return [self.engagement_id, self.personal]

    @property
    def whose(self) -> tuple[int, str, str]:
        return self.engagement_id, self.operator, self.shown_to

    @property
    def shown_to(self) -> str:
        """The reader, as recall_shows() takes it."""
        return f"member {self.reader}" if self.member else self.reader

    def now(self) -> datetime:
        return datetime.now(ZoneInfo(self.time_zone))


class Saved(NamedTuple):
    here: int
    everywhere: int
    elsewhere: int
    """Those that apply everywhere and are another engagement's."""


def query(name: str) -> str:
    return sql(name, "sayso.search")


def columns(rows: Iterable[Iterable[Any]]) -> list[Sequence[Any]]:
    """Rows as the parallel arrays that `unnest` takes."""
    return list(zip(*rows, strict=True))


@asynccontextmanager
async def transaction(pool: Pool) -> AsyncIterator[Connection]:
    """Begun by hand, so that its settings cost no round trip of their own."""
    async with pool.acquire() as connection:
        try:
            await connection.execute(f"BEGIN; {query('pin_plans')}")
            yield connection
        except BaseException:
            with suppress(*OUTAGES):
                await connection.execute("ROLLBACK")
            raise
        await connection.execute("COMMIT")


async def load_scopes(
    db: Database,
    ids: Sequence[int],
    operator: str | None = None,
    reader: Reader | None = None,
    member: bool = False,
    drafts: int = 0,
) -> dict[int, Scope]:
    rows = await db.fetch(query("scope"), ids, operator, reader, drafts, READ_CHARS, member)
    return {row["engagement_id"]: Scope(**dict(row)) for row in rows}


async def count_saved(connection: Connection, scope: Scope) -> Saved:
    whose = scope.engagement_id, scope.operator, scope.personal
    return Saved(*(await connection.fetch(query("count_saved"), *whose))[0])


async def lock_shelves(connection: Connection, shelves: Iterable[int]) -> None:
    await connection.execute("SELECT recall_lock($1)", list(set(shelves)))
