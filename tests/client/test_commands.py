import asyncio
import json
from datetime import date

import pytest

from sayso import Client, OtherRecord, Rejected, SaysoError

ANOTHER_RECORDS_MARK = "1-0123456789abcdef"


@pytest.fixture
async def client(product):
    async with Client(product.url, product.token, time_zone="Asia/Tokyo") as client:
        yield client


async def test_a_notes_life_without_wording(client):
    async def note(number):
        return await client.assertion(number)

    drafts = (await client.say(json.dumps(["Tea", "Milk", "Jam. Eggs."]), form="import")).held
    assert (await client.commit(drafts[0])).outcome == "committed"
    assert (await client.pin(drafts[0])).outcome == "refused", "that version is stale"
    await client.pin(await note(1))
    await client.apply_everywhere(await note(1))
    assert ((await note(1)).pinned, (await note(1)).everywhere) == (True, True)

    assert (await client.change(await note(1), "Coffee")).question.after == "Coffee"
    await client.decline()
    await client.replace(await note(1), drafts[1])
    await client.affirm()
    assert (await note(1)).content == "Milk"
    await client.undo()
    assert (await note(1)).content == "Tea"

    await client.discard(await note(2))
    await client.split(drafts[2])
    await client.commit_all()
    await client.retract(await note(4))
    await client.affirm()
    await client.restore(await note(2))
    assert {entry.content for entry in (await client.list_notes()).listed} == {"Tea", "Eggs."}
    assert (await client.list_notes(states=["held"], about="milk")).listed_total == 1
    with pytest.raises(Rejected, match="needs items"):
        await client.commit()


async def test_topics_ends_and_changes_without_wording(client):
    await client.hold("The gate is shut", topic="Garden")
    await client.hold("Bins go out early")
    await client.commit_all()
    await client.file(await client.assertion(2), topic="Garden")
    await client.rename_topic("Garden", "Outside")
    assert [(it.name, it.notes) for it in (await client.topics()).topics] == [("Outside", 2)]
    await client.expire(await client.assertion(1), until=date(2020, 3, 3))
    gate = await client.assertion(1)
    assert (gate.until, gate.lapsed) == (date(2020, 3, 3), True)
    assert {it.note.display_number for it in (await client.changes("today")).changes} == {1, 2}
    await client.retract(await client.assertion(2), reason="We moved")
    await client.affirm()
    assert (await client.assertion(2)).versions[-1].reason == "We moved"
    assert (await client.handover()).brief == 1


async def test_erasing_reaches_a_feed_of_another_engagement(product, client):
    erased = asyncio.Event()
    [draft] = (await client.say("Tea", form="note")).written
    async with (
        Client(product.url, product.token, engagement="other") as other,
        other.follow(on_erased=erased.set) as feed,
    ):
        reading = asyncio.create_task(anext(feed))
        await client.erase(draft)
        assert (await client.affirm()).erased.numbers == (1,)
        await erased.wait()
        reading.cancel()


async def test_reading_takes_no_turn(client):
    await client.say("The boiler service is on 3 May", form="note", source="letter")
    await client.commit_all()
    last = await client.say("The boiler service is now on 9 May", form="note")
    [answer] = (await client.search("when is the boiler service?")).recalled
    assert (answer.source, answer.dates[0].date.day) == ("letter", 3)
    assert [(note.display_number, note.may_be_outdated) for note in await client.related(2)] == [
        (1, True)
    ]
    assert "3 May" in (await client.context(1000)).text
    assert (await client.more()).seq == last.seq + 1


async def test_another_engagements_number_is_never_taken_for_this_ones(product, client):
    await client.say("I am allergic to peanuts")
    await client.commit_all()
    async with Client(product.url, product.token, engagement="work") as work:
        [recalled] = (await work.search("what am I allergic to?")).recalled
        with pytest.raises(SaysoError, match="1 is in 'main'"):
            await work.retract(recalled)


async def test_a_record_that_lacks_what_was_seen_is_told_apart(product, client):
    first = await client.say("Tea", form="note")
    async with client.follow(first.seq, mark=first.mark) as feed:
        second = await client.say("Milk", form="note", mark=first.mark)
        assert (await anext(feed)).mark == feed.mark == second.mark
    with pytest.raises(OtherRecord):
        await client.say("commit all", mark=ANOTHER_RECORDS_MARK)
    with pytest.raises(OtherRecord):
        await client.follow(1, mark=ANOTHER_RECORDS_MARK).__aenter__()
    assert {note["state"] for note in (await product.memory()).values()} == {"held"}
