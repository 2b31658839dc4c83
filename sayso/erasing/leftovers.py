"""The copies that PostgreSQL has outside the record: open questions, dead letters, the outbox."""

from collections.abc import Sequence

from sayso.erasing.doomed import Doomed, strings
from sayso.erasing.queries import query
from sayso.store import codec
from sayso.store.database import Connection
from sayso.store.words import Words


async def clear(
    db: Connection, operator: str, doomed: Doomed, redacted: Sequence[tuple[int, int]], seq: int
) -> None:
    """After the record itself was redacted. `seq` is the erasing turn's."""
    await _questions(db, operator, doomed)
    await _dead_letters(db, operator, doomed, set(redacted))
    await db.execute(query("clear_outbox"), operator, doomed.engagement_id, seq)


async def _questions(db: Connection, operator: str, doomed: Doomed) -> None:
    for row in await db.fetch(query("clients"), operator):
        focus = codec.loads(row["focus"])
        if recorded := row["recorded"]:
            # By the record, so that replay can tell which questions were dropped.
            stale = (await Words.of(db, recorded)).any_erased(recorded)
        else:
            whole = doomed.everything and row["engagement_id"] == doomed.engagement_id
            stale = whole or any(map(doomed.is_copied_by, strings(focus)))
        if stale:
            kept = codec.dumps(focus | dict.fromkeys(("question", "more", "unheld")))
            await db.execute(query("set_focus"), row["engagement_id"], row["client"], kept, row[2])


async def _dead_letters(
    db: Connection, operator: str, doomed: Doomed, redacted: set[tuple[int, int]]
) -> None:
    going = []
    async for row in db.cursor(query("dead_letters"), operator, doomed.engagement_id):
        body = row["body"].decode(errors="replace")
        try:
            sender = dict(codec.loads(body))
        except (ValueError, TypeError):
            sender = {}
        if sender.get("operator", operator) != operator:
            continue
        here = row["engagement_id"] == doomed.engagement_id or (
            sender.get("operator") and sender.get("engagement") == row["name"]
        )
        if (
            (doomed.everything and here)
            or (row["engagement_id"], row["seq"]) in redacted
            or any(map(doomed.is_in, strings(body)))
        ):
            going.append(row["id"])
    await db.execute("DELETE FROM dead_letters WHERE id = ANY($1::bigint[])", going)
