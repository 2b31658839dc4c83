"""Reading the index: catching it up, and gathering the notes that might fit a text."""

import asyncio
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
from asyncpg import Record

from sayso.models.embedding import Embedder, Encoded, Vectors
from sayso.models.files import Arriving
from sayso.models.reranking import Reranker
from sayso.schemas.limits import LARGEST_NUMBER
from sayso.schemas.records import Ref
from sayso.search import keywords
from sayso.search.filing import EMBEDDED_AT_ONCE, file_vectors, file_words
from sayso.search.notes import Candidate, Gathered, Passage
from sayso.search.periods import Period
from sayso.search.ranking import Models
from sayso.search.shelves import Place, Scope, columns, load_scopes, query, transaction
from sayso.store.database import Connection, Pool

BACKLOG = 1_000
"""A search indexes up to this many waiting notes itself. More are the indexer's to do."""
DRAFT_BACKLOG = 50
"""Past this, a hold embeds only the newest note, or each after an import would wait for a batch."""
EMBEDDING_SECONDS = 1.5

GATHERED = 20
"""By words, and as many by meaning."""
ALL_COMPARED = 5_000
"""Up to this size, a text is compared with every note."""
OUTSIDE_GRAPH = 2_000
"""The first numbers of an engagement, which the index recall_notes_near leaves out."""
NEWEST_COMPARED = 200
"""The graph may miss a note. It must not be one that was saved a moment ago."""


@dataclass(frozen=True)
class Index:
    pool: Pool
    embedder: Arriving[Embedder]
    reranker: Arriving[Reranker]

    @property
    def models(self) -> Models:
        return Models(self.embedder(), self.reranker())

    async def file_newest(self, scope: Scope, most: int = BACKLOG) -> Scope:
        """Files the newest queued notes, so that one saved a moment ago is found."""
        if not scope.behind:
            return scope
        async with transaction(self.pool) as connection:
            newest = await connection.fetch(query("queued_newest"), scope.shelves, most)
            embedder = self.embedder() if scope.vectors else None
            if await file_words(connection, newest, embedder) == len(newest) < most:
                return replace(scope, behind=False, size=scope.size + len(newest))
            (now,) = (await load_scopes(connection, [scope.engagement_id], scope.operator)).values()
        return replace(scope, behind=now.behind, unembedded=now.unembedded, size=now.size)

    async def catch_up(self, scope: Scope, words: list[str]) -> None:
        """Does what a question can wait for: files queued notes with its words, and embeds."""
        if scope.behind and words:
            async with transaction(self.pool) as connection:
                matching = await keywords.queued_with_words(connection, scope, words)
                await file_words(connection, matching)
        deadline = time.monotonic() + EMBEDDING_SECONDS
        waiting = await self._unembedded(scope, BACKLOG)
        may_finish = not scope.behind and len(waiting) < BACKLOG
        while embedded := await self._embed(waiting[:EMBEDDED_AT_ONCE]):
            waiting = waiting[embedded:]
            if not may_finish or time.monotonic() >= deadline:
                break

    async def embed_for_a_draft(self, scope: Scope) -> None:
        waiting = await self._unembedded(scope, DRAFT_BACKLOG + 1)
        await self._embed(waiting[: 1 if len(waiting) > DRAFT_BACKLOG else EMBEDDED_AT_ONCE])

    async def _unembedded(self, scope: Scope, most: int) -> list[Record]:
        """The newest first, and up to `most` from each shelf."""
        if not (self.embedder() and scope.vectors and (scope.unembedded or scope.behind)):
            return []
        async with transaction(self.pool) as connection:
            return await connection.fetch(query("unembedded_newest"), scope.shelves, most)

    async def _embed(self, notes: list[Record]) -> int:
        embedder = self.embedder()
        return await file_vectors(self.pool, embedder, notes) if embedder and notes else 0

    async def read(self, text: str) -> Encoded | None:
        if not (embedder := self.embedder()):
            return None
        return embedder.known(text) or await asyncio.to_thread(embedder.read, text)

    async def topics(self, scope: Scope) -> list[str]:
        async with transaction(self.pool) as connection:
            return [row[0] for row in await connection.fetch(query("topics"), scope.engagement_id)]

    async def gather(
        self,
        scope: Scope,
        text: str,
        words: list[str],
        *,
        days: Period | None = None,
        most: int = GATHERED,
        asked: bool = True,
    ) -> Gathered:
        """`asked` is false for a draft, whose words are taken as they are."""
        encoded = await self.read(text)
        async with transaction(self.pool) as connection:
            terms, places = await (
                keywords.find(connection, scope, words, most, self.reranker())
                if asked
                else keywords.look_up(connection, scope, keywords.uncounted(words), most)
            )
            found = Gathered(text, terms, encoded.vector if encoded else None, scope.size)
            if days:
                places += await keywords.on_days(connection, scope, days, 2 * most)
            parts = await nearest(connection, scope, encoded.vector, most) if encoded else {}
            # What was said just before and after the likeliest notes often belongs with them.
            likeliest = [*places[:2], *list(parts)[:3]] if asked else []
            beside = [
                p._replace(number=min(p.number + step, LARGEST_NUMBER))
                for p in likeliest
                for step in (-1, 1)
            ]
            found.notes = await load(connection, scope, {*places, *parts, *beside}, found.weights)
        by_note = {(place.engagement_id, place.number): part for place, part in parts.items()}
        for note in found.notes:
            if (passage := by_note.get(note.ref[:2])) and passage.part:
                note.passage = passage
        return found


async def nearest(
    connection: Connection, scope: Scope, vector: Vectors, most: int
) -> dict[Place, Passage]:
    """Notes, the nearest first, each with its nearest part."""
    if not scope.vectors:
        return {}
    small = scope.size <= ALL_COMPARED
    exact = (ALL_COMPARED, NEWEST_COMPARED) if small else (OUTSIDE_GRAPH, NEWEST_COMPARED)
    graph = None if small else scope.engagement_id
    rows = await connection.fetch(
        query("nearest"), scope.shelves, vector.tolist(), *exact, most, graph
    )
    parts: dict[Place, Passage] = {}
    for row in sorted(rows, key=lambda row: row["distance"]):
        parts.setdefault(Place(*row[:3]), Passage(row["part"], -row["distance"]))
    return parts


async def load(
    connection: Connection, scope: Scope, places: Collection[Place], stems: Iterable[str] = ()
) -> list[Candidate]:
    """Those of the notes that are still current and that the reader may see."""
    if not places:
        return []
    statement = query("candidates").format(vector=query("vector") if scope.vectors else "NULL")
    rows = await connection.fetch(statement, *columns(sorted(places)), *scope.whose, list(stems))
    return [
        Candidate(
            ref=Ref(*row[:3]),
            said_at=row["said_at"],
            content=row["content"],
            terms=frozenset(row["terms"]),
            # pgvector sends a header of four bytes, and then the numbers.
            vector=row["vector"] and np.frombuffer(row["vector"], ">f2", offset=4).astype("f4"),
            known_change=row["change"],
            topic=row["topic"],
            until=row["until"],
            settled=row["settled"],
        )
        for row in rows
    ]
