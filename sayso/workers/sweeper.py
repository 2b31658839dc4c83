"""The sweeper: sends lost work again from PostgreSQL, and ends turns that will not finish."""

import logging
from datetime import timedelta

from asyncpg import Record

from sayso import metrics
from sayso.outbox import streams
from sayso.outbox.outages import repeat
from sayso.outbox.streams import ALIVE_MILLISECONDS, FIELD, GROUP, Message, Streams, message
from sayso.schemas.intents import Dispatch
from sayso.schemas.turns import Ready
from sayso.settings import Settings
from sayso.store import database, dead_letters, results
from sayso.store.database import Pool
from sayso.store.sql import sql
from sayso.tasks import together
from sayso.workers.shell import Shell, dispatch_message, unclassified

log = logging.getLogger(__name__)

BATCH = 2000
_ANY_OVERDUE = """SELECT EXISTS (
    SELECT FROM open_turns WHERE swept_at NOT BETWEEN now() - $1::interval AND clock_timestamp())"""


class Sweeper:
    def __init__(self, settings: Settings, pool: Pool, redis: Streams, shell: Shell) -> None:
        self._settings = settings
        self._pool = pool
        self._streams = redis
        self._shell = shell

    async def run(self) -> None:
        # Apart, so that Redis is trimmed even while PostgreSQL is away.
        pause = self._settings.stuck_seconds / 4
        await together(repeat(self.sweep, pause), repeat(self.tidy, pause))

    async def tidy(self) -> None:
        """Takes back the entries that dead workers held, and trims those that are done."""
        settings = self._settings
        lease, retention = settings.stuck_seconds, settings.stream_retention_seconds
        times = int(lease * 1000), int(retention * 1000)
        hopeless = await self._streams.script("tidy")(
            [self._streams.key(stream) for stream in (*streams.WORKED, *streams.BROADCAST)],
            [*times, settings.max_sweeps, len(streams.WORKED), GROUP, FIELD],
        )
        for entry_id, body in hopeless:
            reason = f"not admitted after {settings.max_sweeps} sweeps"
            await dead_letters.add(self._pool, streams.TURNS, reason, body)
            await self._streams.publish([], source=streams.TURNS, done=[entry_id])

    async def sweep(self) -> None:
        lost = await self._take_lost()
        if not lost:
            return
        decided = [(row["engagement_id"], row["seq"]) for row in lost if row["decided"]]
        messages = [message(streams.RESULTS, r) for r in await results.fetch(self._pool, decided)]
        undecided = [row for row in lost if not row["decided"]]
        limit = self._settings.max_sweeps
        messages += [_entry(await self._due(row)) for row in undecided if row["sweeps"] <= limit]
        await self._streams.publish(messages)
        metrics.RESENT.inc(len(messages))
        log.debug("sent lost work again", extra={"turns": len(messages)})
        for row in undecided:
            if row["sweeps"] > limit:
                await self._end(await self._due(row))

    async def _take_lost(self) -> list[Record]:
        patience = timedelta(seconds=self._settings.stuck_seconds)
        if not await self._pool.fetchval(_ANY_OVERDUE, patience):
            return []
        stalled = timedelta(seconds=database.IDLE_SECONDS)
        if ended := await self._pool.fetchval(sql("end_stalled"), stalled):
            log.warning("ended the sessions of a stalled process", extra={"sessions": ended})
        # This fails while Redis is down, when nothing can move and no sweep must be counted.
        ids, seqs = await self._streams.script("in_hand")(
            [self._streams.key(stream) for stream in streams.WORKED if stream != streams.TURNS],
            [int(self._settings.stuck_seconds * 1000), ALIVE_MILLISECONDS, GROUP],
        )
        in_hand = list(map(int, ids)), list(map(int, seqs))
        return await self._pool.fetch(sql("take_stuck"), patience, BATCH, *in_hand)

    async def _due(self, row: Record) -> Ready | Dispatch:
        if row["step"]:
            return await results.next_dispatch(
                self._pool, row["engagement_id"], row["seq"], row["step"]
            )
        return Ready(engagement_id=row["engagement_id"], seq=row["seq"])

    async def _end(self, due: Ready | Dispatch) -> None:
        try:
            await self._shell.fail(unclassified(due) if isinstance(due, Ready) else due)
        except Exception:
            where = {"engagement_id": due.engagement_id, "seq": due.seq}
            log.exception("cannot end a turn", extra=where)
            return
        stream, body = _entry(due)
        reason = f"no result after {self._settings.max_sweeps} sweeps"
        await dead_letters.add(
            self._pool, stream, reason, body.encode(), due.engagement_id, due.seq
        )


def _entry(due: Ready | Dispatch) -> Message:
    return message(streams.READY, due) if isinstance(due, Ready) else dispatch_message(due)
