"""The main flow in the system's Firefox, over WebDriver BiDi: Playwright needs its own build."""

import asyncio
import json
import os
import shutil
from asyncio.subprocess import DEVNULL, PIPE

import pytest
from websockets.asyncio.client import connect

from tests.page.stock import link_for, states
from tests.support.product import eventually

ENTER = "\ue007"


class Firefox:
    def __init__(self, socket):
        self.socket, self.tab = socket, None

    async def send(self, method, **params):
        await self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(await self.socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    async def find(self, selector):
        async def found():
            locator = {"type": "css", "value": selector}
            answer = await self.send(
                "browsingContext.locateNodes", context=self.tab, locator=locator
            )
            return answer["nodes"]

        return (await eventually(found))[-1]

    async def perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        await self.send("input.performActions", context=self.tab, actions=[source])

    async def click(self, selector):
        origin = {
            "type": "element",
            "element": {"sharedId": (await self.find(selector))["sharedId"]},
        }
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        await self.perform(
            "pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *press]
        )

    async def type(self, text):
        await self.perform(
            "key", [{"type": t, "value": key} for key in text for t in ("keyDown", "keyUp")]
        )


@pytest.fixture
async def firefox(tmp_path):
    path = shutil.which("firefox") or shutil.which("firefox-esr") or pytest.skip("no Firefox")
    process = await asyncio.create_subprocess_exec(
        *(path, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"),
        env=os.environ | {"HOME": str(tmp_path)},
        stdout=DEVNULL,
        stderr=PIPE,
    )
    try:
        await process.stderr.readuntil(b"BiDi listening on ")
        url = (await process.stderr.readline()).decode().strip()
        async with connect(f"{url}/session", proxy=None) as socket:
            browser = Firefox(socket)
            await browser.send("session.new", capabilities={})
            browser.tab = (await browser.send("browsingContext.create", type="tab"))["context"]
            yield browser
    finally:
        process.terminate()
        await process.wait()


async def test_notes_are_held_changed_decided_and_found(firefox, product):
    await firefox.send("browsingContext.navigate", context=firefox.tab, url=await link_for(product))
    await firefox.click("[aria-label=Message]")
    await firefox.type(f"Fenwick watered June 28{ENTER}Buy twine{ENTER}")
    await firefox.find("[aria-label='Held 2']")
    await firefox.click("[aria-label='Change 2']")
    await firefox.type(" and nails")
    await firefox.click(".editor .primary")
    await firefox.find(".reply[data-outcome=revised]")

    await firefox.click("#to-review")
    await firefox.find("[aria-current] > [aria-label='Held 1 in main']")
    await firefox.type("ds")
    await firefox.find("[aria-label='Saved 2 in main']")
    await firefox.click("#engagements a")
    await firefox.click("#views:not([hidden]) a[href*=memory]")
    await firefox.click("[type=search]")
    await firefox.type("nails")
    await firefox.find(".cards > [aria-label='Saved 2']:only-child")
    assert await states(product) == ["discarded", "committed"]
    assert (await product.memory())[2]["content"] == "Buy twine and nails"
