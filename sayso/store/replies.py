"""Stored replies. Their words and their tray are kept by reference, and put back on reading."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sayso.language.secrets import looks_secret
from sayso.schemas.base import Card
from sayso.schemas.records import Ref
from sayso.schemas.references import WITHHELD
from sayso.schemas.replies import Reply, mark_of
from sayso.store import chain, codec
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
        body, link = body_of(reply), bytes.fromhex(result.link)
        text = codec.dumps(body)
        seal = chain.seal(link, text)
        rows.append(ReplyRow(result.engagement_id, result.seq, text, seal, result.format, wording))
        links.append(link)
        body["mark"] = mark_of(result.seq, result.link)
        waiting[seal] = result, body, result.whole_tray
    cited, columns = places(*(row.body for row in rows)), zip(*rows, strict=True)
    [(seals, found)] = await db.fetch(sql("store_replies"), cited, *columns, links)

    words, stored = Words(found), [waiting[seal] for seal in seals]
    shown = await cards(db, (ref for _, _, tray in stored for ref in tray))
    return [
        (result, _reply(body, result.format, words, tray, shown)) for result, body, tray in stored
    ]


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
    cited = [row["body"] for row in rows if row["format"] > 1]
    words = await Words.of(db, *cited)
    if for_agent:
        secret = await secrets_among(db, (*shown, *filter(None, map(version_at, places(*cited)))))
        shown = {ref: withheld(card, ref in secret) for ref, card in shown.items()}
    found = []
    for row, tray in zip(rows, trays, strict=True):
        body = codec.loads(row["body"]) | {"mark": mark_of(row["seq"], row["hash"].hex())}
        given = words.for_agent(row["body"], secret) if for_agent else words
        if for_agent and row["format"] == 1:
            body = _without_secrets(body)
        body |= {"withheld": True} if given.withheld else {}
        found.append(_reply(body, row["format"], given, tray, shown))
    return found


def _without_secrets(body: codec.Document) -> codec.Document:
    texts = (body["companion_message"], *(c["content"] for c in body["recalled"] + body["written"]))
    if not any(map(looks_secret, texts)):
        return body
    bare: codec.Document = {"recalled": [], "written": [], "question": None}
    return body | bare | {"companion_message": WITHHELD, "withheld": True}


def _reply(
    body: codec.Document,
    stored_as: int,
    words: Words,
    tray: Sequence[Ref],
    shown: Mapping[Ref, Card],
) -> Reply:
    if stored_as > 1:
        # The sender chose the turn_id, so what looks like a reference in it is none.
        body = words.fill(body) | {"turn_id": body["turn_id"]}
    body["held"] = [*body.get("held", ()), *(shown[ref] for ref in tray)]
    return Reply.model_validate(body)
