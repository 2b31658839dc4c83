"""What an assistant should know at the start of an engagement, within a budget of characters."""

import asyncio

from asyncpg import Record

from sayso.language.secrets import looks_secret
from sayso.markdown import escape
from sayso.schemas.base import Frozen
from sayso.search.shelves import Scope, count_saved, query, transaction
from sayso.store.database import Pool
from sayso.store.items import dates_from

HEADINGS = ("## Pinned", "## Applies everywhere", "## Latest")
SHORTEST_LINE = 12
"""Few are shorter, so a budget holds at most its size over this many notes."""


class Context(Frozen):
    text: str
    """Markdown."""
    left_out: int


async def context(pool: Pool, scope: Scope, chars: int) -> Context:
    whose = scope.engagement_id, scope.operator
    async with transaction(pool) as connection:
        notes = await connection.fetch(query("context"), *whose, chars // SHORTEST_LINE + 1, chars)
        saved = await count_saved(connection, scope)
    total = saved.here + saved.elsewhere
    return await asyncio.to_thread(_fill, notes, total, scope.engagement_id, chars)


def _fill(notes: list[Record], total: int, here: int, chars: int) -> Context:
    room = chars - max(len(_closing(n, total)) for n in (0, 1, total))
    taken: set[tuple[int, int]] = set()
    text, heading = "", None
    for note in notes:
        key = note["engagement_id"], note["number"]
        if key in taken or len(note["content"]) > room:
            continue
        lines = _line(note, here)
        if HEADINGS[note["rank"]] != heading:
            lines = ("\n" if text else "") + f"{HEADINGS[note['rank']]}\n\n{lines}"
        # A note saved before credentials were flagged has no flag.
        if len(lines) < room - len(text) and not looks_secret(note["content"]):
            text, heading = text + lines, HEADINGS[note["rank"]]
            taken.add(key)
    left_out = max(total - len(taken), 0)
    return Context(text=f"{text}\n{_closing(left_out, total)}".lstrip(), left_out=left_out)


def _line(note: Record, here: int) -> str:
    where = "" if note["engagement_id"] == here else f" in {escape(note['engagement'])}"
    days = "".join(
        f" ({escape(each.words)}: {each.date.day} {each.date:%B %Y})"
        for each in dates_from(note["dates"])
        if each.relative
    )
    return f"- #{note['number']}{where}: {escape(note['content'])}{days}\n"


def _closing(left_out: int, total: int) -> str:
    if not total:
        return "No notes are saved yet."
    if not left_out:
        return "No saved notes were left out."
    return (
        "1 saved note was left out." if left_out == 1 else f"{left_out} saved notes were left out."
    )
