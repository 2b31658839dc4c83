import asyncio
from contextlib import AsyncExitStack

import pytest

from sayso.errors import SaysoError
from sayso.runtime import WORKER_ROLES, running
from sayso.settings import Settings
from sayso.store.database import SERVING, connect, open_pool
from tests.support.process import environment, sayso
from tests.support.product import eventually, frames, run_product, urls_of


async def ask(url, query):
    db = await connect(url)
    try:
        return await db.fetchval(query)
    finally:
        await db.close()


async def test_sayso_runs_on_postgresql_15_behind_pgbouncer_with_valkey(
    postgres, pgbouncer, valkey, data_dir
):
    await ask(postgres.url("postgres"), f"CREATE DATABASE pooled_{pgbouncer}")
    url = postgres.url(f"pooled_{pgbouncer}", pgbouncer, "connect_timeout=9&channel_binding=prefer")
    timeout = "SHOW idle_in_transaction_session_timeout"
    async with open_pool(url, SERVING) as pool, pool.acquire() as db:
        async with db.transaction():
            assert await db.fetchval(timeout) == "10s"
        assert await db.fetchval(timeout) == "0", "a setting leaks to the pooler's other clients"
    await converse(Settings(data_dir=data_dir, database_url=url, redis_url=valkey))
    left = "SELECT count(*) FROM pg_class WHERE relpersistence = 't'"

    async def no_temporary_table():
        return not await ask(url, left)

    await eventually(no_temporary_table)


async def test_nine_workers_leave_room_in_the_default_pool(postgres, pgbouncer, valkey, data_dir):
    name = f"crowded_{pgbouncer}"
    await ask(postgres.url("postgres"), f"CREATE DATABASE {name}")
    urls = {"database_url": postgres.url(name, pgbouncer), "redis_url": valkey}
    settings = Settings(data_dir=data_dir, stream_prefix=name, local_model=False, **urls)
    async with AsyncExitStack() as stack:
        for role in (*WORKER_ROLES, "handler", "reply"):
            await stack.enter_async_context(running(settings, urls_of(settings), roles=[role]))
        product = await stack.enter_async_context(run_product(settings, roles=()))
        for text in ("note: The kiln is lit", "commit 1"):
            replies = await asyncio.gather(*(product.say(text, f"e{n}") for n in range(12)))
        async with running(settings, urls_of(settings), roles=["handler"]):
            assert (await product.say("show held"))["outcome"] == "listed"
    assert {reply["outcome"] for reply in replies} == {"committed"}


async def test_sayso_runs_on_postgresql_15_over_tls_with_valkey(postgres, valkey, data_dir):
    await ask(postgres.url("postgres"), "CREATE DATABASE direct")
    url = postgres.url("direct", query=f"sslmode=verify-full&sslrootcert={postgres.certificate}")
    await converse(Settings(data_dir=data_dir, database_url=url, redis_url=valkey))


async def converse(settings):
    """Loses Redis under a turn, so that the sweeper's scripts and queries run too."""
    settings = settings.model_copy(
        update={"stuck_seconds": 0.3, "stream_prefix": settings.data_dir.name}
    )
    roles = [role for role in WORKER_ROLES if role != "classifier"]
    async with run_product(settings, roles=roles) as product, product.socket() as socket:
        await socket.send('{"turn_id": "first", "text": "note: The kiln fires at noon"}')
        await frames(socket, "accepted")
        await eventually(lambda: product.pool.fetchval("SELECT max(sweeps) FROM open_turns"))
        await product.streams.redis.flushall()
        async with running(settings, urls_of(settings), roles=["classifier"]):
            assert (await product.say("commit 1"))["outcome"] == "committed"
            recalled = (await product.say("when does the kiln fire?"))["recalled"]
            assert [card["content"] for card in recalled] == ["The kiln fires at noon"]
            assert (await product.say("erase 1 for good"))["outcome"] == "asked"
            assert "Erased 1" in (await product.say("yes"))["companion_message"]
            assert (await product.http.get("/healthz")).status_code == 200
            assert "sayso_stream_lag" in (await product.http.get("/metrics")).text
    for action in ("verify", "replay"):
        done = await sayso("audit", action, env=environment(settings))
        assert done.code == 0, done


async def test_a_url_that_requires_channel_binding_gets_a_checked_certificate(postgres, caplog):
    demand = "sslmode=require&channel_binding=require"
    encrypted = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"

    with pytest.raises(SaysoError, match="certificate"):
        await connect(postgres.url("postgres", query=demand))
    trusting = f"{demand}&sslrootcert={postgres.certificate}"
    assert await ask(postgres.url("postgres", query=trusting), encrypted)
    assert "verify-full stands in" in caplog.text


async def test_a_url_may_have_libpqs_options_and_the_servers(postgres):
    query = "connect_timeout=0&keepalives=1&gssencmode=disable&options=-c%20work_mem%3D7MB"

    assert await ask(postgres.url("postgres", query=query), "SHOW work_mem") == "7MB"


@pytest.mark.parametrize(
    "option", ["gssencmode=require", "require_auth=gss", "connect_timeout=soon", "colour=blue"]
)
async def test_what_cannot_be_honoured_is_refused_by_name(postgres, option):
    with pytest.raises(SaysoError, match=option.partition("=")[0]) as refusal:
        await connect(postgres.url("postgres", query=option))
    assert "sesame" not in str(refusal.value)
