"""No turn is lost or doubled, whatever happens to the connection."""

import asyncio
import json

from playwright.async_api import expect

from tests.page.chat import Chat
from tests.support.process import Serve, environment


async def test_a_restart_mid_conversation_loses_and_doubles_nothing(context, settings, pool):
    async with Serve(settings.data_dir, environment(settings)) as server:
        page = await context.new_page()
        await page.goto(server.link)
        chat = await Chat(page).ready()
        await chat.say("Fenwick watered June 28")

        await server.kill()
        await expect(page.get_by_text("Reconnecting")).to_be_visible()
        await chat.type("change 1 to June 27")
        await chat.button("Save 1").click()
        await expect(chat.pending).to_have_count(2)
        await expect(chat.cards("Held 1")).to_contain_text("Waiting for the reply")
        await expect(page.get_by_text("Saved 1")).to_have_count(0)

        await server.start()
        await expect(chat.replies).to_contain_text(["Held 1", "Updated 1", "Saved 1"])
        await expect(chat.cards("Saved 1").first).to_contain_text("June 27")
        await expect(chat.pending).to_have_count(0)
        await expect(page.get_by_text("Reconnecting")).to_have_count(0)
    assert await pool.fetchval("SELECT count(*) FROM turns") == 3


class Wire:
    """Stands between the page and the real server, and can lose frames in either direction."""

    def __init__(self):
        self.to_server = self.to_page = True
        self.lost_a_reply = asyncio.Event()

    async def attach(self, page):
        await page.route_web_socket("**/ws?*", self._connect)

    def _connect(self, socket):
        self.socket = socket
        server = socket.connect_to_server()
        socket.on_message(lambda frame: self.to_server and server.send(frame))
        server.on_message(self._from_server)

    def _from_server(self, frame):
        if self.to_page:
            self.socket.send(frame)
        elif json.loads(frame)["type"] == "reply":
            self.lost_a_reply.set()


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
    await expect(chat.said).to_have_text(["Oil the gate", "commit 1", "Buy twine"])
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
    await expect(chat.page.get_by_role("status").last).to_contain_text("In main: Saved 2")
    assert await product.pool.fetchval("SELECT count(*) FROM turns") == 3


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
    await expect(chat.replies).to_contain_text(["Held 1", "Held 2", "Saved 2"], timeout=10_000)
