"""The chat page as a person finds their way around it: by roles and labels."""

import asyncio
import json

import pytest
from playwright.async_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
both_sizes = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


class Chat:
    def __init__(self, page):
        self.page = page
        self.box = page.get_by_role("textbox", name="Message")
        self.replies = page.locator(".reply[data-outcome]")
        self.said = page.locator(".exchange:not(.pending) .bubble")
        self.pending = page.locator(".pending")
        self.notice = page.locator("#notice")
        self.gate = page.get_by_role("heading", name="Sign in to Sayso")
        self.drafts = page.get_by_role("list", name="Drafts").locator(".draft > .card")
        self.cursor = page.locator(".draft[aria-current] > .card")

    async def ready(self):
        await expect(self.page.locator(".welcome, .exchange, .panel").first).to_be_visible()
        return self

    async def type(self, text):
        await self.box.fill(text)
        await self.box.press("Enter")

    async def say(self, text):
        """Sends a turn and gives its reply."""
        count = await self.replies.count()
        await self.type(text)
        await expect(self.replies).to_have_count(count + 1)
        return self.replies.last

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def cards(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    @property
    def question(self):
        return self.page.get_by_role("group", name="Question:").last

    async def view(self, name):
        link = self.page.get_by_role("navigation", name="Views").get_by_role("link", name=name)
        await link.click()
        await expect(link).to_have_attribute("aria-current", "page")

    async def go(self, fragment):
        await self.page.evaluate("fragment => location.hash = fragment", fragment)

    async def further(self, label, number):
        """Presses one of the buttons that a card keeps folded away."""
        fold = self.button(f"More for {number}").last
        if await fold.get_attribute("aria-expanded") == "false":
            await fold.click()
        await self.button(f"{label} {number}").last.click()

    async def keys(self, keys):
        for key in keys:
            await self.page.keyboard.press(key)

    async def is_on(self, name):
        await expect(self.cursor).to_have_attribute("aria-label", name)
        return self

    async def shows(self, *labels):
        await expect(self.drafts.locator("> .heading .state")).to_have_text(list(labels))

    async def read(self):
        """Takes the moment that a person needs, which the page insists on after a surprise."""
        await self.page.wait_for_timeout(800)

    async def storage(self):
        return await self.page.evaluate("JSON.stringify([sessionStorage, localStorage])")

    async def reload(self):
        await self.page.reload()
        await self.ready()


class Wire:
    """Stands between the page and the real server, and can lose frames in either direction."""

    def __init__(self):
        self.to_server = self.to_page = True
        self.lost_a_reply = asyncio.Event()

    async def attach(self, page):
        await page.route_web_socket("**/engagements/*/ws?*", self._connect)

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
