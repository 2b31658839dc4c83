"""A real Chromium, and tabs in it that are signed in."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.page.chat import Chat

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
async def browser():
    path = shutil.which(os.environ.get("SAYSO_CHROMIUM") or "chromium")
    if not os.environ.get("SAYSO_CHROMIUM"):
        path = path or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        give_up = pytest.fail if os.environ.get("SAYSO_REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("the chat page's tests need Chromium: put it on PATH or name it in SAYSO_CHROMIUM")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=path)


@pytest.fixture
async def context(browser):
    """One browser profile. An uncaught exception or a breach of policy fails the test."""
    faults = []
    context = await browser.new_context(locale="en-GB", reduced_motion="reduce")
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield context
    await context.close()
    assert faults == []


@pytest.fixture
def new_link(product):
    async def make():
        return (await product.http.post("/v1/sign-in-links")).json()["url"]

    return make


@pytest.fixture
def new_tab(product, context, new_link):
    async def open_tab(prepare=None):
        page = await context.new_page()
        if prepare:
            await prepare(page)
        await page.goto(product.url if await context.cookies() else await new_link())
        return await Chat(page).ready()

    return open_tab


@pytest.fixture
async def chat(new_tab):
    return await new_tab()
