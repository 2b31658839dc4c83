import pytest

from sayso.recall.indexer import IDLE_SECONDS, Indexer
from sayso.recall.search import Search

UPSERT = """
    INSERT INTO items (engagement_id, number, operator, version, kind, state, content, about_me,
                       seq, client, said_at, fingerprint, topic)
    SELECT e.id, $2 + n - 1, e.operator, 1, $4, $5, content, $6, 1, 'test', clock_timestamp(), 0, 0
    FROM engagements e, unnest($3::text[]) WITH ORDINALITY AS given (content, n)
    WHERE e.id = $1
    ON CONFLICT (engagement_id, number) DO UPDATE
    SET version = items.version + 1, state = excluded.state, content = excluded.content,
        about_me = excluded.about_me
"""


class Notebook:
    """An engagement whose items are written as the handlers write them."""

    def __init__(self, pool, embedder, engagement_id):
        self.pool, self.embedder, self.id = pool, embedder, engagement_id
        self.search = Search(pool, embedder)
        self.last = 0

    async def save(self, *texts, number=None, kind="note", state="committed", about_me=False):
        first = number or self.last + 1
        self.last = max(self.last, first + len(texts) - 1)
        await self.pool.execute(UPSERT, self.id, first, texts, kind, state, about_me)

    async def find(self, question):
        return await self.search.find(self.id, question)

    async def numbers(self, question):
        return [ref.number for ref in await self.find(question)]

    async def index_everything(self):
        indexer = Indexer(self.pool, self.embedder)
        while await indexer.work() != IDLE_SECONDS:
            pass


@pytest.fixture
def open_notebook(pool, embedder):
    async def open_notebook(name="main", operator="ana", model=True):
        engagement_id = await pool.fetchval(
            "INSERT INTO engagements (operator, name) VALUES ($1, $2) RETURNING id", operator, name
        )
        return Notebook(pool, embedder if model else None, engagement_id)

    return open_notebook


@pytest.fixture
async def notebook(open_notebook):
    return await open_notebook()


@pytest.fixture(params=[True, False], ids=["model", "keywords"])
async def either(request, open_notebook):
    return await open_notebook(model=request.param)
