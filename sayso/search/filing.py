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
from sayso.search.scores import announces_a_change
from sayso.search.shelves import columns, lock_shelves, query, transaction
from sayso.search.terms import note_terms
from sayso.store.database import Connection, Pool
from sayso.store.items import dates_from

Row = tuple[Any, ...]

FILED_BYTES = 150_000
QUICK_CHARS = 2_000
"""Up to this much text is read sooner than a thread could be woken."""
EMBEDDED_AT_ONCE = 32
EMBEDDED_CHARS = 8_000
"""A batch ends with the note that takes it past this."""


async def file_words(
    connection: Connection, entries: Sequence[Record], embedder: Embedder | None = None
) -> int:
    """Bring the index up to date with queue entries (shelf, id), as far as FILED_BYTES goes.

    A note that the embedder still remembers, as it does one that was just held, gets its vector.
    Returns how many did.
    """
    if not entries:
        return 0
    await lock_shelves(connection, (entry["shelf"] for entry in entries))
    taken = await connection.fetch(query("take_queued"), *columns(entries), FILED_BYTES)
    if filed := [row[:3] for row in taken if row["filed"]]:
        await connection.execute("SELECT recall_remove($1, $2, $3)", *columns(filed))
    if not (current := [row for row in taken if row["content"]]):
        return 0

    def read() -> tuple[list[Row], list[Row]]:
        notes = [(*row[:5], " ".join(terms_of(row))) for row in current]
        short = {row[:4]: row["content"] for row in current if not passages(row["content"])}
        known = {note: text for note, text in short.items() if embedder and embedder.known(text)}
        return notes, _embed(embedder, known) if embedder else []

    quick = sum(len(row["content"]) for row in current) <= QUICK_CHARS
    notes, vectors = read() if quick else await asyncio.to_thread(read)
    await connection.execute(query("add_notes"), *columns(notes))
    if vectors:
        await connection.executemany(query("set_vector"), vectors)
    return len(vectors)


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
    vectors = await loop.run_in_executor(thread, _embed, embedder, texts)
    async with transaction(pool) as connection:
        await lock_shelves(connection, (note["shelf"] for note in notes))
        await connection.executemany(query("set_vector"), vectors)
    return len({row[:4] for row in vectors})


def _embed(embedder: Embedder, texts: dict[Row, str]) -> list[Row]:
    rows: list[Row] = []
    chars = 0
    for note, text in texts.items():
        change = announces_a_change(text, embedder.read(text))
        vectors = embedder.encode([text, *passages(text)]).tolist()
        rows += [(*note, change, part, vector) for part, vector in enumerate(vectors)]
        if (chars := chars + len(text)) > EMBEDDED_CHARS:
            break
    return rows
