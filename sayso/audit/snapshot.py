"""One consistent, read-only view of the record, read a page at a time."""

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
    """A sorted query, merged with others. `stray` gets the key of each row that is passed over."""

    def __init__(
        self, db: Connection, name: str, key: Sequence[str], page: int, stray: Callable[[Any], None]
    ) -> None:
        self._rows = aiter(db.cursor(query(name), prefetch=page))
        self._key = itemgetter(*key)
        self._stray = stray
        self._ahead: Record | None = None

    async def next(self, *prefix: float) -> Record | None:
        """The next row whose key starts with `prefix`. Prefixes must be asked for in order."""
        while row := self._ahead or await anext(self._rows, None):
            key = self._key(row)
            if key[: len(prefix)] > prefix:
                self._ahead = row
                break
            self._ahead = None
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
