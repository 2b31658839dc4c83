"""Real servers, started as `sayso serve` starts them, and a fresh database for each test."""

import asyncio
import gc
import os
import shutil
import signal
import tempfile
import uuid
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import asyncpg
import pytest

from sayso.models import embedding, reranking
from sayso.servers import postgres
from sayso.settings import Settings
from sayso.store.database import open_pool
from sayso.store.migrate import migrate
from tests.support.product import run_product, with_database
from tests.support.servers import own_servers

# No test may reach a real model, or a server that the developer has configured.
_KEPT = ("SAYSO_CACHE_DIR", "SAYSO_MODEL_DIR", "SAYSO_CONDA_", "SAYSO_CHROMIUM", "SAYSO_REQUIRE_")
for _name in list(os.environ):
    if _name.startswith(("ANTHROPIC_", "SAYSO_")) and not _name.startswith(_KEPT):
        del os.environ[_name]

# A shell starts a background job with Ctrl-C ignored. The processes that tests interrupt would
# inherit that, and never stop.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    # As `sayso serve` does: the collector need not walk all that was imported, again and again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def scratch():
    """Holds every data folder, and is removed at the end: pytest would keep them."""
    folder = Path(tempfile.mkdtemp(prefix="sayso-test-"))
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def data_dir(scratch):
    return scratch / uuid.uuid4().hex[:8]


@pytest.fixture(scope="session")
async def servers(scratch):
    """Nothing cuts their power, so they need not wait for the disk. Tests that crash a server
    start their own."""
    async with AsyncExitStack() as stack:
        with patch.dict(postgres.FIXED, fsync="off", full_page_writes="off"):
            urls = await stack.enter_async_context(
                own_servers(Settings(data_dir=scratch / "shared"))
            )
        yield urls


@pytest.fixture(scope="session")
async def admin(servers):
    connection = await asyncpg.connect(servers.database)
    await connection.execute("CREATE DATABASE migrated")
    await migrate(with_database(servers.database, "migrated"))
    yield connection
    await connection.close()


@pytest.fixture(scope="session")
def fresh_settings(servers, admin, scratch):
    """Settings that name a database and streams of their own, for as long as they are open."""

    @asynccontextmanager
    async def fresh(**changes):
        name = f"test_{uuid.uuid4().hex[:8]}"
        await admin.execute(f"CREATE DATABASE {name} TEMPLATE migrated STRATEGY file_copy")
        yield Settings(
            database_url=with_database(servers.database, name),
            redis_url=servers.redis,
            stream_prefix=name,
            turns_per_minute=0,
            **{"data_dir": scratch / name} | changes,
        )
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")

    return fresh


@pytest.fixture
async def settings(fresh_settings, data_dir):
    async with fresh_settings(data_dir=data_dir, operator="ann") as settings:
        yield settings


@pytest.fixture
async def pool(settings):
    async with open_pool(settings.database_url) as opened:
        yield opened


@pytest.fixture(scope="session", autouse=True)
def shared_models():
    """The products that run in this process load each model once between them."""

    def once(load):
        loaded = cache(lambda **chosen: load(Settings(**chosen)))
        choices = {"local_model", "model_dir", "cache_dir"}
        return lambda settings: loaded(**settings.model_dump(include=choices))

    with (
        patch.object(embedding, "load_embedder", once(embedding.load_embedder)),
        patch.object(reranking, "load_reranker", once(reranking.load_reranker)),
    ):
        yield


@pytest.fixture(scope="session")
async def embedder():
    loaded = await asyncio.to_thread(embedding.load_embedder, Settings())
    if loaded is None:
        pytest.skip("the local model could not be fetched; set SAYSO_MODEL_DIR")
    return loaded


@pytest.fixture
async def product(settings):
    async with run_product(settings) as running:
        yield running
