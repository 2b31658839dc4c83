"""The one way in to finding notes. Each kind of quest has a module of its own."""

from collections.abc import Mapping
from typing import assert_never

from sayso.models.embedding import Embedder
from sayso.models.files import Arriving
from sayso.models.reranking import Reranker
from sayso.schemas.findings import Described, Findings, Neighbours, Quest
from sayso.schemas.intents import Changes, ListNotes, Recall
from sayso.schemas.records import Ref
from sayso.search.describing import describe
from sayso.search.index import Index
from sayso.search.listing import list_notes
from sayso.search.neighbours import Neighbourhood, saved_near
from sayso.search.periods import find_period
from sayso.search.question import QUESTION_CHARS
from sayso.search.recalling import recall
from sayso.search.shelves import Reader, Scope, load_scopes
from sayso.search.topics import unfiled
from sayso.store import changes
from sayso.store.database import Pool

UNOPENED = 0
"""Stands for the id of an engagement that has had no turn. Its operator must then be given."""


class Search:
    def __init__(
        self, pool: Pool, embedder: Arriving[Embedder], reranker: Arriving[Reranker]
    ) -> None:
        self._index = Index(pool, embedder, reranker)
        self._neighbourhood = Neighbourhood(self._index)

    @property
    def embedder(self) -> Embedder | None:
        return self._index.embedder()

    async def find(
        self,
        engagement_id: int,
        quest: Quest,
        operator: str | None = None,
        *,
        reader: Reader | None = None,
        member: bool = False,
    ) -> Findings:
        """Without `reader`, it is whoever spoke the engagement's running turn."""
        if isinstance(quest, Neighbours):
            return await self._neighbourhood.find(engagement_id, quest)
        scope = await self._open(engagement_id, operator, reader, member)
        match quest:
            case Recall():
                return await recall(self._index, scope, quest)
            case Described():
                return await describe(self._index, scope, quest)
            case ListNotes():
                return await list_notes(self._index, scope, quest)
            case Changes():
                days = find_period(quest.since[:QUESTION_CHARS] or "lately", scope.now(), past=True)
                between = days and (days.start, days.end)
                return await changes.find(
                    self._index.pool, engagement_id, between, quest.skip, joined=scope.joined
                )
            case _:
                assert_never(quest)

    async def related(
        self,
        engagement_id: int,
        texts: Mapping[int, str],
        *,
        reader: Reader = "owner",
        member: bool = False,
    ) -> dict[int, Findings]:
        """The saved notes near each of an engagement's notes, by number. It never goes without."""
        scope = await self._open(engagement_id, None, reader, member)
        await self._index.catch_up(scope, [])
        return {
            number: await saved_near(self._index, scope, Neighbours(text), itself=number)
            for number, text in texts.items()
        }

    async def unfiled(self, engagement_id: int) -> list[list[Ref]]:
        return await unfiled(
            self._index, await self._open(engagement_id, None, "owner", member=False)
        )

    async def _open(
        self, engagement_id: int, operator: str | None, reader: Reader | None, member: bool
    ) -> Scope:
        scopes = await load_scopes(self._index.pool, [engagement_id], operator, reader, member)
        return await self._index.file_newest(scopes[engagement_id])
