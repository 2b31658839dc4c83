"""Faults that raise no error. Work resumes by itself, and until then health says why it waits."""

import asyncio
import json
import os
import signal
from contextlib import asynccontextmanager

import psutil
import pytest

from sayso.operating import backlog, probes
from sayso.outbox import streams
from sayso.outbox.streams import FIELD, Message
from sayso.runtime import WORKER_ROLES, running
from sayso.store import database
from sayso.workers.sweeper import Sweeper
from tests.faults.network import linked
from tests.support.process import Serve, environment
from tests.support.product import eventually, frames, run_product, urls_of

AN_HOUR_AHEAD = """
CREATE SCHEMA ahead;
CREATE FUNCTION ahead.now() RETURNS timestamptz RETURN pg_catalog.now() + '1 h';
CREATE FUNCTION ahead.clock_timestamp() RETURNS timestamptz
    RETURN pg_catalog.clock_timestamp() + '1 h';
ALTER TABLE open_turns ALTER swept_at SET DEFAULT ahead.now();
"""


def all_but(*roles):
    return [role for role in WORKER_ROLES if role not in roles]


def logged(caplog, event):
    return [record for record in caplog.records if record.message == event]


async def accepted(product, *texts):
    async with product.socket() as socket:
        for text in texts:
            await socket.send(json.dumps({"turn_id": text, "text": text}))
        await frames(socket, "accepted", len(texts))


@asynccontextmanager
async def behind_links(settings):
    async with linked(urls_of(settings)) as (urls, links):
        through = {"database_url": urls.database, "redis_url": urls.redis}
        async with run_product(settings.model_copy(update=through)) as product:
            yield product, links


@pytest.mark.parametrize("server", ["database", "redis"])
async def test_turns_resume_when_open_connections_go_silent(settings, server, monkeypatch, caplog):
    monkeypatch.setattr(database, "SILENT_SECONDS", 1)
    monkeypatch.setitem(database.SERVING, "idle_in_transaction_session_timeout", "2s")
    async with behind_links(settings.model_copy(update={"stuck_seconds": 1})) as (product, links):
        await asyncio.gather(*(product.say("note: The pier is shut", f"e{n}") for n in range(8)))
        links[server].silence()

        replies = await asyncio.gather(*(product.say("commit 1", f"e{n}") for n in range(8)))

        async def healthy():
            return (await product.http.get("/healthz")).status_code == 200

        await eventually(healthy)
    assert {reply["outcome"] for reply in replies} == {"committed"}
    assert not logged(caplog, "an attempt failed")
    warning = {"database": "closed silent connections", "redis": "waiting for Redis"}[server]
    assert warning in caplog.text


async def test_a_compaction_that_goes_silent_frees_its_table_and_starts_again(
    settings, pool, monkeypatch
):
    monkeypatch.setattr(database, "SILENT_SECONDS", 1)
    monkeypatch.setitem(database.SERVING, "idle_in_transaction_session_timeout", "2s")
    waits = "SELECT bool_or(NOT granted) FROM pg_locks WHERE relation = 'turns'::regclass"
    async with behind_links(settings) as (product, links):
        for text in ("note: The pier is shut", "erase 1 for good"):
            await product.say(text)
        async with pool.acquire() as db, db.transaction():
            await db.execute("LOCK turns IN SHARE UPDATE EXCLUSIVE MODE")
            await product.say("yes")
            await eventually(lambda: pool.fetchval(waits))
            links["database"].silence()

        assert (await product.say("note: The pier is open"))["outcome"] == "held"
        await eventually(lambda: pool.fetchval("SELECT count(*) = 0 FROM compactions"))


async def test_a_slow_statement_is_not_taken_for_silence(settings, monkeypatch):
    monkeypatch.setattr(database, "SILENT_SECONDS", 0.2)
    async with database.open_pool(settings.database_url) as pool:
        assert await pool.fetchval("SELECT 1 FROM pg_sleep(1)") == 1


@pytest.mark.parametrize("missing", ["handler", "reply"])
async def test_open_turns_finish_after_the_clock_steps_back(settings, pool, missing, monkeypatch):
    await pool.execute(AN_HOUR_AHEAD)
    with monkeypatch.context() as patched:
        patched.setitem(database.SERVING, "search_path", "ahead, public, pg_catalog")
        async with run_product(settings, roles=all_but(missing, "sweeper")) as product:
            await accepted(product, "note: The pier is shut", "commit 1")
            if missing == "reply":
                await eventually(lambda: pool.fetchval("SELECT applied = 2 FROM engagements"))
            await product.streams.redis.flushall()
    assert await pool.fetchval("SELECT min(received_at) > now() + '59 min' FROM turns")

    async with run_product(settings) as product:
        await eventually(lambda: pool.fetchval("SELECT count(*) = 0 FROM open_turns"))
        assert (await product.memory())[1]["state"] == "committed"


