"""Gets the agent's token that `sayso mcp` works with, so that no tool ever has a person's."""

import asyncio
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from sayso.client import Client, Rejected, SaysoError
from sayso.client.contact import Locator
from sayso.mcp import PATIENCE


class AgentClients:
    """Makes a client for each tool call. Nothing is asked of the server before the first one."""

    def __init__(self, agent: str, engagement: str, data_dir: Path | None) -> None:
        self._agent = agent
        self._engagement = engagement
        self._locator = Locator(None, None, data_dir)
        self._token: str | None = None
        self._trading = asyncio.Lock()

    async def __call__(self, _request: object) -> Client:
        async with self._trading:
            self._token = self._token or await self._agent_token()
        return self._client(self._token)

    def _client(self, token: str) -> Client:
        return Client(
            token=token,
            engagement=self._engagement,
            data_dir=self._locator.data_dir,
            patience=PATIENCE,
        )

    async def _agent_token(self) -> str:
        given = self._locator.find().token
        async with self._client(given) as client:
            me = await client.request("GET", "/v1/me")
            if me["agent"] is not None:
                return given
            file = self._file_for(me["operator"])
            if kept := _read(file):
                await self._check(kept, file)
                return kept
            made = await client.request("POST", "/v1/tokens", json={"agent": self._agent})
        token: str = made["token"]
        _keep(token, file)
        return token

    async def _check(self, token: str, file: Path) -> None:
        """A revoked token is not replaced unasked: that would undo the revocation."""
        async with self._client(token) as client:
            try:
                await client.request("GET", "/v1/me")
            except Rejected as error:
                if error.status != 401:
                    raise
                raise SaysoError(
                    f"the token of agent {self._agent!r} is revoked or unknown: "
                    f"if the user wants it to have a new one, they can delete {file}"
                ) from None

    def _file_for(self, operator: str) -> Path:
        # The local server is named by its data folder alone, since its port may change.
        owner = json.dumps([self._locator.url, operator, self._agent])
        name = hashlib.sha256(owner.encode()).hexdigest()[:16]
        return self._locator.data_dir / "agent-tokens" / name


def _read(file: Path) -> str:
    try:
        return file.read_text().strip()
    except OSError:
        return ""


def _keep(token: str, file: Path) -> None:
    # With nowhere to keep it, the token still serves until this process ends.
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as kept:
            kept.write(token)
