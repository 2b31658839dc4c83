"""Reading the index: catching it up, and gathering the notes that might fit a text."""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from asyncpg import Record

from sayso.models.embedding import Embedder, Vectors
from sayso.schemas.records import Ref
from sayso.search import keywords, meaning
from sayso.search.filing import EMBEDDED_AT_ONCE, file_vectors, file_words
from sayso.search.keywords import Term
from sayso.search.meaning import Passage
from sayso.search.periods import Period
from sayso.search.sentence import Sentence
from sayso.search.shelves import Place, Scope, columns, load_scope, query, transaction
from sayso.search.terms import in_latin_script
from sayso.store.database import Connection, Pool

BACKLOG = 1_000
"""A search indexes up to this many waiting notes itself. More are the indexer's to do."""
DRAFT_BACKLOG = 50
"""Past this, a hold embeds only the newest note, or each after an import would wait for a batch."""
EMBEDDING_SECONDS = 1.5


@dataclass(eq=False)
class Candidate:
    ref: Ref
    said_at: datetime
    content: str
    terms: frozenset[str]
    """Those that were asked for, and those of its days."""
    vector: Vectors | None = None
    passage: Passage | None = None
    earlier: bool = False

    @cached_property
    def sentence(self) -> Sentence:
        return Sentence(self.content)


@dataclass
class Gathered:
    terms: list[Term]
    """The text's, rarest first, with slips mended."""
    weights: dict[str, float]
    vector: Vectors | None
    """None where the model cannot read the text."""
    size: int
    notes: list[Candidate] = field(default_factory=list)

    def weight(self, note: Candidate) -> float:
        """How much of the text the note has, from 0 to 1. Rare terms count for more."""
        return sum(weight for term, weight in self.weights.items() if term in note.terms)

    def share(self, note: Candidate) -> float:
        """The same, with every term counting alike."""
        return len(note.terms & self.weights.keys()) / max(len(self.weights), 1)

    def similarity(self, note: Candidate) -> float | None:
        if self.vector is None or note.vector is None:
            return None
        whole = float(self.vector @ note.vector)
        return max(whole, note.passage.similarity) if note.passage else whole


@dataclass(frozen=True)
class Index:
    pool: Pool
    embedder: Embedder | None

    async def open(
        self, engagement_id: int, operator: str | None = None, backlog: int = BACKLOG
    ) -> Scope:
        """File the newest queued notes, so that one saved a moment ago is found."""
        async with transaction(self.pool) as connection:
            scope = await load_scope(connection, engagement_id, operator)
            if not scope.behind:
                return scope
            newest = await connection.fetch(query("queued_newest"), scope.shelves, backlog)
            await file_words(connection, newest)
            return await load_scope(connection, engagement_id, operator)

    async def catch_up(self, scope: Scope, words: list[str]) -> None:
        """Do what a question can wait for: file queued notes with its words, and embed."""
        if scope.behind:
            async with transaction(self.pool) as connection:
                terms = await keywords.look_up(connection, scope, words)
                matching = await keywords.queued_with_words(connection, scope, terms)
                await file_words(connection, matching)
        deadline = time.monotonic() + EMBEDDING_SECONDS
        while time.monotonic() < deadline:
            waiting = await self._unembedded(scope, BACKLOG)
            embedded = await self._embed(waiting[:EMBEDDED_AT_ONCE])
            if not 0 < embedded < len(waiting) < BACKLOG:
                break

    async def embed_for_a_draft(self, scope: Scope) -> None:
        waiting = await self._unembedded(scope, DRAFT_BACKLOG + 1)
        await self._embed(waiting[: 1 if len(waiting) > DRAFT_BACKLOG else EMBEDDED_AT_ONCE])

    async def _unembedded(self, scope: Scope, most: int) -> list[Record]:
        """The newest first, and up to `most` from each shelf."""
        if not (self.embedder and scope.vectors):
            return []
        async with transaction(self.pool) as connection:
            return await connection.fetch(query("unembedded_newest"), scope.shelves, most)

    async def _embed(self, notes: list[Record]) -> int:
        return await file_vectors(self.pool, self.embedder, notes) if self.embedder and notes else 0

    async def gather(
        self,
        scope: Scope,
        text: str,
        words: list[str],
        *,
        days: Period | None = None,
        mend: bool = True,
    ) -> Gathered:
        vector = None
        if self.embedder and in_latin_script(text):
            (vector,) = await asyncio.to_thread(self.embedder.minilm.encode, [text])
        async with transaction(self.pool) as connection:
            terms = await keywords.look_up(connection, scope, words)
            if mend:
                terms = await keywords.mend_typos(connection, scope, terms, self.embedder)
            found = Gathered(terms, keywords.weigh(terms, scope), vector, scope.size)
            places = set(await keywords.by_words(connection, scope, terms))
            if days:
                places.update(await keywords.on_days(connection, scope, days, keywords.CANDIDATES))
            parts: dict[Place, Passage] = {}
            if vector is not None and scope.vectors:
                parts = await meaning.by_passage(connection, scope, vector.tolist())
                places.update(await meaning.by_meaning(connection, scope, vector.tolist()), parts)
            if places:
                found.notes = await _load(connection, scope, places, found, parts)
        return found


async def _load(
    connection: Connection,
    scope: Scope,
    places: set[Place],
    found: Gathered,
    parts: dict[Place, Passage],
) -> list[Candidate]:
    """Those of the notes that are still current and that this engagement may see."""
    wanted = found.vector is not None and scope.vectors
    vectors = await meaning.vectors(connection, places) if wanted else {}
    passages = {(place.engagement_id, place.number): part for place, part in parts.items()}
    rows = await connection.fetch(
        query("candidates"),
        *columns(sorted(places, reverse=True)),
        scope.engagement_id,
        scope.operator,
        list(found.weights),
    )
    return [
        Candidate(
            ref=Ref(*row[:3]),
            said_at=row["said_at"],
            content=row["content"],
            terms=frozenset(row["terms"]),
            vector=vectors.get(row[:2]),
            passage=passages.get(row[:2]),
        )
        for row in rows
    ]
