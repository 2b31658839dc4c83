from dataclasses import dataclass
from datetime import UTC, datetime

from sayso.language.dates import mentioned
from sayso.schemas.findings import Described, Neighbours
from sayso.schemas.intents import ListNotes, Recall
from sayso.search.indexer import IDLE_SECONDS, Indexer
from sayso.store.items import dates_json

UPSERT = """
    INSERT INTO items (engagement_id, number, operator, version, kind, state, content, about_me,
                       seq, client, said_at, fingerprint, dates, pinned, proposed_by)
    SELECT $1, $2 + n - 1, $3, 1, $6, $7, content, $8, $2 + n - 1, 'test', $9, 0, dates, $10, $11
    FROM unnest($4::text[], $5::jsonb[]) WITH ORDINALITY AS given (content, dates, n)
    ON CONFLICT (engagement_id, number) DO UPDATE
    SET version = items.version + 1, state = excluded.state, content = excluded.content,
        about_me = excluded.about_me, dates = excluded.dates, pinned = excluded.pinned,
        said_at = excluded.said_at
"""


def numbers(refs):
    return [ref.number for ref in refs]


@dataclass
class Notebook:
    """An engagement whose items are written as the handlers write them."""

    pool: object
    search: object
    embedder: object
    operator: str
    id: int
    last: int = 0
    zone: str = "UTC"

    @classmethod
    async def open(cls, pool, search, embedder, operator, name):
        insert = "INSERT INTO engagements (operator, name) VALUES ($1, $2) RETURNING id"
        return cls(pool, search, embedder, operator, await pool.fetchval(insert, operator, name))

    async def live_in(self, zone):
        self.zone = zone
        await self.pool.execute("INSERT INTO operators VALUES ($1, $2)", self.operator, zone)

    async def save(
        self,
        *texts,
        number=None,
        kind="note",
        state="committed",
        about_me=False,
        said_at=None,
        pinned=False,
        proposed_by=None,
    ):
        first, said_at = number or self.last + 1, said_at or datetime.now(UTC)
        self.last = max(self.last, first + len(texts) - 1)
        dates = [dates_json(mentioned(text, said_at, self.zone)) for text in texts]
        traits = kind, state, about_me, said_at, pinned, proposed_by
        await self.pool.execute(UPSERT, self.id, first, self.operator, texts, dates, *traits)

    async def set(self, *numbers, **columns):
        for column, value in columns.items():
            update = (
                f"UPDATE items SET {column} = $3 WHERE engagement_id = $1 AND number = ANY ($2)"
            )
            await self.pool.execute(update, self.id, numbers, value)

    async def recall(self, question, **more):
        return await self.search.find(self.id, Recall(query=question, **more))

    async def answers(self, question, **more):
        return numbers((await self.recall(question, **more)).best)

    async def shown(self, question):
        found = await self.recall(question)
        return numbers(found.best + found.near)

    async def near(self, draft, may_be_lookup=False):
        return await self.search.find(self.id, Neighbours(draft, may_be_lookup))

    async def named(self, description, new_words=""):
        return numbers((await self.search.find(self.id, Described(description, new_words))).best)

    async def listed(self, **filters):
        found = await self.search.find(self.id, ListNotes(**filters))
        return numbers(found.best), found.total

    async def index_everything(self):
        indexer = Indexer(self.pool, lambda: self.embedder)
        while await indexer.work() != IDLE_SECONDS:
            pass
