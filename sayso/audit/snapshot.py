"""One consistent, read-only view of the record, read a page at a time."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from operator import itemgetter
from typing import Any

import asyncpg
from asyncpg import Record

from sayso.errors import SaysoError
from sayso.store.database import Connection, connect, is_outage, is_pooled
from sayso.store.sql import sql

Progress = Callable[[int, int], None]
"""Is told how many turns are done, and of how many."""


def no_progress(done: int, total: int) -> None:
    pass


def query(name: str) -> str:
    return sql(name, "sayso.audit")


@asynccontextmanager
async def read_only(
    url: str, *, temporary: str | None = None, tuning: Mapping[str, str] | None = None
) -> AsyncIterator[Connection]:
    """A connection that PostgreSQL lets write only the tables that `temporary` creates."""
    db = await connect(url, {"application_name": "sayso audit", **(tuning or {})})
    try:
        if pooled := is_pooled(url):
            # Only a transaction keeps its session. Elsewhere the temporary tables would hide the
            # record from the pooler's other clients.
            await db.transaction(isolation="repeatable_read").start()
        if temporary:
            await db.execute(temporary)
        await db.execute(f"SET {'' if pooled else 'default_'}transaction_read_only = on")
        yield db
    except (asyncpg.UndefinedTableError, asyncpg.UndefinedColumnError) as error:
        raise SaysoError(
            f"this database has no record that this Sayso can read ({error.args[0]});"
            " `sayso serve` upgrades one of an earlier release"
        ) from error
    except (asyncpg.InsufficientPrivilegeError, asyncpg.ReadOnlySQLTransactionError) as error:
        raise SaysoError(f"PostgreSQL refused the audit ({error.args[0]})") from error
    except Exception as error:
        if not is_outage(error):
            raise
        raise SaysoError(f"the audit was cut short ({error}); run it again") from error
    finally:
        db.terminate()


@asynccontextmanager
async def snapshot(url: str, *, temporary: str | None = None) -> AsyncIterator[Connection]:
    """The record as it stands now, whatever the workers go on to add."""
    async with read_only(url, temporary=temporary) as db:
        await db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT")
        yield db


class SortedRows:
    """A sorted query, read in step with others. A row that nobody asks for is a stray."""

    def __init__(
        self, db: Connection, name: str, key: Sequence[str], page: int, stray: Callable[[Any], None]
    ) -> None:
        self._opening = db.cursor(query(name))
        self._cursor: asyncpg.cursor.Cursor[Record] | None = None
        self._key = itemgetter(*key)
        self._page = page
        self._stray = stray
        self._rows: deque[Record] = deque()
        self._ended = False

    async def next(self, *prefix: float) -> Record | None:
        """The next row whose key starts so. Prefixes must be asked for in order."""
        while self._rows or (not self._ended and await self._fill()):
            key = self._key(self._rows[0])
            if key[: len(prefix)] > prefix:
                break
            row = self._rows.popleft()
            if key[: len(prefix)] == prefix:
                return row
            self._stray(key)
        return None

    async def take(self, *prefix: int) -> list[Record]:
        rows = []
        while row := await self.next(*prefix):
            rows.append(row)
        return rows

    async def drain(self) -> None:
        await self.next(float("inf"))

    async def _fill(self) -> bool:
        self._cursor = self._cursor or await self._opening
        self._rows.extend(await self._cursor.fetch(self._page))
        self._ended = len(self._rows) < self._page
        return bool(self._rows)
