import itertools
import json
import re

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.product import bearer, frames

MAIN = "/v1/engagements/main"
HIDDEN = ("quince", "medlar", "damson", "sloe", "rowan")
WITHOUT_A_TOKEN = ("/sign-in", "/unlock", "/invites/preview", "/invites/accept")
OPEN_TO_IT = {"turns", "capture", "assertions", "grants", "search", "context", "related", "topics"}


@pytest.fixture
async def narrow(product):
    """Each hidden word is in one kind of text that a narrow token may not read."""
    await product.let_agents_propose()
    await product.say("note: The quince is in the other garden", "private")
    await product.say("commit 1", "private")
    for text in (
        *("note: The medlar was a mistake", "discard 2"),
        *("note: The damson has gone", "commit 3", "retract 3", "yes"),
        *("note: The hedge is sloe", 'change 4 to "The hedge is beech"', "commit 4"),
        *("note: The lawn needs mowing", "make a brief"),
    ):
        await product.say(text)
    await product.say("where is the rowan?", turn_id="asked")
    made = await product.http.post("/v1/tokens", json={"agent": "coder", "only": "main"})
    return made.json()["token"]


def leaked(text):
    return [word for word in HIDDEN if word in text]


async def test_no_route_shows_it_what_is_hidden_and_few_let_it_in(product, narrow):
    let_in = set()
    for template, methods in (await product.read("/openapi.json"))["paths"].items():
        if not template.startswith("/v1") or template.endswith(WITHOUT_A_TOKEN):
            continue
        paths = {
            re.sub(r"\{\w+\}", number, template.replace("{name}", name))
            for name, number in (("private", "1"), ("main", "2"), ("main", "3"), ("main", "4"))
        }
        for method, path in itertools.product(methods, paths):
            response = await product.http.request(
                method,
                path,
                params={"q": "hedge garden gone", "numbers": "2,3,4,5"},
                json={},
                headers=bearer(narrow),
            )
            assert not leaked(response.text), path
            if response.status_code != 403:
                assert "private" not in path
                let_in.add(template.removesuffix("/{number}").rpartition("/")[2])
    assert {"me", "turns", "assertions"} <= let_in <= {"me", *OPEN_TO_IT}


async def test_it_reads_saved_notes_the_tray_and_the_fate_of_its_proposals(product, narrow):
    for text in ("Tests run on Fridays", "Deploys need two approvals"):
        await product.say(text, token=narrow, form="note")
    for text in ("discard 6", 'change 7 to "Deploys need a rowan"', "discard 7"):
        await product.say(text)

    seen = await product.memory(token=narrow)

    assert {n: (item["state"], item["content"]) for n, item in seen.items() if n > 1} == {
        4: ("committed", "The hedge is beech"),
        5: ("held", "The lawn needs mowing"),
        6: ("discarded", "Tests run on Fridays"),
        7: ("discarded", ""),
    }
    assert seen[7]["versions"][0]["content"] == "Deploys need two approvals"
    assert not leaked(json.dumps(seen))
    assert (await product.read(f"{MAIN}/assertions", narrow, q="rowan"))["assertions"] == []
    assert len(await product.memory(token=product.agent_token)) == 7


async def test_nothing_that_it_says_shows_it_what_is_hidden(product, narrow):
    everything = ["held", "committed", "discarded", "retracted"]
    orders = [
        {"verb": "list_notes", "states": everything},
        {"verb": "show_more"},
        *({"verb": "history", "items": [{"number": n, "version": 1}]} for n in (2, 3, 4)),
    ]
    replies = [await product.say(json.dumps(o), token=narrow, form="command") for o in orders]
    for text in (
        *("show discarded", "show retracted", "show 1-9", "show me the brief", "where were we?"),
        *("history of 4", "history of 3", "commit 2", "restore 3", "undo"),
        *("what is in the other garden?", "did I ever say hedge?", "what was it before?"),
    ):
        replies.append(await product.say(text, token=narrow))
    assert [reply["seq"] for reply in replies if leaked(json.dumps(reply))] == []
    assert "beech" in json.dumps(await product.say("hedge", token=narrow, form="query"))


async def test_its_socket_carries_only_the_replies_to_its_own_turns(product, narrow):
    async with product.socket(token=narrow, query="?after_seq=0") as socket:
        await product.say("is the rowan in flower?")
        for turn_id in ("first", "second"):
            await socket.send(json.dumps({"turn_id": turn_id, "text": "hedge", "form": "query"}))
        replies = await frames(socket, "reply", 2)
    assert [reply["turn_id"] for reply in replies] == ["first", "second"]
    with pytest.raises(InvalidStatus, match="403"):
        await product.socket("private", token=narrow)
    with pytest.raises(InvalidStatus, match="403"):
        await product.overview(narrow)


async def test_it_cannot_fetch_anothers_reply_by_sending_the_turn_again(product, narrow):
    again = await product.post({"turn_id": "asked", "text": "where is the rowan?"}, token=narrow)
    assert again.status_code == 409
    own = await product.say("hedge", token=narrow, form="query", turn_id="own")
    assert await product.say("hedge", token=narrow, form="query", turn_id="own") == own
