"""Writing the index, in two steps: a note's terms, which is quick, and later its vectors."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

from asyncpg import Record

from sayso.language.dates import mentioned
from sayso.models.embedding import Embedder
from sayso.search.passages import passages
from sayso.search.periods import day_terms
from sayso.search.shelves import columns, lock_shelves, query, transaction
from sayso.search.terms import note_terms
from sayso.store.database import Connection, Pool
from sayso.store.items import dates_from

FILED_BYTES = 150_000
EMBEDDED_AT_ONCE = 32
EMBEDDED_CHARS = 8_000
"""A batch ends with the note that takes it past this."""


async def file_words(connection: Connection, entries: Sequence[Record]) -> None:
    """Bring the index up to date with queue entries (shelf, id), as far as FILED_BYTES goes."""
    if not entries:
        return
    await lock_shelves(connection, (entry["shelf"] for entry in entries))
    taken = await connection.fetch(query("take_queued"), *columns(entries), FILED_BYTES)
    if not taken:
        return
    await connection.execute("SELECT recall_remove($1, $2, $3)", *columns(row[:3] for row in taken))
    current = await asyncio.to_thread(
        lambda: [(*row[:5], " ".join(terms_of(row))) for row in taken if row["content"]]
    )
    if current:
        await connection.execute(query("add_notes"), *columns(current))


def terms_of(note: Record) -> list[str]:
    text = note["content"]
    # A note from before days were stored has none, and nobody knows in which zone it was said.
    dates = dates_from(note["dates"]) or mentioned(text, note["said_at"], "UTC")
    return note_terms(text) + day_terms(text, [each.date for each in dates])


async def file_vectors(
    pool: Pool, embedder: Embedder, notes: Sequence[Record], thread: Executor | None = None
) -> int:
    """Embed notes (shelf, number, engagement_id, version), as far as EMBEDDED_CHARS goes.

    Returns how many were embedded. One that has moved on since it was filed is not.
    """
    async with transaction(pool) as connection:
        rows = await connection.fetch(query("texts"), *columns(notes)[1:])
    texts = {tuple(note): row[0] for note, row in zip(notes, rows, strict=True) if row[0]}
    loop = asyncio.get_running_loop()
    wholes, parts = await loop.run_in_executor(thread, _embed, embedder, texts)
    async with transaction(pool) as connection:
        await lock_shelves(connection, (note["shelf"] for note in notes))
        await connection.executemany(query("set_embedding"), wholes)
        if parts:
            await connection.executemany(query("set_passage"), parts)
    return len(wholes)


Row = tuple[Any, ...]


def _embed(embedder: Embedder, texts: dict[Row, str]) -> tuple[list[Row], list[Row]]:
    wholes: list[Row] = []
    parts: list[Row] = []
    chars = 0
    for note, text in texts.items():
        whole, *others = embedder.minilm.encode([text, *passages(text)]).tolist()
        wholes.append((*note, whole))
        parts += [(*note, part, vector) for part, vector in enumerate(others)]
        if (chars := chars + len(text)) > EMBEDDED_CHARS:
            break
    return wholes, parts
