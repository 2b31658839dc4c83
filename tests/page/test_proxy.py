"""The page behind a proxy that ends TLS."""

import asyncio
import ssl
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
import trustme
from playwright.async_api import expect

from tests.page.chat import Chat
from tests.page.stock import link_for
from tests.support.process import free_port
from tests.support.product import run_product


async def pump(reader, writer):
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
    writer.transport.abort()


@pytest.mark.parametrize("device", [{"ignore_https_errors": True}])
async def test_sign_in_and_sockets_work_under_https(context, fresh_settings):
    port, tls = free_port(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("localhost").configure_cert(tls)

    async def forward(reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", urlsplit(product.url).port)
        await asyncio.gather(pump(reader, requests), pump(answers, writer))

    async with (
        fresh_settings(public_url=f"https://localhost:{port}") as settings,
        run_product(settings) as product,
        await asyncio.start_server(forward, "127.0.0.1", port, ssl=tls),
    ):
        page = await context.new_page()
        await page.goto(await link_for(product))
        chat = await Chat(page).ready()
        assert page.url.startswith(f"https://localhost:{port}/")
        assert [cookie["secure"] for cookie in await context.cookies()] == [True]
        await chat.say("Oil the gate")
        await chat.button("Save 1").click()
        await expect(chat.cards("Saved 1")).to_be_visible()
        await chat.button("Sign out").click()
        await expect(chat.gate).to_be_visible()
        assert await context.cookies() == []
        await page.close()
