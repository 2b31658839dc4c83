"""Grants, memory and briefs, as the page shows them."""

import json

from playwright.async_api import expect

MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b> [link](/x) **stars** &amp;'


async def test_an_agents_request_is_a_grant_card_until_revoked(chat, product):
    await product.say("you can take notes without asking", token=product.agent_token)
    agent = (await product.memory())[1]["proposed_by"]
    card = chat.cards("Held 1")
    await expect(card.get_by_role("definition")).to_have_text(
        ["Take notes", "This engagement", "Without asking", agent]
    )
    await expect(chat.page.locator(".byline")).to_contain_text(f"{agent} (agent)")
    await chat.button("Grant 1").click()
    await expect(chat.cards("Granted 1").first).to_be_visible()

    await chat.view("Grants")
    await chat.button("Revoke 1").click()
    await expect(chat.page.get_by_text("No grant stands")).to_be_visible()
    assert (await product.memory())[1]["state"] == "retracted"


async def test_a_grant_from_elsewhere_is_revoked_in_its_own_engagement(chat, product):
    await product.say("you can take notes everywhere", engagement="garden")
    await product.say("commit 1", engagement="garden")
    await chat.say("you can render reports")
    await chat.say("commit 1")

    await chat.view("Grants")
    await chat.button("Revoke 1 in garden").click()
    await expect(chat.cards("Granted 1 in garden")).to_have_count(0)
    assert (await product.memory("garden"))[1]["state"] == "retracted"
    assert (await product.memory())[1]["state"] == "committed"


async def test_memory_is_filtered_searched_and_paged(chat, product):
    await product.say(
        json.dumps([f"Crate {n} is in the shed" for n in range(1, 61)]), form="import"
    )
    for turn in ("commit 1 and 2", "discard 3", "retract 2", "yes"):
        await product.say(turn)
    await chat.view("Memory")
    labels = chat.page.locator(".card .state")
    await expect(labels).to_have_count(50)
    await chat.button("Show more").click()
    await expect(labels).to_have_count(60)
    await expect(chat.button("Show more")).to_be_hidden()

    for state, number in (("Saved", 1), ("Retracted", 2), ("Discarded", 3)):
        await chat.page.get_by_role("radio", name=state).check()
        await expect(labels).to_have_text([f"{state} {number}"])
    await chat.page.get_by_role("radio", name="Held").check()
    await chat.page.get_by_role("searchbox").fill("crate 17")
    await expect(labels).to_have_text(["Held 17"])
    await product.say("note: crate 170 is new")
    await chat.button("Save 17").click()
    await expect(labels).to_have_text(["Held 61", "Saved 17"])
    await chat.page.get_by_role("searchbox").fill("piano")
    await expect(chat.page.get_by_text("Nothing matches.")).to_be_visible()


async def test_a_question_raised_in_memory_is_shown_in_the_conversation(chat):
    await chat.say("Oil the gate")
    await chat.say("commit 1")
    await chat.view("Memory")
    await chat.button("Retract 1").click()
    await chat.question.get_by_role("button", name="Retract").click()
    await expect(chat.cards("Retracted 1")).to_be_visible()


async def test_markup_stays_text_from_note_to_downloaded_brief(chat, product):
    async def shows_as_text(locator):
        await expect(locator).to_contain_text(MARKUP)
        await expect(locator.locator("*")).to_have_count(0)

    await chat.say(f"note: {MARKUP}")
    await shows_as_text(chat.said)
    await shows_as_text(chat.cards("Held 1").locator(".words"))
    await shows_as_text(await chat.say("commit 1"))
    await chat.view("Memory")
    await chat.button("History of 1").click()
    await shows_as_text(chat.page.get_by_role("dialog").locator("q").first)
    await chat.page.keyboard.press("Escape")

    await chat.view("Briefs")
    await chat.button("Make a brief").click()
    await shows_as_text(chat.page.get_by_role("article").get_by_role("listitem"))
    async with chat.page.expect_download() as downloading:
        await chat.page.get_by_role("link", name="Download").click()
    download = await downloading.value
    brief = (await product.http.get("/v1/engagements/main/briefs/1")).json()
    assert download.suggested_filename == "brief-1.md"
    assert (await download.path()).read_text() == brief["content"]
