"""The one way in to finding notes. Each kind of quest has a module of its own."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import assert_never

from sayso.models.embedding import Embedder
from sayso.models.reranking import Reranker
from sayso.schemas.findings import Described, Findings, Neighbours, Quest
from sayso.schemas.intents import ListNotes, Recall
from sayso.search.context import Context, context
from sayso.search.describing import describe
from sayso.search.index import Index
from sayso.search.listing import list_notes
from sayso.search.neighbours import Neighbourhood, saved_near
from sayso.search.ranking import Judge
from sayso.search.recalling import recall
from sayso.store.database import Pool

UNOPENED = 0
"""Stands for the id of an engagement that has had no turn. Its operator must then be given."""


class Search:
    def __init__(
        self,
        pool: Pool,
        embedder: Embedder | None,
        reranker: Future[Reranker | None] | None = None,
    ) -> None:
        self._index = Index(pool, embedder)
        self._reranker = reranker
        self._neighbourhood = Neighbourhood(self._index)

    async def find(self, engagement_id: int, quest: Quest, operator: str | None = None) -> Findings:
        if isinstance(quest, Neighbours):
            return await self._neighbourhood.find(engagement_id, quest)
        scope = await self._index.open(engagement_id, operator)
        match quest:
            case Recall():
                return await recall(self._index, self._judge(), scope, quest)
            case Described():
                return await describe(self._index, self._judge(), scope, quest)
            case ListNotes():
                return await list_notes(self._index, self._judge(), scope, quest)
            case _:
                assert_never(quest)

    async def related(self, engagement_id: int, texts: Mapping[int, str]) -> dict[int, Findings]:
        """The saved notes near each of an engagement's notes, by number. It never goes without."""
        scope = await self._index.open(engagement_id)
        await self._index.catch_up(scope, [])
        return {
            number: await saved_near(self._index, scope, Neighbours(text), itself=number)
            for number, text in texts.items()
        }

    async def context(self, engagement_id: int, operator: str, chars: int) -> Context:
        scope = await self._index.open(engagement_id, operator)
        return await context(self._index.pool, scope, chars)

    def _judge(self) -> Judge | None:
        if self._index.embedder is None:
            return None
        loading = self._reranker
        return Judge(self._index.embedder, loading.result() if loading and loading.done() else None)
