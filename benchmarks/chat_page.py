"""Times the chat page in Chromium over 10,000 notes: `python -m benchmarks.chat_page`."""

import asyncio
import json
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable
from pathlib import Path

from playwright.async_api import Page, async_playwright

from sayso.client import Client
from sayso.schemas.limits import IMPORT_NOTES
from tests.support.process import Serve

NOTES = 10_000
RUNS = 10


async def fill(server: Serve) -> None:
    async with Client(server.url, server.token) as client:
        for first in range(1, NOTES, IMPORT_NOTES):
            notes = [f"Crate {n} is in the shed" for n in range(first, first + IMPORT_NOTES)]
            await client.say(json.dumps(notes), form="import")
        await client.say("commit all")


async def browse(page: Page, url: str, number: int, timings: dict[str, list[float]]) -> None:
    async def step(name: str, act: Awaitable[object], selector: str) -> None:
        began = time.perf_counter()
        await act
        await page.wait_for_function("found => document.querySelector(found)", arg=selector)
        timings[name].append(time.perf_counter() - began)

    await page.goto("about:blank")
    await step("load the conversation", page.goto(url), ".exchange")
    await step("open Memory", page.click("#views a:nth-child(2)"), ".cards .card")
    search = page.fill("[type=search]", f"crate {number} is")
    await step("search", search, f".card[aria-label='Saved {number}']")
    await step("open a trajectory", page.click(".history"), ".trajectory q")


async def main(scratch: Path) -> None:
    timings: dict[str, list[float]] = defaultdict(list)
    async with Serve(scratch / "data") as server, async_playwright() as playwright:
        await fill(server)
        chromium = shutil.which(os.environ.get("SAYSO_CHROMIUM") or "chromium")
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page()
        await page.goto(server.link)
        await page.wait_for_selector(".exchange")
        for run in range(RUNS):
            await browse(page, server.url, 1 + run * NOTES // RUNS, timings)
    for name, seconds in timings.items():
        print(f"{name:<22} median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # under root, PostgreSQL runs as another user
        asyncio.run(main(Path(folder)))
