"""No turn is lost, doubled or misapplied, whatever happens to the connection or the record."""

import json

from playwright.async_api import expect

from tests.page.chat import Chat, Wire
from tests.page.stock import history, link_for, states
from tests.support.process import free_port
from tests.support.product import run_product, with_database


def with_backup(settings, name):
    url = with_database(settings.database_url, name)
    return settings.model_copy(update={"database_url": url, "stream_prefix": name})


async def test_a_restart_loses_nothing_and_a_restored_backup_is_not_mistaken_for_it(
    context, settings, admin
):
    port, page = free_port(), await context.new_page()
    async with run_product(settings, port) as product:
        await page.goto(await link_for(product))
        chat = await Chat(page).ready()
        await chat.say("Fenwick watered June 28")
    live, backup = settings.stream_prefix, f"{settings.stream_prefix}_backup"
    await admin.execute(f"CREATE DATABASE {backup} TEMPLATE {live}")

    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    await chat.button("Save 1").click()
    await chat.type("note: Buy twine")
    await expect(chat.pending).to_have_count(2)
    await expect(chat.cards("Held 1")).to_contain_text("Waiting for the reply")
    await expect(page.get_by_text("Saved 1")).to_have_count(0)
    async with run_product(settings, port) as product:
        await expect(chat.replies).to_contain_text(["Held 1", "Saved 1", "Held 2"])
        await expect(chat.pending).to_have_count(0)
        await expect(page.get_by_text("Reconnecting")).to_have_count(0)
        assert len(await history(product)) == 3

    await chat.button("Discard 2").click()
    await chat.type("Sweep the yard")
    restored = with_backup(settings, backup)
    # It grows past the tab's place, and has another note 2, before the tab can reach it.
    async with run_product(restored) as product:
        for note in ("The boiler code is 4471", "Bins go out on Monday", "Oil the gate"):
            await product.say(note, form="note")
    async with run_product(restored, port) as product:
        await expect(chat.notice).to_contain_text("restored")
        await expect(chat.cards("Held 1")).to_be_visible()
        await expect(chat.cards("Held 2")).to_contain_text("4471")
        await expect(chat.pending).to_contain_text(["Sweep the yard"])
        await expect(chat.pending).to_contain_text("Not sent")
        await expect(await chat.say("note: Fix the latch")).to_contain_text("Held 5")
        assert {item["state"] for item in (await product.memory()).values()} == {"held"}
    await admin.execute(f"DROP DATABASE {backup} WITH (FORCE)")


async def test_a_draft_that_a_restore_took_away_is_not_taken_for_its_successor(
    context, settings, admin
):
    port, page = free_port(), await context.new_page()
    async with run_product(settings, port) as product:
        await product.say("Oil the gate", engagement="garden", form="note")
        await page.goto(f"{await link_for(product)}&engagement=garden")
        chat = await Chat(page).ready()
        await chat.say("commit 1")
        await chat.go("engagement=main")
        await chat.reload()
    backup = f"{settings.stream_prefix}_backup"
    await admin.execute(f"CREATE DATABASE {backup} TEMPLATE {settings.stream_prefix}")
    async with run_product(settings, port) as product:
        await product.say("Sow the beans", engagement="garden", form="note")
        await chat.go("view=review")
        await chat.reload()
        await chat.is_on("Held 2 in garden")

    await chat.keys("s")
    restored = with_backup(settings, backup)
    async with run_product(restored) as product:
        await product.say("Fell the pear tree", engagement="garden", form="note")
    async with run_product(restored, port) as product:
        await expect(chat.notice).to_contain_text("restored")
        await expect(chat.cards("Held 2 in garden")).to_contain_text("pear tree")
        assert await states(product, "garden") == ["committed", "held"]
    await admin.execute(f"DROP DATABASE {backup} WITH (FORCE)")


async def test_a_turn_whose_reply_was_lost_applies_once(new_tab, product):
    wire = Wire()
    chat = await new_tab(wire.attach)
    await chat.say("Oil the gate")
    wire.to_page = False
    await chat.button("Save 1").click()
    await wire.lost_a_reply.wait()
    await product.say("Buy twine")
    await expect(chat.cards("Held 1")).to_be_visible()

    wire.to_page = True
    await wire.socket.close()
    await expect(chat.said).to_have_text(["Oil the gate", "Save 1", "Buy twine"])
    await expect(chat.cards("Saved 1")).to_be_visible()
    await expect(chat.pending).to_have_count(0)


async def test_pending_turns_outlast_a_reload_from_another_engagement(new_tab, product):
    wire = Wire()
    chat = await new_tab(wire.attach)
    await chat.say("Oil the gate")
    wire.to_server = False
    await chat.type("Buy twine")
    await chat.type("commit 2")
    await chat.page.goto(f"{product.url}/#engagement=garden")
    await expect(chat.page.get_by_role("heading", name="garden")).to_be_visible()

    wire.to_server = True
    await chat.reload()
    await expect(chat.notice).to_contain_text("In main: Saved 2")
    assert len(await history(product)) == 3


async def test_a_turn_that_is_told_to_wait_is_not_overtaken(new_tab):
    wire = Wire()
    chat = await new_tab(wire.attach)
    await chat.say("Oil the gate")
    wire.to_server = False
    await chat.type("Buy twine")
    await chat.type("commit 2")
    await expect(chat.pending).to_have_count(2)

    wire.to_server = True
    refusal = {"type": "error", "status": 429, "message": "too fast", "retry_after": 0.05}
    wire.socket.send(json.dumps(refusal))
    await expect(chat.replies).to_contain_text(["Held 1", "Held 2", "Saved 2"])
