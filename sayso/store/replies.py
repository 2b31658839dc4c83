"""Stored replies. Their words and their tray are kept by reference, and put back on reading."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sayso.schemas.base import Card
from sayso.schemas.records import Ref
from sayso.schemas.replies import Reply, mark_of
from sayso.store import chain, codec, format_1
from sayso.store.database import Database
from sayso.store.items import cards
from sayso.store.results import Decided
from sayso.store.rows import ReplyRow
from sayso.store.sql import sql
from sayso.store.withholding import secrets_among, withheld
from sayso.store.words import Words, places, version_at

PAGE = 8
"""Replies that are put together at a time, when their size in all is bounded."""


class Worded(NamedTuple):
    result: Decided
    reply: Reply
    wording: int
    """Which wording made it."""


def body_of(reply: Reply) -> codec.Document:
    """What is stored: all but `held`, which the turn's final step names."""
    return codec.encode(reply, None, without="held")


async def store(db: Database, worded: Sequence[Worded]) -> list[tuple[Decided, Reply]]:
    """Stores those that are new, and whose result the record really has. Gives them with words."""
    rows, links, waiting = [], [], {}
    for result, reply, wording in worded:
        link, text = bytes.fromhex(result.link), codec.dumps(body_of(reply))
        seal = chain.seal(link, text)
        rows.append(ReplyRow(result.engagement_id, result.seq, text, seal, result.format, wording))
        links.append(link)
        waiting[seal] = result, format_1.readable(text, result.format), result.whole_tray
    cited, columns = places(*(text for _, text, _ in waiting.values())), zip(*rows, strict=True)
    [(seals, found, _)] = await db.fetch(sql("store_replies"), cited, *columns, links)

    words, stored = Words(found), [waiting[seal] for seal in seals]
    shown = await cards(db, (ref for _, _, tray in stored for ref in tray))
    replies = []
    for result, text, tray in stored:
        known = {"turn_id": result.turn_id, "mark": mark_of(result.seq, result.link)}
        replies.append((result, _reply(words.fill(codec.loads(text)) | known, tray, shown)))
    return replies


async def fetch(
    db: Database,
    engagement_id: int,
    after: int,
    limit: int,
    *,
    max_bytes: int | None = None,
    for_agent: bool = False,
) -> list[Reply]:
    """Replies in order from `after` + 1, stopping at one that is not yet stored, or with the one
    that takes their frames past `max_bytes`."""
    if max_bytes is None:
        return await _fetch(db, engagement_id, after, limit, for_agent)
    found: list[Reply] = []
    while page := await _fetch(
        db, engagement_id, after + len(found), min(PAGE, limit - len(found)), for_agent
    ):
        for reply in page:
            found.append(reply)
            max_bytes -= len(reply.model_dump_json().encode())
            if max_bytes <= 0 or len(found) == limit:
                return found
    return found


async def extent(db: Database, operator: str, name: str) -> tuple[int, int]:
    """The seq up to which every turn has its reply, and that of the latest reply."""
    row = await db.fetchrow(sql("reply_extent"), operator, name)
    return (row[0], row[1]) if row else (0, 0)


async def _fetch(
    db: Database, engagement_id: int, after: int, limit: int, for_agent: bool
) -> list[Reply]:
    rows = await db.fetch(sql("replies_after"), engagement_id, after, limit)
    rows = [row for seq, row in enumerate(rows, after + 1) if row["seq"] == seq]
    trays = [[Ref(engagement_id, *pair) for pair in codec.loads(r["tray"] or "[]")] for r in rows]
    shown = await cards(db, (ref for tray in trays for ref in tray))
    bodies = [format_1.readable(row["body"], row["format"]) for row in rows]
    words = await Words.of(db, *bodies)
    if for_agent:
        secret = await secrets_among(db, (*shown, *filter(None, map(version_at, places(*bodies)))))
        shown = {ref: withheld(card, ref in secret) for ref, card in shown.items()}
    found = []
    for row, stored, tray in zip(rows, bodies, trays, strict=True):
        given, body = words, codec.loads(stored)
        if for_agent:
            given = words.for_agent(stored, secret)
            body = format_1.reply_for_agent(
                body | {"withheld": bool(given.withheld)}, row["format"]
            )
        # The sender chose the turn_id, so what looks like a reference in it is none.
        known = {"turn_id": row["turn_id"], "member": row["member"]}
        known["mark"] = mark_of(row["seq"], row["hash"].hex())
        found.append(_reply(given.fill(body) | known, tray, shown))
    return found


def _reply(body: codec.Document, tray: Sequence[Ref], shown: Mapping[Ref, Card]) -> Reply:
    return Reply.model_validate(body | {"held": [shown[ref] for ref in tray]})
