"""Gets the agent's token that `sayso mcp` works with, so that no tool ever has a person's."""

import asyncio
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from sayso.assistants import PATIENCE
from sayso.client import Client, Rejected, SaysoError
from sayso.client.contact import Locator
from sayso.client.local_server import ensure_running


class AgentClients:
    """Makes a client for each tool call. A narrow token is for this engagement alone.

    With no engagement named it is that of the token, if that is narrow, or else "main".
    """

    def __init__(
        self,
        agent: str,
        engagement: str | None,
        locator: Locator,
        *,
        narrow: bool = False,
        starts_server: bool = False,
    ) -> None:
        self._agent = agent
        self._engagement = engagement
        self._only = {"only": engagement or "main"} if narrow else {}
        self._locator = locator
        self._starts_server = starts_server
        self._starting: asyncio.Task[None] | None = None
        self._token: str | None = None
        self._trading = asyncio.Lock()

    async def __call__(self, _request: object = None) -> Client:
        if starting := self.start_server():
            try:
                await asyncio.wait_for(asyncio.shield(starting), PATIENCE)
            except TimeoutError:
                raise SaysoError("Sayso is still starting: try again in a minute") from None
        async with self._trading:
            self._token = self._token or await self.token()
        return self._client(self._token)

    def start_server(self) -> asyncio.Task[None] | None:
        if self._starts_server and (self._starting is None or self._starting.done()):
            self._starting = asyncio.create_task(ensure_running(self._locator))
            # Nobody may be waiting yet. The next call tries again, and reports what it meets.
            self._starting.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._starting

    async def token(self, *, renew: bool = False) -> str:
        """A revoked token is replaced only on request: otherwise revoking would do nothing."""
        given = self._locator.find().token
        async with self._client(given) as client:
            me = await client.request("GET", "/v1/me")
            if me["agent"] is not None:
                self._engagement = self._engagement or me.get("only")
                return given
            file = self.file_for(me["operator"])
            if (kept := _read(file)) and await self._is_live(kept):
                return kept
            if kept and not renew:
                raise SaysoError(
                    f"the token of agent {self._agent!r} is revoked or unknown: "
                    f"if the user wants it to have a new one, they can delete {file}"
                )
            wanted = {"agent": self._agent, **self._only}
            token: str = (await client.request("POST", "/v1/tokens", json=wanted))["token"]
        # With nowhere to keep it, the token still serves until this process ends.
        with suppress(OSError):
            keep(token, file)
        return token

    def file_for(self, operator: str | None) -> Path:
        # The local server is named by its data folder alone, since its port may change.
        owner = json.dumps([self._locator.url, operator, self._agent, *self._only.values()])
        name = hashlib.sha256(owner.encode()).hexdigest()[:16]
        return self._locator.data_dir / "agent-tokens" / name

    def _client(self, token: str) -> Client:
        return Client(
            token=token,
            engagement=self._engagement or "main",
            data_dir=self._locator.data_dir,
            patience=PATIENCE,
            url=self._locator.url,
        )

    async def _is_live(self, token: str) -> bool:
        async with self._client(token) as client:
            try:
                await client.request("GET", "/v1/me")
            except Rejected as error:
                if error.status != 401:
                    raise
                return False
        return True


def _read(file: Path) -> str:
    try:
        return file.read_text().strip()
    except OSError:
        return ""


def keep(token: str, file: Path) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as kept:
        kept.write(token)
