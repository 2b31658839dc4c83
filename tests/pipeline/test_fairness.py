"""One operator's costly turns do not hold up another's."""

import asyncio
import time
from dataclasses import replace

from sayso.handlers.verbs import ENTRIES
from sayso.runtime import WORKER_ROLES, running
from sayso.search.shelves import lock_shelves
from sayso.workers.shares import FREE_SECONDS, LONGEST_REST_SECONDS, Shares
from tests.support.product import eventually, run_product, urls_of

WAITING_FOR_A_SHELF = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event = 'advisory'"""


async def test_a_slow_search_holds_up_no_other_and_is_still_answered(settings):
    async with run_product(settings, roles=set(WORKER_ROLES) - {"indexer"}) as product:
        for token in (product.token, product.other_token):
            await product.say("note: The kiln key is on the nail", token=token)
            await product.say("commit 1", token=token)
        async with product.pool.acquire() as blocker, blocker.transaction():
            await lock_shelves(blocker, [1])
            slow = asyncio.create_task(product.say("where is the kiln key?"))
            await eventually(lambda: product.pool.fetchval(WAITING_FOR_A_SHELF))
            quick = await product.say("where is the kiln key?", token=product.other_token)
            assert not slow.done()
        for reply in (quick, await slow):
            assert [card["display_number"] for card in reply["recalled"]] == [1]


async def test_a_costly_operator_waits_for_others_when_the_roles_run_apart(settings, monkeypatch):
    holding = ENTRIES["add_knowledge"]

    def decide(state, *given):
        until = time.thread_time() + 0.8 * (state.name == "costly" and state.seq == 1)
        while time.thread_time() < until:
            pass
        return holding.decide(state, *given)

    monkeypatch.setitem(ENTRIES, "add_knowledge", replace(holding, decide=decide))
    settings = settings.model_copy(update={"local_model": False})
    async with (
        run_product(settings, roles=set(WORKER_ROLES) - {"handler"}) as product,
        running(settings, urls_of(settings), roles=["handler"]),
    ):
        await product.say("help", token=product.other_token)
        await product.say("note: The kiln is lit", "costly")
        resting = asyncio.create_task(product.say("help", "another of the same operator"))
        await eventually(lambda: product.pool.fetchval("SELECT count(*) = 3 FROM turns"))
        for _ in range(3):
            await product.say("help", token=product.other_token)
        assert not resting.done()
        assert (await resting)["outcome"] == "answered"


def test_only_the_costly_operator_waits_and_only_when_another_is_here():
    shares = Shares()
    shares.charge("ann", 60)
    assert shares.wait_for("ann") == 0
    shares.charge("bob", FREE_SECONDS)
    assert shares.wait_for("bob") == 0
    assert 0 < shares.wait_for("ann") <= LONGEST_REST_SECONDS
