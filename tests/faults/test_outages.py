"""An outage is waited out. A turn's own fault uses up its attempts."""

import asyncio
import itertools
import json
import time
from dataclasses import replace

import pytest

from sayso.handlers.verbs import ENTRIES
from sayso.outbox import streams
from sayso.outbox.outages import patiently
from sayso.runtime import WORKER_ROLES, running
from sayso.schemas.turns import Submission
from sayso.store import database
from tests.faults.model import FAILS_IN_HANDLER, POISON_THE_DATABASE
from tests.support.product import eventually, frames, run_product, urls_of

FULL = {"redis": "OutOfMemoryError"}
ALL_BUT_HANDLERS = [role for role in WORKER_ROLES if role != "handler"]


async def reasons(product):
    return [row["reason"] for row in await product.pool.fetch("SELECT reason FROM dead_letters")]


def logged(caplog, event):
    return [record for record in caplog.records if record.message == event]


async def test_a_read_only_failover_costs_a_turn_no_attempt(settings, admin, caplog):
    name = settings.stream_prefix

    async def turned_away():
        return logged(caplog, "waiting for a server")

    async def unhealthy():
        health = (await product.http.get("/healthz")).json()
        return "ReadOnly" in health.get("why", {}).get("postgresql", "")

    async with run_product(settings, roles=["admit", "classifier", "handler", "reply"]) as product:
        await admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        await admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1", name
        )
        await eventually(unhealthy)
        turn = Submission(turn_id="t", text="note: It is lit", operator="ann", engagement="main")
        await product.streams.publish([streams.message(streams.TURNS, turn)])
        await eventually(turned_away)
        # Sessions that are open stay read-only, as those to a standby would.
        await admin.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")
        assert (await product.say(turn.text, turn_id="t"))["outcome"] == "held"
    assert not logged(caplog, "an attempt failed")


async def test_a_turn_that_outlasts_its_session_fails(settings, monkeypatch):
    monkeypatch.setattr(database, "IDLE_SECONDS", 0.3)
    monkeypatch.setitem(database.SERVING, "idle_in_transaction_session_timeout", "300ms")
    holding = ENTRIES["add_knowledge"]

    def decide(*given):
        time.sleep(0.5)
        return holding.decide(*given)

    monkeypatch.setitem(ENTRIES, "add_knowledge", replace(holding, decide=decide))
    async with run_product(settings.model_copy(update={"stuck_seconds": 3600})) as product:
        assert (await product.say("note: The kiln is lit"))["outcome"] == "failed"
        assert await reasons(product) == ["TookTooLong"]
        assert await product.memory() == {}


async def test_a_statement_that_the_server_cancels_is_the_turns_fault(product):
    await product.pool.execute(
        """CREATE FUNCTION too_slow() RETURNS trigger LANGUAGE plpgsql
           AS 'BEGIN RAISE query_canceled; END';
           CREATE TRIGGER too_slow BEFORE INSERT ON versions
           FOR EACH ROW EXECUTE FUNCTION too_slow()"""
    )

    assert (await product.say("note: The kiln is lit"))["outcome"] == "failed"
    assert await reasons(product) == ["QueryCanceledError (57014)"]


async def test_a_restart_gives_a_turn_no_new_attempts(settings, caplog):
    async with run_product(settings, roles=ALL_BUT_HANDLERS) as product:
        await product.pool.execute(POISON_THE_DATABASE)
        waiting = asyncio.create_task(product.say(f"note: Pull the {FAILS_IN_HANDLER}"))
        as_a_dead_worker_left_it = "UPDATE open_turns SET attempts = 2, failing_on = $1 RETURNING 1"
        stream = streams.intents("add_knowledge")
        await eventually(lambda: product.pool.fetchval(as_a_dead_worker_left_it, stream))

        async with running(settings, urls_of(settings), roles=["handler"]):
            assert (await waiting)["outcome"] == "failed"

    assert [record.attempt for record in logged(caplog, "an attempt failed")] == [3]


async def test_each_retry_waits_longer():
    calls = []

    async def work():
        calls.append(time.monotonic())
        if len(calls) < 5:
            raise ConnectionRefusedError

    await patiently(work)

    pauses = [later - earlier for earlier, later in itertools.pairwise(calls)]
    assert all(pause >= 0.024 * 2**number for number, pause in enumerate(pauses))


@pytest.fixture
async def scarce(product):
    """The shared Redis, with a few megabytes to spare."""
    redis = product.streams.redis
    before = await redis.config_get("maxmemory")
    assert int(before["maxmemory"]) > 0
    await redis.flushall()
    await redis.config_set("maxmemory", (await redis.info("memory"))["used_memory"] + 2_000_000)
    yield redis
    await redis.config_set("maxmemory", before["maxmemory"])
    await redis.flushall()


async def test_a_flood_that_fills_redis_drains_unaided(product, scarce):
    texts = [f"note: Crate {number} holds " + "oak " * 4500 for number in range(40)]

    replies = await asyncio.gather(*(product.say(text, f"e{n}") for n, text in enumerate(texts)))
    after = await product.say("note: The kiln is lit")

    assert {reply["outcome"] for reply in (*replies, after)} == {"held"}
    assert not await reasons(product)


async def test_a_full_redis_takes_no_turn_and_finishes_those_under_way(settings):
    settings = settings.model_copy(update={"reply_wait_seconds": 0.3})
    async with run_product(settings, roles=ALL_BUT_HANDLERS) as product, product.socket() as socket:
        redis = product.streams.redis
        await socket.send(json.dumps({"turn_id": "under way", "text": "note: The kiln is lit"}))
        await frames(socket, "accepted")
        before = await redis.config_get("maxmemory")
        await redis.config_set("maxmemory", 1)
        try:
            async with running(settings, urls_of(settings), roles=["handler"]):
                assert (await frames(socket, "reply"))[0]["outcome"] == "held"
                health = await product.http.get("/healthz")
                assert (health.status_code, health.json()["why"]) == (503, FULL)
                late = asyncio.create_task(product.say("commit 1"))

                async def turned_away():
                    return (await product.post({"turn_id": "t", "text": "help"})).status_code == 503

                await eventually(turned_away)
                assert await product.pool.fetchval("SELECT count(*) FROM turns") == 1
                await redis.config_set("maxmemory", before["maxmemory"])
                assert (await late)["outcome"] == "committed"
        finally:
            await redis.config_set("maxmemory", before["maxmemory"])