async def test_streams_are_trimmed_after_the_clock_steps_back(settings, pool, redis):
    key, (seconds, _) = redis.key(streams.REPLIES), await redis.redis.time()
    await redis.redis.xadd(key, {FIELD: "{}"}, id=f"{(seconds + 3600) * 1000}-0")
    await redis.publish([Message(streams.REPLIES, "{}")] * 1500)

    await Sweeper(settings, pool, redis, None).tidy()

    assert await redis.redis.xlen(key) == 1001


async def test_health_and_the_log_say_why_turns_are_not_moving(settings, monkeypatch, caplog):
    monkeypatch.setattr(backlog, "STALLED_SECONDS", 0.5)
    monkeypatch.setattr(probes, "WATCH_SECONDS", 0.1)

    async def why():
        response = await product.http.get("/healthz")
        return response.status_code == 503 and response.json()["why"].get("turns")

    async def said_so():
        return logged(caplog, "turns are not moving")

    async def moving():
        return (await product.http.get("/healthz")).status_code == 200

    async with run_product(settings, roles=all_but("handler")) as product:
        await accepted(product, "note: The pier is shut")
        assert "have not moved" in await eventually(why)
        await eventually(said_so)
        cause = "no worker reads intents.add_knowledge"

        async def named():
            return cause in (await why() or "") and cause in (await said_so())[-1].why

        await eventually(named)
        async with running(settings, urls_of(settings), roles=["handler"]):
            await eventually(moving)


async def test_work_in_flight_at_an_upgrade_finishes_from_postgresql(settings, pool):
    """Whatever an earlier release left on the internal streams is dropped unread."""
    async with run_product(settings, roles=all_but("reply", "handler")) as product:
        async with running(settings, urls_of(settings), roles=["handler"], verbs=["add_knowledge"]):
            await accepted(product, "note: The pier is shut", "commit 1", "show held")
            await eventually(lambda: pool.fetchval("SELECT applied = 1 FROM engagements"))
        redis, key = product.streams.redis, product.streams.key
        for stream in (streams.READY, streams.intents("commit_assertion"), streams.RESULTS):
            await redis.xtrim(key(stream), 0, approximate=False)
            await redis.xadd(key(stream), {FIELD: '{"an earlier shape": "The pier is shut"}'})
        await redis.xreadgroup(streams.GROUP, "earlier", {key(streams.READY): ">"})
        await redis.delete(key("schema"))
    await pool.execute("DELETE FROM outbox; DELETE FROM dead_letters")

    async with run_product(settings) as product, product.socket(query="?after_seq=0") as socket:
        replies = await frames(socket, "reply", 3)

    assert [reply["outcome"] for reply in replies] == ["held", "committed", "listed"]
    assert await pool.fetchval("SELECT count(*) FROM dead_letters") == 0


@pytest.mark.skipif(os.cpu_count() == 1, reason="needs a second core")
async def test_the_second_process_can_die_and_never_outlives_the_server(settings, pool, redis):
    rounds = iter(range(1, 1000))

    async def burst():
        number = next(rounds)
        turn = {"operator": "ann", "turn_id": str(number), "text": f"note: Crate {number} is red"}
        bodies = [json.dumps(turn | {"engagement": f"e{n}"}) for n in range(40)]
        await redis.publish([Message(streams.TURNS, body) for body in bodies])
        answered = "SELECT count(*) = $1 FROM replies"
        await eventually(lambda: pool.fetchval(answered, 40 * number))
        assert await pool.fetchval("SELECT count(*) FROM items") == 40 * number

    async def at_work():
        await burst()
        children = psutil.Process(serve.process.pid).children()
        connected = (c for c in children if any(n.raddr for n in c.net_connections("tcp")))
        return next(connected, None)

    async def gone():
        return not second.is_running() or second.status() == psutil.STATUS_ZOMBIE

    async with linked(urls_of(settings)) as (urls, _):
        env = environment(settings) | {"SAYSO_DATABASE_URL": urls.database}
        async with Serve(settings.data_dir, env | {"SAYSO_LOCAL_MODEL": "0"}) as serve:
            (await eventually(at_work)).send_signal(signal.SIGKILL)
            await burst()
            second = await eventually(at_work)
            await serve.kill()
            await eventually(gone)
    assert await pool.fetchval("SELECT count(*) FROM dead_letters") == 0
