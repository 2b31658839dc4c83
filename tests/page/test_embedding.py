"""The example host page, on an origin of its own."""

from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import pytest
from playwright.async_api import expect

from tests.client.claude_replies import uses
from tests.page.chat import Chat
from tests.page.stock import states
from tests.support.fake_anthropic import FakeAnthropic, Response
from tests.support.process import free_port
from tests.support.product import eventually, run_product
from tests.support.terminal import Terminal

EXAMPLE = Path(__file__).parents[2] / "examples" / "host_page" / "server.py"
PORT = free_port()


@pytest.fixture(scope="module")
async def served(fresh_settings):
    listed = fresh_settings(embed_origins=(f"http://127.0.0.1:{PORT}",))
    async with listed as settings, run_product(settings) as running:
        yield running


@asynccontextmanager
async def hosting(product, home, *flags, **environment):
    """Gives the link that the example prints."""
    server = await Terminal(home).start(
        program=(EXAMPLE, "--port", str(PORT), *flags),
        SAYSO_URL=product.url,
        SAYSO_TOKEN=product.token,
        **environment,
    )
    try:
        link = (await server.stdout.readline()).decode().strip()
        async with httpx.AsyncClient(trust_env=False, verify=False) as http:

            async def is_up():
                try:
                    return await http.post(f"http://127.0.0.1:{PORT}/token")
                except httpx.ConnectError:
                    return None

            assert (await eventually(is_up)).status_code == 401
        yield link
    finally:
        server.terminate()
        await server.wait()


async def test_an_agent_proposes_and_the_person_decides_in_the_tray(context, product, tmp_path):
    async with hosting(product, tmp_path) as link:
        chat = Chat(await context.new_page())
        log = chat.page.get_by_role("log")
        await chat.page.goto(link)
        await expect(chat.cards("Tray")).to_contain_text("Nothing is waiting")
        await chat.type("The shed code is 4417")
        await chat.button("Grant 1").click()
        await expect(chat.cards("Granted 1")).to_be_visible()

        await chat.type("The shed key is under the red pot")
        await chat.button("Change 2").click()
        await chat.page.get_by_role("textbox", name="New text").fill("The shed key is on the hook")
        await chat.button("Update").click()
        await chat.button("Save 2").click()
        await expect(log).to_contain_text("Sayso: Saved 2: The shed key is on the hook")
        await chat.type("Where is the shed key?")
        await expect(log).to_contain_text("Agent: The shed key is on the hook")

        # The tray asks its host for another token when one ends.
        listed = (await product.http.get("/v1/tokens")).json()["tokens"]
        [short_lived] = [token for token in listed if token["expires_at"]]
        await product.http.delete(f"/v1/tokens/{short_lived['id']}")
        await chat.button("Retract 2").click()
        await chat.question.get_by_role("button", name="Retract").click()
        await expect(chat.cards("Retracted 2")).to_be_visible()
        assert await states(product, "example") == ["committed", "retracted"]
        assert await chat.storage() == "[{},{}]"

        reply = await chat.page.locator("sayso-tray").evaluate(
            "tray => tray.client.command('example', { verb: 'show_held' })"
        )
        assert reply["outcome"] == "listed"

        unlisted = await context.new_page()
        await unlisted.goto(link.replace("127.0.0.1", "localhost"))
        loaded = "url => import(url).then(() => true, () => false)"
        assert not await unlisted.evaluate(loaded, f"{product.url}/page/embed.js")


class Proposer(FakeAnthropic):
    def _response_to(self, call):
        last = call.body["messages"][-1]["content"]
        return uses("propose", text=last) if isinstance(last, str) else Response("Proposed.")


async def test_claude_can_be_the_examples_agent(context, product, tmp_path):
    for turn in ("you can take notes", "commit 1"):
        await product.say(turn, engagement="example")
    async with (
        Proposer() as claude,
        hosting(product, tmp_path, "--claude", **claude.environment) as link,
    ):
        chat = Chat(await context.new_page())
        await chat.page.goto(link)
        await chat.type("Bins go out on Monday")
        await expect(chat.page.get_by_role("log")).to_contain_text("Agent: Proposed.")
        await expect(chat.cards("Held 2")).to_contain_text("from example-agent")
