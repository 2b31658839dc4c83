"""The tools, through the SDK's client and the bridge's /mcp."""

import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

import sayso
from sayso.client import assisting
from sayso.language import grants
from sayso.schemas import limits
from sayso.schemas.base import Grant


@asynccontextmanager
async def connected(product, query="", mode="auto", token=None):
    headers = {"Authorization": f"Bearer {token or product.agent_token}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False) as http:
        transport = streamable_http_client(f"{product.url}/mcp{query}", http_client=http)
        async with Client(transport, mode=mode) as assistant:
            yield assistant


async def call(assistant, tool, **arguments):
    result = await assistant.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


def test_the_sentences_that_ask_for_authority_ask_for_the_least():
    assert grants.match(assisting.ASK_HERE) == Grant(capability="take_notes")
    assert grants.match(assisting.ASK_EVERYWHERE) == Grant(
        capability="take_notes", scope="everywhere"
    )


async def test_the_tools_say_what_they_are(product):
    async with connected(product) as assistant:
        offered = {tool.name: tool for tool in (await assistant.list_tools()).tools}
        instructions = assistant.instructions
    assert "read_context" in instructions[:512] and "NOT saved" in instructions[:512]
    assert len(instructions.encode()) < 2000
    assert {name: tool.annotations.read_only_hint for name, tool in offered.items()} == {
        **{"recall": True, "list_held": True, "history": True},
        **{"read_context": True, "list_saved": True},
        **{"propose_change": False, "propose_retraction": False, "propose_topic": False},
        **{"propose_note": False, "request_authority": False},
    }
    assert all(tool.output_schema for tool in offered.values())
    assert "NOT saved" in offered["propose_note"].description


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_from_refusal_to_recall(product, mode):
    note = "The shed roof is felt"
    async with (
        connected(product, "?engagement=garden", mode) as assistant,
        sayso.Client(product.url, product.token, engagement="garden") as operator,
    ):
        assert await call(assistant, "list_held") == {"held": [], "next_after": None}
        refused = await assistant.call_tool("propose_note", {"text": note})
        assert refused.is_error and "request_authority" in refused.content[0].text
        request = await call(assistant, "request_authority")
        assert (request["status"], request["number"], request["kind"]) == ("held", 1, "grant")
        assert (await assistant.call_tool("propose_note", {"text": note})).is_error
        await operator.say("commit 1")

        async with operator.follow() as feed:
            proposal = await call(assistant, "propose_note", text=note)
            (card,) = (await anext(feed)).held
        assert (proposal["status"], proposal["number"]) == ("held", 2)
        assert card.content == note and card.proposed_by
        assert (await call(assistant, "list_held"))["held"] == [
            {"number": 2, "kind": "note", "text": note, "proposed_by": card.proposed_by}
            | {"replaces": None, "retracts": False, "topic": None}
        ]
        assert (await call(assistant, "propose_note", text=note))["status"] == "nothing_new"
        assert (await call(assistant, "recall", query="shed roof"))["notes"] == []

        await operator.say("commit 2")
        assert (await call(assistant, "recall", query="shed roof"))["notes"][0]["text"] == note
        history = await call(assistant, "history", number=2)
        assert [(one["state"], one["actor_kind"]) for one in history["versions"]] == [
            ("held", "agent"),
            ("committed", "human"),
        ]


async def test_a_stale_note_changes_only_once_the_operator_agrees(product):
    stale, fresh = "The API listens on port 8000", "The API listens on port 9000"
    await product.say(json.dumps([stale, "Deploys use Jenkins", "Maybe use Rust"]), form="import")
    for turn in ("commit 1 and 2", "You can take notes", "commit 4"):
        await product.say(turn)
    async with connected(product) as assistant:
        context = (await call(assistant, "read_context"))["text"]
        assert stale in context and "Rust" not in context
        [resource] = (await assistant.list_resources()).resources
        assert (await assistant.read_resource(resource.uri)).contents[0].text == context

        change = await call(assistant, "propose_change", number=1, text=fresh, source="app.py:3")
        retraction = await call(assistant, "propose_retraction", number=2)
        assert change["link"] == f"{product.url}/#engagement=main&card=5"
        assert [note["text"] for note in change["may_outdate"]] == [stale]
        recalled = await call(assistant, "recall", query="which port does the API listen on?")
        assert (5, 1) in [(one["number"], one["replaces"]) for one in recalled["waiting"]]
        assert f"Proposal 5 waits against 1, NOT saved: {fresh}" in recalled["message"]
        assert (await product.memory())[5]["source"] == "app.py:3"
        assert (await call(assistant, "propose_retraction", number=3))["status"] == "nothing_new"
        saved = (await call(assistant, "list_saved"))["notes"]
        assert [note["text"] for note in saved] == [stale, "Deploys use Jenkins"]

        for turn in ("commit 5", "yes", f"commit {retraction['number']}", "yes"):
            await product.say(turn)
        assert [note["text"] for note in (await call(assistant, "list_saved"))["notes"]] == [fresh]
        unwanted = await call(assistant, "propose_change", number=1, text="It has no port")
        await product.say(f"discard {unwanted['number']}")
        fates = [await call(assistant, "history", number=n) for n in (5, 6, 7)]
        assert [fate["taken_up"] for fate in fates] == [True, True, False]
        rival = await call(assistant, "propose_note", text="The API now listens on port 9100")
        assert [note["number"] for note in rival["may_outdate"]] == [1]


async def test_an_agent_proposes_topics_and_ends_and_gets_an_unsettled_pair_whole(product):
    old, new = "The API listens on port 8000", "The API now listens on port 9100"
    for turn in ("You can take notes", "commit 1"):
        await product.say(turn)
    async with connected(product) as assistant:
        await call(assistant, "propose_note", text=old, topic="Ports")
        await product.say("commit 2")
        assert "proposed by" in (await call(assistant, "recall", query="API port"))["message"]
        await call(assistant, "propose_note", text=new)
        await product.say("commit 3")
        notes = (await call(assistant, "list_saved", containing="8000", topic="ports"))["notes"]
        assert [(one["text"], one["outdated_by"]) for one in notes] == [(old, [3]), (new, [])]
        await call(assistant, "propose_topic", number=3, topic="Network")
        await call(assistant, "propose_retraction", number=2, reason="It moved")
    memory = await product.memory()
    assert (memory[4]["topic"], memory[5]["reason"]) == ("Network", "It moved")
    assert [memory[n]["state"] for n in (2, 4, 5)] == ["committed", "held", "held"]
    assert memory[3]["topic"] != "Network"


async def test_a_narrow_token_needs_no_engagement_named(product):
    await product.say("Tea", "shop", form="note")
    async with sayso.Client(product.url, product.token) as operator:
        made = await operator.request("POST", "/v1/tokens", json={"agent": "a", "only": "shop"})
    async with connected(product, token=made["token"]) as assistant:
        assert [one["text"] for one in (await call(assistant, "list_held"))["held"]] == ["Tea"]
        refused = await assistant.call_tool("propose_note", {"text": "Milk"})
        assert "request_authority" in refused.content[0].text
    async with connected(product, "?engagement=main", token=made["token"]) as assistant:
        assert (await assistant.call_tool("read_context")).is_error


async def test_no_tool_gives_a_model_a_credential(product):
    key = "ghp_" + "aB3dE6gH9" * 4
    for text in (f"The deploy token is {key}", f"The CI token is {key}"):
        await product.say(text, form="note")
    await product.say("commit 1")
    asks = {"recall": {"query": "deploy token"}, "history": {"number": 2}}
    async with connected(product) as assistant:
        for tool in ("read_context", "list_saved", "list_held", *asks):
            assert key not in str(await call(assistant, tool, **asks.get(tool, {})))


async def test_words_that_read_as_commands_decide_nothing(product):
    for turn in ("You can take notes whenever", "commit 1", "Fenwick watered June 28"):
        await product.say(turn)
    commands = ["commit 2", "discard 2", "change 2 to June 27", "yes", "revoke 1"]
    async with connected(product) as assistant:
        for words in commands:
            await call(assistant, "recall", query=words)
            await call(assistant, "propose_note", text=words)
    memory = list((await product.memory()).values())
    assert [one["version"] for one in memory[:2]] == [2, 1]
    assert [(one["content"], one["state"]) for one in memory[2:]] == [(c, "held") for c in commands]


async def test_a_long_tray_comes_in_pages(product):
    await product.say(json.dumps([f"n{n}" for n in range(limits.TRAY_SHOWN + 1)]), form="import")
    async with connected(product) as assistant:
        first = await call(assistant, "list_held")
        rest = await call(assistant, "list_held", after=first["next_after"])
    assert (len(first["held"]), len(rest["held"]), rest["next_after"]) == (100, 1, None)
    await product.say(json.dumps([f"{n} " + "long " * 2000 for n in range(9)]), form="import")
    async with connected(product) as assistant:
        page = await call(assistant, "list_held", after=101)
    assert len(json.dumps(page)) < 30_000 and page["next_after"] == page["held"][-1]["number"]


async def test_bad_arguments_get_their_cause(product):
    await product.say("Fenwick watered June 28")
    async with connected(product) as assistant:
        missing = await assistant.call_tool("history", {"number": 9})
        blank = await assistant.call_tool("recall", {"query": " "})
    assert missing.is_error and "9" in missing.content[0].text
    assert blank.is_error and "empty" in blank.content[0].text


@pytest.mark.parametrize(("who", "status"), [("nobody", 401), ("stranger", 401), ("person", 403)])
async def test_only_an_agents_token_is_let_in(product, who, status):
    token = {"nobody": None, "stranger": "not-a-token", "person": product.token}[who]
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx2.AsyncClient(trust_env=False) as http:
        response = await http.post(f"{product.url}/mcp", json={}, headers=headers)
    assert response.status_code == status
    assert "sayso token create" in response.json()["message"]
