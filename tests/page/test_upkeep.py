"""Undo, restore, pins, lists, recall and erasing, from the page."""

import pytest
from playwright.async_api import expect

from tests.page.chat import both_sizes
from tests.page.stock import crates, save


async def test_undo_is_offered_on_the_turn_that_it_would_reverse(chat):
    await chat.say("Oil the gate")
    await chat.button("Save 1").click()
    exchanges = chat.page.locator(".exchange")
    await expect(exchanges.get_by_role("button", name="Undo")).to_have_count(1)
    await exchanges.nth(1).get_by_role("button", name="Undo").click()
    await expect(chat.replies.last).to_contain_text("Restored 1")

    await chat.reload()
    await exchanges.first.get_by_role("button", name="Undo").click()
    await expect(chat.cards("Discarded 1").first).to_be_visible()
    assert await chat.page.evaluate("document.activeElement.closest('.exchange') !== null")
    await expect(chat.button("Undo")).to_have_count(0)
    await chat.button("Restore 1").first.click()
    await expect(chat.cards("Held 1").first).to_be_visible()


async def test_pin_and_everywhere_are_set_and_taken_back(chat, product):
    await save(product, "Oil the gate")
    await chat.view("Memory")
    badges = chat.cards("Saved 1").locator(".badge")
    await chat.further("Pin", 1)
    await chat.further("Everywhere", 1)
    await expect(badges).to_have_text(["Pinned", "Everywhere"])
    await chat.further("Unpin", 1)
    await expect(badges).to_have_text(["Everywhere"])
    await chat.notice.get_by_role("button", name="Undo").click()
    await expect(badges).to_have_text(["Pinned", "Everywhere"])
    await chat.further("Only here", 1)
    await expect(badges).to_have_text(["Pinned"])
    note = (await product.memory())[1]
    assert (note["pinned"], note["everywhere"]) == (True, False)


async def test_a_list_goes_on_with_more(chat, product):
    await save(product, *crates(25))
    await expect(chat.replies).to_have_count(2)
    await chat.say("show all saved notes")
    await chat.button("More").click()
    await expect(chat.cards("List").locator(".card")).to_have_count(25)
    await expect(chat.button("More")).to_have_count(0)


async def test_a_note_of_several_lines_is_printed_once(chat):
    await chat.say("note: Pack for the trip\n\n  the map\nthe stove")
    await chat.say("commit 1")
    await chat.say('change 1 to "Pack for the trip\nthe atlas"')
    await expect(chat.question).to_contain_text("atlas")
    for words in ("stove", "atlas"):
        await expect(chat.replies.last.get_by_text(words)).to_have_count(1)


@pytest.mark.parametrize("device", [{"timezone_id": "Pacific/Auckland"}])
async def test_turns_carry_the_browsers_time_zone(chat, product):
    await chat.say("The plumber comes tomorrow")
    zones = await product.pool.fetch("SELECT time_zone FROM operators")
    assert "Pacific/Auckland" in [row["time_zone"] for row in zones]


async def test_erased_words_leave_every_open_page_and_its_storage(chat, new_tab, product):
    secret = "The safe code is 4471"
    await chat.say(secret)
    await chat.say("Buy twine")
    await chat.button("Change 1").click()
    await chat.page.get_by_role("textbox", name="New text for 1").fill("The safe code is 4471#")
    await chat.box.fill(f"{secret}, I think")
    review = await new_tab(at="view=review")
    await expect(review.drafts.first).to_contain_text("4471")
    eraser = await new_tab(at="engagement=main&view=memory")
    await eraser.further("Erase", 1)
    await expect(eraser.question).to_contain_text("cannot be undone")
    await eraser.question.get_by_role("button", name="Erase").click()

    await expect(chat.box).to_have_value("[erased], I think")
    for tab in (chat, review, eraser):
        await expect(tab.page.locator("[data-state=erased]").first).to_be_visible()
        await expect(tab.page.locator("body")).not_to_contain_text("4471")
        await expect(tab.page.locator("body")).to_contain_text("Buy twine")
        assert "4471" not in await tab.storage()
    await expect(chat.page.locator(".editor")).to_have_count(0)


@both_sizes
async def test_an_erased_key_leaves_the_boxes_of_tabs_that_never_showed_it(new_tab, product):
    await save(product, "The wifi password is zqromeo77", engagement="home")
    chat, memory = (
        await new_tab(at="engagement=work"),
        await new_tab(at="engagement=work&view=memory"),
    )
    await chat.box.fill("is zqromeo77 still right?")
    await memory.page.get_by_role("searchbox").fill("zqromeo")
    await product.http.delete("/v1/engagements/home/assertions/1")

    await expect(chat.box).to_have_value("is [erased] still right?")
    await expect(memory.page.get_by_role("searchbox")).to_have_value("")
    assert "zqromeo" not in await chat.storage() + await memory.storage()


async def test_an_exchange_is_erased(chat):
    await chat.say("is my password hunter2?")
    await chat.button("Erase exchange 1").click()
    await chat.question.get_by_role("button", name="Erase").click()
    await expect(chat.said.first).to_have_text("Erased for good")
    await expect(chat.page.locator("body")).not_to_contain_text("hunter2")


async def test_a_question_of_an_unknown_kind_is_answered_yes_or_no(new_tab, product):
    async def as_a_later_server(page):
        def connect(socket):
            server = socket.connect_to_server()
            server.on_message(lambda frame: socket.send(frame.replace('"retract"', '"novel"')))

        await page.route_web_socket("**/engagements/*/ws?*", connect)

    await save(product, "Oil the gate")
    chat = await new_tab(as_a_later_server, at="engagement=main&view=memory")
    await chat.button("Retract 1").click()
    await expect(chat.question).to_contain_text("Retract it?")
    await chat.button("Yes").click()
    await expect(chat.cards("Retracted 1")).to_be_visible()
