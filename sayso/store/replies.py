"""Stored replies. The tray is kept by reference, so a long tray is not copied into each."""

import json
from collections.abc import Sequence

from sayso.schemas.records import Ref
from sayso.schemas.replies import Reply
from sayso.schemas.results import Result
from sayso.store import chain
from sayso.store.database import Database
from sayso.store.items import cards
from sayso.store.rows import ReplyRow
from sayso.store.sql import sql


def reply_row(result: Result, reply: Reply) -> ReplyRow:
    body = reply.model_dump_json(exclude={"held"})
    seal = chain.seal(bytes.fromhex(result.link), body)
    return ReplyRow(result.engagement_id, result.seq, body, seal)


async def store(db: Database, worded: Sequence[tuple[Result, Reply]]) -> list[tuple[Result, Reply]]:
    """Stores and gives back those that are new, and whose result the record really has."""
    rows = [reply_row(result, reply) for result, reply in worded]
    links = [bytes.fromhex(result.link) for result, _ in worded]
    stored = await db.fetch(sql("store_replies"), *zip(*rows, strict=True), links)
    by_seal = {row.seal: pair for row, pair in zip(rows, worded, strict=True)}
    return [by_seal[row["seal"]] for row in stored]


async def fetch(db: Database, engagement_id: int, after: int, limit: int) -> list[Reply]:
    """Replies in order from `after` + 1, stopping at one that is not yet stored."""
    rows = await db.fetch(sql("replies_after"), engagement_id, after, limit)
    rows = [row for seq, row in enumerate(rows, after + 1) if row["seq"] == seq]
    trays = [[Ref(engagement_id, *pair) for pair in json.loads(row["tray"])] for row in rows]
    shown = await cards(db, (ref for tray in trays for ref in tray))
    return [
        Reply.model_validate_json(row["body"]).model_copy(
            update={"held": tuple(shown[ref] for ref in tray)}
        )
        for row, tray in zip(rows, trays, strict=True)
    ]


async def extent(db: Database, operator: str, name: str) -> tuple[int, int]:
    """The seq up to which every turn has its reply, and that of the latest reply."""
    row = await db.fetchrow(sql("reply_extent"), operator, name)
    return (row[0], row[1]) if row else (0, 0)
