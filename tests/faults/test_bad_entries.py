import asyncio
import json
import logging

import pytest

from sayso.logs import JsonLines
from sayso.outbox import streams
from sayso.outbox.streams import GROUP, Message, message
from sayso.schemas.turns import Submission
from tests.faults.faults import stray_result
from tests.faults.model import FAILS_IN_ADMISSION, FAILS_IN_HANDLER, POISON_THE_DATABASE
from tests.support.process import environment, sayso
from tests.support.product import eventually, frames, run_product


def submission(engagement, text):
    turn = Submission(turn_id=f"to-{engagement}", text=text, operator="ann", engagement=engagement)
    return message(streams.TURNS, turn)


async def rows(pool, table, count):
    async def enough():
        found = await pool.fetch(f"SELECT * FROM {table}")
        return len(found) >= count and found

    return await eventually(enough)


@pytest.fixture
async def unswept(settings):
    """Whatever is answered here was answered at the first delivery."""
    async with run_product(settings.model_copy(update={"stuck_seconds": 3600})) as product:
        await product.pool.execute(POISON_THE_DATABASE)
        yield product


async def test_bad_entries_hold_up_no_other_and_can_be_listed(unswept):
    batch = [
        submission("first", "note: The gate sticks"),
        Message(streams.TURNS, "{not json"),
        submission("refused", f"note: Pull the {FAILS_IN_ADMISSION}"),
        submission("failing", f"note: Pull the {FAILS_IN_HANDLER}"),
        submission("last", "note: The hinge squeaks"),
    ]
    await unswept.streams.publish(batch)

    replies = [json.loads(row["body"]) for row in await rows(unswept.pool, "replies", 3)]
    outcomes = {reply["turn_id"]: reply["outcome"] for reply in replies}
    assert outcomes == {"to-first": "held", "to-failing": "failed", "to-last": "held"}
    assert await unswept.memory("failing") == {}
    assert (await unswept.say("note: Mow the verge", "failing"))["outcome"] == "held"

    listed = await sayso("dead-letters", "--json", env=environment(unswept.settings))
    failing, refused, malformed = json.loads(listed.out)
    assert malformed["body"] == "{not json"
    assert malformed["reason"].startswith("malformed")
    assert refused["body"] == batch[2].body
    assert (failing["stream"], failing["turn_id"]) == ("intents.add_knowledge", "to-failing")
    assert failing["reason"] == "CheckViolationError (23514)"


async def test_a_turn_that_cannot_be_recorded_is_told_so(unswept):
    response = await unswept.post({"turn_id": "t", "text": f"note: Pull the {FAILS_IN_ADMISSION}"})

    assert response.status_code == 500
    assert "did nothing" in response.json()["message"]
    assert (await unswept.say("show held"))["seq"] == 1


@pytest.mark.parametrize("changes", [{"link": "not hex"}, {"engagement_id": 2**70}])
async def test_a_result_that_keeps_coming_is_buried_once(unswept, changes):
    await unswept.streams.publish([Message(streams.RESULTS, stray_result("main", **changes))] * 3)
    await unswept.say("show held")

    async def acknowledged():
        summary = await unswept.streams.redis.xpending(unswept.streams.key(streams.RESULTS), GROUP)
        return summary["pending"] == 0

    await eventually(acknowledged)
    assert await unswept.pool.fetchval("SELECT count(*) FROM dead_letters") == 1


async def test_logs_name_the_turn_and_hold_no_words(unswept, caplog):
    caplog.set_level(logging.DEBUG, "sayso")
    await unswept.streams.publish([Message(streams.TURNS, '{"text": "walnut"}')])
    await asyncio.gather(
        unswept.say("note: The walnut is ripe", "a", turn_id="good"),
        unswept.say(f"note: A walnut by the {FAILS_IN_HANDLER}", "b", turn_id="failing"),
        unswept.post({"turn_id": "refused", "text": f"note: A walnut by the {FAILS_IN_ADMISSION}"}),
    )

    lines = [JsonLines().format(record) for record in caplog.records]
    events = {(line["event"], line.get("turn_id")) for line in map(json.loads, lines)}
    assert events >= {
        ("replied", "good"),
        ("an attempt failed", "failing"),
        ("dead letter", "failing"),
        ("replied", "failing"),
        ("dead letter", "refused"),
        ("dead letter", None),
    }
    assert not [line for line in lines if "walnut" in line]


async def test_a_turn_that_comes_early_does_not_wait_for_the_sweeper(unswept):
    early = Submission(
        turn_id="early", text="commit 1", operator="ann", engagement="main", after="to-main"
    )
    await unswept.streams.publish([message(streams.TURNS, early)])

    async def returned():
        return await unswept.streams.redis.xlen(unswept.streams.key(streams.TURNS)) > 1

    await eventually(returned)
    await unswept.streams.publish([submission("main", "note: The gate sticks")])

    await rows(unswept.pool, "replies", 2)
    assert (await unswept.memory())[1]["state"] == "committed"


async def test_a_rejected_turn_does_not_hold_up_those_sent_behind_it(unswept):
    async with unswept.socket() as socket:
        for text in (f"note: Pull the {FAILS_IN_ADMISSION}", "note: The gate sticks", "commit 1"):
            await socket.send(json.dumps({"turn_id": text, "text": text}))

        replies = await frames(socket, "reply", 2)

    assert [reply["outcome"] for reply in replies] == ["held", "committed"]
