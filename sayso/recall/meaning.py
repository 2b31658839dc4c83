"""Finding notes by their vectors."""

from sayso.recall.shelves import Place, Scope, columns, query
from sayso.store.database import Connection

CANDIDATES = 40
ALL_COMPARED = 5_000
"""Up to this size, the question is compared with every note."""
OUTSIDE_GRAPH = 2_000
"""The first numbers of an engagement, which the index recall_notes_near leaves out."""
NEWEST_COMPARED = 200
"""The graph may miss a note. It must not be one that was saved a moment ago."""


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


async def similarities(
    connection: Connection, places: set[Place], vector: list[float]
) -> dict[tuple[int, int], float | None]:
    """By engagement and number. None for a note that has no vector yet."""
    rows = await connection.fetch(query("similarities"), *columns(places), vector)
    return {(engagement_id, number): value for engagement_id, number, value in rows}
