"""Finding notes by their vectors."""

from typing import NamedTuple

import numpy as np

from sayso.models.embedding import Vectors
from sayso.search.shelves import Place, Scope, columns, query
from sayso.store.database import Connection

CANDIDATES = 40
ALL_COMPARED = 5_000
"""Up to this size, the question is compared with every note."""
OUTSIDE_GRAPH = 2_000
"""The first numbers of an engagement, which the index recall_notes_near leaves out."""
NEWEST_COMPARED = 200
"""The graph may miss a note. It must not be one that was saved a moment ago."""


class Passage(NamedTuple):
    part: int
    similarity: float


async def by_meaning(connection: Connection, scope: Scope, vector: list[float]) -> list[Place]:
    small = scope.size <= ALL_COMPARED
    first, last = (ALL_COMPARED, 0) if small else (OUTSIDE_GRAPH, NEWEST_COMPARED)
    rows = await connection.fetch(
        query("nearest_exact"), scope.shelves, vector, first, last, CANDIDATES
    )
    if not small:
        await connection.execute(query("widen_graph_search"))
        rows += await connection.fetch(
            query("nearest_in_graph"), scope.engagement_id, vector, CANDIDATES
        )
    return [Place(*row) for row in rows]


async def by_passage(
    connection: Connection, scope: Scope, vector: list[float]
) -> dict[Place, Passage]:
    """Long notes, each with its nearest part."""
    rows = await connection.fetch(
        query("nearest_passages"), scope.shelves, vector, ALL_COMPARED, CANDIDATES
    )
    return {Place(*row[:3]): Passage(*row[3:]) for row in reversed(rows)}


async def vectors(connection: Connection, places: set[Place]) -> dict[tuple[int, int], Vectors]:
    """By engagement and number, of the notes that have one yet."""
    rows = await connection.fetch(query("vectors"), *columns(places))
    # pgvector sends a header of four bytes, and then the numbers.
    return {
        (engagement_id, number): np.frombuffer(sent, ">f2", offset=4).astype(np.float32)
        for engagement_id, number, sent in rows
    }
