"""Sayso in the test's own process, talked to over loopback as any client would."""

import asyncio
import json
import uuid
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx
from websockets.asyncio.client import connect

from sayso.bridge.server import listen, own_url
from sayso.runtime import running
from sayso.servers.servers import ServerUrls
from sayso.settings import Settings
from sayso.store import tokens


def with_database(url, name):
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}"


def urls_of(settings):
    return ServerUrls(settings.database_url, settings.redis_url)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


async def eventually(check):
    """Polls for a condition that has no signal of its own. The test's timeout bounds it."""
    while not (found := await check()):  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    return found


@dataclass
class Product:
    url: str
    token: str
    agent_token: str
    other_token: str
    settings: Settings
    pool: object
    streams: object
    http: httpx.AsyncClient

    async def post(self, turn, engagement="main", token=None):
        path = f"/v1/engagements/{engagement}/turns"
        return await self.http.post(path, json=turn, headers=bearer(token or self.token))

    async def say(self, text, engagement="main", token=None, **fields):
        turn = {"turn_id": uuid.uuid4().hex, "text": text, **fields}
        while (response := await self.post(turn, engagement, token)).status_code in (202, 503):
            pass
        assert response.status_code == 200, response.text
        return response.json()

    async def memory(self, engagement="main", token=None):
        found, after = {}, 0
        while after is not None:
            response = await self.http.get(
                f"/v1/engagements/{engagement}/assertions",
                params={"after": after, "limit": 500},
                headers=bearer(token or self.token),
            )
            if response.status_code == 404:
                break
            page = response.raise_for_status().json()
            found |= {item["display_number"]: item for item in page["assertions"]}
            after = page["next"]
        return found

    def socket(self, engagement="main", token=None, query="", **options):
        url = f"ws{self.url.removeprefix('http')}/v1/engagements/{engagement}/ws{query}"
        return connect(url, additional_headers=bearer(token or self.token), proxy=None, **options)


async def frames(socket, kind, count=1):
    """The next frames of one type, passing over the others."""
    found = []
    while len(found) < count:
        frame = json.loads(await socket.recv())
        if frame["type"] == kind:
            found.append(frame)
    return found


@asynccontextmanager
async def run_product(settings, port=0, **which):
    """`which` narrows the roles and verbs, as `runtime.running` takes them."""
    with listen("127.0.0.1", port) as listener:
        url = own_url(listener)
        async with (
            running(settings, urls_of(settings), **which) as process,
            process.serve(listener, bridge=True),
        ):
            pool = process.pool
            token = await tokens.create(pool, "ann")
            others = await tokens.create(pool, "ann", "scribe"), await tokens.create(pool, "bob")
            async with httpx.AsyncClient(
                base_url=url, headers=bearer(token), timeout=60, trust_env=False, verify=False
            ) as http:
                yield Product(url, token, *others, settings, pool, process.streams, http)
