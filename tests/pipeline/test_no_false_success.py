import json

import pytest

from sayso.outbox import streams
from sayso.store import results
from tests.support.product import frames

# Deferred, so that everything is written, outbox included, before the commit itself fails.
FAIL_COMMITS = """
CREATE FUNCTION disk_on_fire() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE EXCEPTION 'disk on fire'; END $$;
CREATE CONSTRAINT TRIGGER sabotage AFTER INSERT ON versions INITIALLY DEFERRED FOR EACH ROW
    WHEN (NEW.state = 'committed') EXECUTE FUNCTION disk_on_fire();
"""


@pytest.fixture
async def failing(product):
    await product.say("note: the gate is locked")
    await product.pool.execute(FAIL_COMMITS)
    return product


async def test_a_failed_transaction_says_so_and_the_next_turn_works(failing):
    reply = await failing.say("commit 1")
    assert reply["outcome"] == "failed"
    assert [card["display_number"] for card in reply["held"]] == [1]
    assert (await failing.memory())[1]["state"] == "held"
    for stream in (streams.RESULTS, streams.REPLIES):
        sent = str(await failing.streams.redis.xrange(failing.streams.key(stream)))
        assert "Saved" not in sent and "committed" not in sent

    await failing.pool.execute("DROP TRIGGER sabotage ON versions")
    assert (await failing.say("commit 1"))["companion_message"].startswith("Saved 1")


async def test_steps_before_a_failure_stand_and_are_reported(failing):
    await failing.say("note: the shed is open")
    reply = await failing.say("discard 2 and commit 1")
    assert reply["outcome"] == "failed"
    assert reply["companion_message"].startswith("Discarded 2")
    assert "Saved" not in reply["companion_message"]


async def test_a_result_that_the_record_lacks_is_never_worded(product):
    await product.say("note: the gate is locked")
    engagement_id = await product.pool.fetchval("SELECT id FROM engagements")
    [real] = await results.fetch(product.pool, [(engagement_id, 1)])
    forged = real.model_copy(update={"seq": 2, "outcome": "committed"})
    async with product.socket() as socket:
        await product.streams.publish([streams.message(streams.RESULTS, forged)])
        await socket.send(json.dumps({"turn_id": "next", "text": "show held items"}))
        [reply] = await frames(socket, "reply")
    assert (reply["seq"], reply["outcome"]) == (2, "listed")
