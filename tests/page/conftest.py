"""A real Chromium, and tabs in it that are signed in."""

import dataclasses
import os
import shutil
import uuid

import pytest
from playwright.async_api import async_playwright, expect

from sayso.store import tokens
from tests.page.chat import Chat
from tests.page.stock import link_for
from tests.support.product import bearer, run_product

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
async def playwright():
    async with async_playwright() as started:
        yield started


@pytest.fixture(scope="session")
async def browser(playwright):
    path = shutil.which(os.environ.get("SAYSO_CHROMIUM") or "chromium")
    if not os.environ.get("SAYSO_CHROMIUM"):
        path = path or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        give_up = pytest.fail if os.environ.get("SAYSO_REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("the chat page's tests need Chromium: put it on PATH or name it in SAYSO_CHROMIUM")
    return await playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
async def served(fresh_settings):
    async with fresh_settings() as settings, run_product(settings) as running:
        yield running


@pytest.fixture
async def product(served):
    """The module's server, with operators of this test's own."""
    ann, bob = (f"{name}-{uuid.uuid4().hex[:6]}" for name in ("ann", "bob"))
    token = await tokens.create(served.pool, ann)
    served.http.headers.update(bearer(token))
    served.http.cookies.clear()
    return dataclasses.replace(
        served,
        token=token,
        agent_token=await tokens.create(served.pool, ann, "scribe"),
        other_token=await tokens.create(served.pool, bob),
    )


@pytest.fixture
def device():
    return {}


@pytest.fixture
async def context(browser, device):
    """One browser profile. An uncaught exception or a breach of policy fails the test."""
    faults = []
    context = await browser.new_context(locale="en-GB", reduced_motion="reduce", **device)
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield context
    await context.close()
    assert faults == []


@pytest.fixture
def new_tab(product, context):
    async def open_tab(prepare=None, at=""):
        page = await context.new_page()
        if prepare:
            await prepare(page)
        signed_in = await context.cookies()
        await page.goto(f"{product.url}/#{at}" if signed_in else f"{await link_for(product)}&{at}")
        return await Chat(page).ready()

    return open_tab


@pytest.fixture
async def chat(new_tab):
    return await new_tab()
