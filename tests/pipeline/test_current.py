"""Topics, last days, reasons and changes in the real record: stored, audited and erased."""

import json

import pytest

from tests.erasing.traces import audited, erase, order, places


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"local_model": False})


async def act(product, verb, *numbers, **fields):
    memory = await product.memory()
    items = [{"number": n, "version": memory[n]["version"]} for n in numbers]
    return await order(product, verb=verb, items=items, **fields)


async def test_changes_come_from_the_record_and_erasing_takes_every_trace(product):
    notes = ["Warfarin 3 mg at 6pm", "The spare key is with Pat", "The lift is out"]
    await product.say(json.dumps(notes), form="import")
    for text in ("commit all", "change 1 to 4 mg", "yes"):
        await product.say(text)
    await act(product, "file_assertion", 2, topic="Wexcombe")
    dated = await act(product, "expire_assertion", 2, until="2041-03-03")
    assert "until 3 March 2041" in dated["companion_message"]
    await act(product, "retract_assertion", 2, reason="Moved to Ashendene")
    await product.say("yes")

    reply = await order(product, verb="show_changes", text="today")
    route = "/v1/engagements/main/changes?since=2020-01-01T00:00:00Z"
    assert reply["changes"] == (await product.http.get(route)).json()["changes"]
    changes = [(c["kind"], c["note"]["display_number"], c["before"]) for c in reply["changes"]]
    assert changes[:2] == [("ended", 2, None), ("changed", 1, notes[0])]
    assert [kind for kind, *_ in changes[2:]] == ["added"] * 3
    assert "Ashendene" in (await product.say("history of 2"))["companion_message"]
    await audited(product)

    await erase(product, 2)
    for word in ("spare key", "Ashendene", "2041-03-03"):
        assert await places(product, word) == [], word
    assert "Wexcombe" not in json.dumps(await product.memory())
    await audited(product)
    (await product.http.delete("/v1/engagements/main")).raise_for_status()
    assert await places(product, "Wexcombe") == []


async def test_a_long_topic_is_filed_and_renamed_whole(product):
    for start in (0, 400):
        notes = [{"text": f"Crate {start + n} is dry", "topic": "Yard"} for n in range(400)]
        await product.say(json.dumps(notes), form="import")
    await product.say("commit all")
    await order(product, verb="rename_topic", topic="yard", text="Shed")
    topics = (await product.http.get("/v1/engagements/main/topics")).json()["topics"]
    assert topics == [{"name": "Shed", "notes": 800}]
    await product.say("undo")
    assert {item["topic"] for item in (await product.memory()).values()} == {"Yard"}
