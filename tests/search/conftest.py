"""One database serves every test here. Each has operators of its own, so none sees another's."""

import asyncio
import uuid

import pytest

from sayso.models import reranking
from sayso.search.search import Search
from sayso.settings import Settings
from sayso.store.database import open_pool
from tests.search.notebook import Notebook
from tests.support.product import with_database


@pytest.fixture(scope="session")
async def reranker():
    loaded = await asyncio.to_thread(reranking.load_reranker, Settings())
    if loaded is None:
        pytest.skip("the reranker could not be fetched; see docs/recall.md")
    return loaded


@pytest.fixture(scope="session")
async def shared_pool(servers, admin):
    name = f"recall_{uuid.uuid4().hex[:8]}"
    await admin.execute(f"CREATE DATABASE {name} TEMPLATE migrated")
    async with open_pool(with_database(servers.database, name)) as pool:
        yield pool


@pytest.fixture
def open_notebook(request, shared_pool, embedder, reranker):
    """A test that asks for `pool` has that database to itself."""
    pool = request.getfixturevalue("pool") if "pool" in request.fixturenames else shared_pool
    test = uuid.uuid4().hex

    async def open_notebook(name="main", operator="ana", models="both"):
        encoder = None if models == "none" else embedder
        search = Search(pool, lambda: encoder, lambda: reranker if models == "both" else None)
        return await Notebook.open(pool, search, encoder, f"{operator}-{test}", name)

    return open_notebook


@pytest.fixture
async def notebook(open_notebook):
    return await open_notebook()


@pytest.fixture(params=["both", "embedder", "none"])
async def any_models(request, open_notebook):
    return await open_notebook(models=request.param)
