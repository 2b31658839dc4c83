"""Finds the agent's token that `sayso mcp` and the hooks work with. No tool ever has a person's."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

from sayso.assistants import PATIENCE, earlier
from sayso.assistants.project import Connection, Project
from sayso.client import Client, Rejected, SaysoError
from sayso.client.contact import Locator
from sayso.client.local_server import ensure_running
from sayso.client.lock import lock_folder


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

    @classmethod
    def of(cls, connection: Connection, *, starts_server: bool) -> Self:
        """The connection alone names the server: the assistant's environment has no say."""
        os.environ.pop("SAYSO_URL", None)
        locator = Locator(connection.url, connection.token, Path(connection.data_dir))
        return cls(connection.agent, None, locator, starts_server=starts_server)

    async def __call__(self) -> Client:
        if starting := self.start_server():
            try:
                await asyncio.wait_for(asyncio.shield(starting), PATIENCE)
            except TimeoutError:
                raise SaysoError("Sayso is still starting: try again in a minute") from None
        async with self._trading:
            self._token = self._token or await self._find_token()
        return self._client(self._token)

    def start_server(self) -> asyncio.Task[None] | None:
        if self._starts_server and (self._starting is None or self._starting.done()):
            self._starting = asyncio.create_task(ensure_running(self._locator))
            # Nobody may be waiting yet. The next call tries again, and reports what it meets.
            self._starting.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._starting

    async def _find_token(self) -> str:
        """A revoked token is not replaced: otherwise revoking would do nothing."""
        operator = earlier.local_operator()
        given = None if self._locator.needs_passphrase else self._locator.find().token
        if given:
            me = await self._holder(given, "the user can renew it with `sayso connect`")
            if me["agent"] is not None:
                return given
            operator = me["operator"] or operator
        locator, project = self._locator, Project.find()
        file = earlier.token_file(
            locator.data_dir, locator.url, operator, self._agent, *self._only.values()
        )
        # Whoever starts this inside a project gets that project's token, and no other.
        in_project = not locator.url and bool(
            project.git_dir or project.recorded() or project.earlier_launches()
        )
        if in_project and (kept := self._of_project(project, file)):
            await self._holder(kept, "the user can renew it with `sayso connect`")
            return kept
        if not in_project and file.exists() and (given or self._agent not in earlier.FILES):
            kept = file.read_text().strip()
            await self._holder(
                kept, f"if the user wants it to have a new one, they can delete {file}"
            )
            return kept
        if given is None:
            raise SaysoError(
                f"agent {self._agent!r} has no token here. The user can run `sayso connect` in "
                "this project, or set SAYSO_TOKEN to one from `sayso token create --agent`"
            )
        async with self._client(given) as client:
            wanted = {"agent": self._agent, **self._only}
            token: str = (await client.request("POST", "/v1/tokens", json=wanted))["token"]
        # With nowhere to keep it, the token still serves until this process ends.
        with suppress(OSError):
            if in_project:
                project.connect(f"mcp-{quote(self._agent, safe='')}", self._connection(token))
            else:
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                file.touch(0o600)
                file.write_text(token)
        await asyncio.to_thread(lock_folder, locator)
        return token

    def _of_project(self, project: Project, earlier_file: Path) -> str | None:
        """One that release 0.2 kept for this project moves here from the data folder."""
        data_dir = self._locator.data_dir
        for assistant, agent, engagement in project.earlier_launches():
            if (agent, engagement) == (self._agent, self._only.get("only")):
                is_its_own = project.engagement(data_dir) == engagement
                with suppress(FileNotFoundError):
                    token = earlier_file.read_text().strip()
                    if is_its_own:
                        project.connect(assistant, self._connection(token))
                        earlier_file.unlink()
                    # That release gave a worktree an engagement of its own.
                    if is_its_own or project.folder != project.main_checkout:
                        return token
        wanted = self._connection("")
        for kept in project.connections().values():
            if (kept.agent, kept.data_dir, kept.url) == (wanted.agent, wanted.data_dir, None):
                return kept.token
        return None

    def _connection(self, token: str) -> Connection:
        return Connection(self._agent, token, str(self._locator.data_dir))

    async def _holder(self, token: str, remedy: str) -> dict[str, str | None]:
        async with self._client(token) as client:
            me = await holder_of(client)
        if me is None:
            raise SaysoError(f"the token of agent {self._agent!r} is revoked or unknown: {remedy}")
        self._engagement = self._engagement or me.get("only")
        return me

    def _client(self, token: str) -> Client:
        return Client(
            token=token,
            engagement=self._engagement or "main",
            data_dir=self._locator.data_dir,
            patience=PATIENCE,
            url=self._locator.url,
        )


async def holder_of(client: Client) -> dict[str, str | None] | None:
    """Whose the client's token is, or None if it is revoked or unknown."""
    try:
        return dict(await client.request("GET", "/v1/me"))
    except Rejected as error:
        if error.status != 401:
            raise
        return None
