import asyncio
import json
import time

import pytest

from sayso import Client, Rejected, SaysoError, Unanswered, Unreachable
from sayso.client import client as client_module
from tests.support.terminal import announce

WORKING = (202, {"type": "working", "turn_id": "t", "seq": 1})
BUSY = (503, {"type": "error", "status": 503, "message": "not recorded yet"})


def too_fast(seconds):
    return 429, {"type": "error", "status": 429, "message": "too fast", "retry_after": seconds}


async def test_say_then_list(product, monkeypatch):
    monkeypatch.setattr(client_module, "PAGE", 2)
    async with Client(product.url, product.token) as client:
        await client.say(json.dumps(["tea", "milk", "eggs", "more tea", "jam"]), form="import")
        reply = await client.say("commit 4")
        assert (reply.outcome, reply.held_total) == ("committed", 4)
        assert [one.display_number async for one in client.assertions()] == [1, 2, 3, 4, 5]
        assert [one.content async for one in client.assertions(state="held", search="tea")] == [
            "tea"
        ]
        assert [v.state for v in (await client.assertion(4)).versions] == ["held", "committed"]


@pytest.mark.parametrize("name", ["..", "a b?c#d%41", "Küche"])
async def test_any_engagement_name_reaches_that_engagement(product, name):
    async with (
        Client(product.url, product.token, engagement=name) as client,
        client.follow() as feed,
    ):
        reply = await client.say("tea", form="note")
        assert await anext(feed) == reply
        assert (await client.assertion(1)).versions[0].engagement == name


async def test_a_turn_whose_answer_is_lost_applies_once(product, network):
    network.faults = ["lose the answer", BUSY, WORKING, "lose the answer"]
    async with Client(network.url, product.token) as client:
        reply = await client.say("Fenwick watered June 28")
    assert (reply.seq, reply.outcome) == (1, "held")
    assert len(network.requests) == 5
    assert all(request == network.requests[0] for request in network.requests)


async def test_retry_after_is_waited_out_unless_it_is_too_long(product, network):
    async with Client(network.url, product.token, patience=5) as client:
        network.faults = [too_fast(3600)]
        with pytest.raises(Rejected, match="too fast"):
            await client.say("tea", form="note")
        network.faults = [too_fast(0.3)]
        start = time.monotonic()
        assert (await client.say("tea", form="note")).seq == 1
        assert time.monotonic() - start >= 0.3


async def test_giving_up_names_the_turn_so_that_its_reply_can_be_had(product, network):
    network.faults = ["lose the answer", *[WORKING] * 100]
    async with Client(network.url, product.token, patience=0.5) as client:
        with pytest.raises(Unanswered, match="may still apply") as gave_up:
            await client.say("tea", form="note")
    async with Client(product.url, product.token) as client:
        reply = await client.say("tea", form="note", turn_id=gave_up.value.turn_id)
    assert (reply.seq, reply.outcome) == (1, "held")


async def test_another_post_is_not_repeated_once_it_may_have_arrived(product, network):
    network.faults = ["lose the answer"]
    async with Client(network.url, product.token) as client:
        with pytest.raises(Unreachable):
            await client.request("POST", "/v1/tokens", json={"agent": "helper"})
    assert len(network.requests) == 1


async def test_a_rejection_has_the_servers_reason(product):
    async with Client(product.url, product.token) as client:
        with pytest.raises(Rejected, match="NUL"):
            await client.say("a\0b")
        with pytest.raises(Rejected, match="surrogate"):
            await client.say("a\udc80b")
    async with Client(product.url, "not-a-token") as client:
        with pytest.raises(Rejected) as said:
            await client.say("hello")
        with pytest.raises(Rejected) as followed:
            await client.follow().__aenter__()
    assert said.value.status == followed.value.status == 401


async def test_a_server_that_comes_back_on_another_port_is_found_again(product, network, tmp_path):
    announce(tmp_path, network.url, product.token)
    async with Client() as client, client.follow() as feed:
        await client.say("one", form="note")
        assert (await anext(feed)).seq == 1
        await network.close()
        await product.say("two", form="note")
        third = asyncio.create_task(client.say("three", form="note"))
        await network.open()
        announce(tmp_path, network.url, product.token)
        assert (await third).seq == 3
        assert [(await anext(feed)).written[0].content for _ in range(2)] == ["two", "three"]


async def test_following_starts_now_or_after_a_given_reply(product):
    for note in ("one", "two"):
        await product.say(note, form="note")
    async with (
        Client(product.url, product.token) as client,
        client.follow() as from_now,
        client.follow(after_seq=1) as from_before,
    ):
        assert (from_now.seq, from_before.seq) == (2, 1)
        await product.say("three", form="note")
        assert (await anext(from_now)).seq == 3
        assert [(await anext(from_before)).seq for _ in range(2)] == [2, 3]


async def test_following_gives_up_on_a_server_that_stays_away(product, network):
    async with Client(network.url, product.token, patience=1) as client, client.follow() as feed:
        await network.close()
        with pytest.raises(Unreachable, match=network.url):
            await anext(feed)


async def test_loopback_never_goes_through_a_proxy(product, network, monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "ws_proxy"):
        monkeypatch.setenv(name, network.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    async with Client(product.url, product.token) as client, client.follow():
        assert (await client.say("tea", form="note")).outcome == "held"
    assert network.requests == []


async def test_an_answer_from_something_else_is_an_error_in_words(product, network):
    network.faults = [(200, {"hello": "world"}), (404, "<html>")]
    async with Client(network.url, product.token) as client:
        with pytest.raises(SaysoError, match="not Sayso's"):
            await client.say("hello")
        with pytest.raises(Rejected, match="HTTP 404"):
            await client.say("hello")
