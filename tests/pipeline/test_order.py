import asyncio
import json

from sayso.outbox import streams
from sayso.runtime import running
from sayso.schemas.base import VERBS
from tests.support.product import eventually, frames, run_product, urls_of

ALL_BUT_CHANGE = [verb for verb in VERBS if verb != "change_assertion"]


async def test_commit_waits_for_a_delayed_change_worker(settings):
    async with run_product(settings, verbs=ALL_BUT_CHANGE) as product, product.socket() as socket:
        await product.say("The fern was fed May 2")
        await frames(socket, "reply")
        for text in ("change 1 to May 9", "commit 1"):
            await socket.send(json.dumps({"turn_id": text, "text": text}))
        await frames(socket, "accepted", 2)
        # The commit worker is alive and idle: it serves another engagement meanwhile.
        await product.say("note: the gate is locked", "other")
        assert (await product.say("commit 1", "other"))["outcome"] == "committed"
        assert (await product.memory())[1]["version"] == 1

        late = {"roles": ["handler"], "verbs": ["change_assertion"]}
        async with running(settings, urls_of(settings), **late):
            changed, saved = await frames(socket, "reply", 2)
    assert changed["outcome"] == "revised"
    assert saved["companion_message"] == "Saved 1: The fern was fed May 9"


async def test_a_slow_turn_is_still_working_not_failed(settings):
    impatient = settings.model_copy(update={"reply_wait_seconds": 0.5})
    async with run_product(impatient, verbs=ALL_BUT_CHANGE) as product:
        await product.say("The fern was fed May 2")
        turn = {"turn_id": "slow", "text": "change 1 to May 9"}
        while (response := await product.post(turn)).status_code == 503:
            pass
        assert response.status_code == 202
        assert response.json() == {"type": "working", "turn_id": "slow", "seq": 2}
        async with running(settings, urls_of(settings), roles=["handler"]):
            assert (await product.say(**turn))["outcome"] == "revised"


async def test_concurrent_turns_and_resends_each_act_once(product):
    await asyncio.gather(*(product.say(f"note: shelf {n} is full") for n in range(15)))
    same = await asyncio.gather(*(product.say("note: once", turn_id="once") for _ in range(15)))
    assert sorted(await product.memory()) == list(range(1, 17))
    assert all(reply == same[0] for reply in same)


async def test_a_resent_turn_shows_the_tray_as_it_then_was(product):
    first = await product.say("note: the gate is locked", turn_id="first")
    await product.say('change 1 to "the gate is open"')
    assert await product.say("note: the gate is locked", turn_id="first") == first


async def test_any_language_can_put_a_turn_on_the_stream_and_read_the_reply(product):
    redis, key = product.streams.redis, product.streams.key
    turn = {"operator": "ann", "engagement": "main", "turn_id": "1", "text": "note: plain JSON"}
    await redis.xadd(key(streams.TURNS), {"json": json.dumps(turn)})
    [(_, fields)] = await eventually(lambda: redis.xrange(key(streams.REPLIES)))
    assert json.loads(fields[b"json"])["reply"]["held"][0]["content"] == "plain JSON"


async def test_a_turn_waits_for_the_one_that_it_follows(product):
    async def put(turn_id, text, **more):
        turn = {"operator": "ann", "engagement": "main", "turn_id": turn_id, "text": text, **more}
        await product.streams.publish([streams.Message(streams.TURNS, json.dumps(turn))])

    async with product.socket() as socket:
        await put("second", "commit 1", after="first")
        await put("first", "note: the gate is locked")
        replies = await frames(socket, "reply", 2)
    assert [reply["outcome"] for reply in replies] == ["held", "committed"]
