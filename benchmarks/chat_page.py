"""Times the page in Chromium over 10,000 drafts, then notes: `python -m benchmarks.chat_page`."""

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
DECISIONS = 100
PATIENCE_MS = 300_000

Timings = dict[str, list[float]]


async def hold(server: Serve) -> None:
    async with Client(server.url, server.token) as client:
        for first in range(1, NOTES, IMPORT_NOTES):
            notes = [f"Crate {n} is in the shed" for n in range(first, first + IMPORT_NOTES)]
            await client.say(json.dumps(notes), form="import")


async def timed(page: Page, act: Awaitable[object], selector: str, seconds: list[float]) -> None:
    began = time.perf_counter()
    await act
    await page.wait_for_function("found => document.querySelector(found)", arg=selector)
    seconds.append(time.perf_counter() - began)


async def review(page: Page, url: str, timings: Timings) -> None:
    cursor = ".draft[aria-current] > .card"
    for _ in range(RUNS):
        await page.goto("about:blank")
        await timed(page, page.goto(f"{url}/#view=review"), cursor, timings["open Review"])
    for _ in range(DECISIONS):
        label = str(await page.get_attribute(cursor, "aria-label")).replace("Held", "Saved")
        saved = f".card[aria-label='{label}']"
        await timed(page, page.keyboard.press("s"), saved, timings["s, until Saved shows"])
    await timed(page, page.keyboard.press("a"), ".selection", timings["select all the rest"])
    await page.keyboard.press("s")
    await timed(page, page.keyboard.press("y"), ".all-clear", timings["save all the rest"])


async def browse(page: Page, url: str, number: int, timings: Timings) -> None:
    await page.goto("about:blank")
    await timed(page, page.goto(url), ".exchange", timings["load the conversation"])
    await timed(page, page.click("#views a:nth-child(2)"), ".cards .card", timings["open Memory"])
    search = page.fill("[type=search]", f"crate {number} shed")
    await timed(page, search, f".card[aria-label='Saved {number}']", timings["search"])
    await timed(page, page.click(".history"), ".trajectory q", timings["open a history"])


async def main(scratch: Path) -> None:
    timings: Timings = defaultdict(list)
    async with Serve(scratch / "data") as server, async_playwright() as playwright:
        await hold(server)
        chromium = shutil.which(os.environ.get("SAYSO_CHROMIUM") or "chromium")
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        await page.goto(server.link)
        await page.wait_for_selector(".exchange")
        await review(page, server.url, timings)
        for run in range(RUNS):
            await browse(page, server.url, 101 + run * NOTES // RUNS, timings)
    for name, seconds in timings.items():
        print(f"{name:<22} median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # under root, PostgreSQL runs as another user
        asyncio.run(main(Path(folder)))
