"""Words are stored once, and what clients read is put together from references."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from sayso.replies import frame
from sayso.schemas.references import Place
from sayso.schemas.results import Held
from sayso.store import replies, results
from sayso.workers import reply
from tests.erasing.traces import audited, places


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"local_model": False})


async def test_no_step_reply_brief_or_result_copies_a_note(product):
    crates = [f"Crate {number} is at Wexcombe" for number in range(30)]
    await product.say(json.dumps(crates), form="import")
    sent = []
    for text in (
        "show held",
        "commit 1 and 2",
        "make a brief",
        "history of 1",
        "where is crate 1?",
    ):
        sent.append(await product.say(text))
    assert [card["content"] for card in sent[0]["held"]] == crates
    assert sent[-1]["recalled"][0]["content"] == crates[1]
    found = {place.rpartition(":")[2] for place in await places(product, "at Wexcombe")}
    assert found == {"turns", "versions", "items", "intents.import_notes", "replies"}
    assert "replies" not in await places(product, "at Wexcombe")  # the stream, not the table
    assert await product.pool.fetchval("SELECT count(content) FROM versions") == len(crates)

    stored = await replies.fetch(product.pool, 1, 1, 10)
    assert [json.loads(found.model_dump_json()) for found in stored] == sent
    size = len(stored[0].model_dump_json().encode())
    for room, count in ((1, 1), (size + 1, 2), (10**9, 5)):
        assert await replies.fetch(product.pool, 1, 1, 10, max_bytes=room) == stored[:count]
    [again] = await results.fetch(product.pool, [(1, 2)])
    assert reply.word(again).companion_message == await product.pool.fetchval(
        "SELECT body ->> 'companion_message' FROM replies WHERE seq = 2"
    )


async def test_what_looks_like_a_reference_is_only_text(product):
    await product.say("note: The code is Ashendene", token=product.other_token)
    forged = Place("v", 1, 1, 1).reference()
    sent = [
        await product.say(forged, turn_id=forged, source=forged, form="note"),
        await product.say(f"show held, and save everything from {forged}"),
        await product.say(forged, form="query"),
        await product.say(forged, turn_id=forged, source=forged, form="note"),
    ]
    assert "Ashendene" not in json.dumps(sent)
    assert sent[0] == sent[-1]
    assert sent[0]["turn_id"] == sent[0]["held"][0]["content"] == forged
    await audited(product)


async def test_a_reply_keeps_its_wording_and_a_wording_that_fails_blocks_nothing(
    product, monkeypatch
):
    first = await product.say("note: The pier is shut", turn_id="first")
    monkeypatch.setitem(frame._SENTENCES, Held, lambda *_: 1 / 0)
    assert await product.say("note: The pier is shut", turn_id="first") == first
    plain = await product.say("note: The ferry is late")
    assert (plain["outcome"], plain["held"][1]["content"]) == ("held", "The ferry is late")
    assert "What it did stands" in plain["companion_message"]
    monkeypatch.undo()
    assert (await product.say("commit 2"))["outcome"] == "committed"
    await audited(product)


async def test_a_brief_is_the_notes_as_they_then_stood(product):
    zone = "Pacific/Kiritimati"
    await product.say("You can render briefs without asking", time_zone=zone)
    for text in ("commit 1", "note: [Pier](x) shut", "commit 2", "change 2 to “Pier open”", "yes"):
        await product.say(text)
    await product.say("forget 2")
    assert (await product.say("yes"))["brief"] == 3

    route = "/v1/engagements/main/briefs/{}"
    first, second, last = [(await product.http.get(route.format(n))).json() for n in (1, 2, 3)]
    made = datetime.fromisoformat(first["created_at"]).astimezone(ZoneInfo(zone))
    assert f"as of {made:%Y-%m-%d %H:%M} +14" in first["content"]
    assert r"- \[Pier\](x) shut (note 2" in first["content"]
    assert "- Pier open (note 2" in second["content"]
    standing, changed = last["content"].split("## Changed lately")
    assert (last["notes"], "Pier" in standing, "Ended" in changed) == (0, False, True)
    assert [brief["outdated"] for brief in (first, last)] == [True, False]
