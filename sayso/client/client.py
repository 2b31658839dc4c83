"""`sayso.Client`: one client in one engagement."""

from __future__ import annotations

import secrets
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from zoneinfo import ZoneInfo

import tzlocal

from sayso.client.commands import Commands
from sayso.client.contact import Locator
from sayso.client.errors import OtherRecord
from sayso.client.link import Link, Params
from sayso.client.models import (
    Assertion,
    AssertionPage,
    Context,
    Found,
    Grants,
    Related,
    Reply,
    Sourced,
)
from sayso.client.names import engagement_path
from sayso.client.sharing import Sharing

if TYPE_CHECKING:
    from sayso.client.feed import Feed
    from sayso.schemas.turns import Form

PAGE = 500
QUERY_CHARS = 2_000


class Client(Commands, Sharing):
    """Use it in `async with`, or call `close`.

    Without `url` and `token` it takes SAYSO_URL and SAYSO_TOKEN, and without those the server that
    runs on `data_dir`. Each call keeps trying for up to `patience` seconds. Turns carry
    `time_zone`: an IANA name, "local" for this machine's, or None to leave the operator's as it is.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        engagement: str = "main",
        client_id: str | None = None,
        data_dir: Path | None = None,
        patience: float = 60,
        time_zone: str | None = "local",
    ) -> None:
        self.engagement = engagement
        self._path = engagement_path(engagement)
        self._client_id = client_id
        self._patience = patience
        self._time_zone = _local_zone() if time_zone == "local" else time_zone
        self._mark: str | None = None
        self._locator = Locator(url, token, data_dir)
        self._link = Link(self._locator, patience)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._link.close()

    async def say(
        self,
        text: str,
        *,
        form: Form = "speech",
        seen_seq: int | None = None,
        turn_id: str | None = None,
        source: str | None = None,
        mark: str | None = None,
    ) -> Reply:
        """Sends one turn, which applies once however often it has to be sent."""
        turn_id = turn_id or secrets.token_hex(16)
        turn = {
            "turn_id": turn_id,
            "text": text,
            "form": form,
            "client_id": self._client_id,
            "seen_seq": seen_seq,
            "time_zone": self._time_zone,
            "source": source,
            "mark": mark,
        }
        reply = Reply.read(
            await self._link.send("POST", f"{self._path}/turns", _given(turn), turn_id=turn_id)
        )
        self._mark = reply.mark
        return reply

    async def _order(self, text: str, seen_seq: int | None, source: str | None) -> Reply:
        # In another record, the same number and version may be another note.
        try:
            return await self.say(
                text, form="command", seen_seq=seen_seq, source=source, mark=self._mark
            )
        except OtherRecord:
            self._mark = None
            raise

    def follow(
        self,
        after_seq: int | None = None,
        *,
        mark: str | None = None,
        on_erased: Callable[[], object] | None = None,
    ) -> Feed:
        """Every client's replies after `after_seq`, or from now on. Use it in `async with`."""
        # Imported here: `sayso say` starts quicker without websockets.
        from sayso.client.feed import Feed

        return Feed(self._locator, f"{self._path}/ws", after_seq, self._patience, mark, on_erased)

    async def assertions(
        self,
        *,
        state: str | None = None,
        kind: str | None = None,
        search: str | None = None,
        after: int = 0,
    ) -> AsyncIterator[Assertion]:
        """Notes and grants by number, fetched a page at a time."""
        filters = _given({"state": state, "kind": kind, "q": search, "limit": PAGE})
        cursor: int | None = after
        while cursor is not None:
            params = {**filters, "after": cursor}
            page = AssertionPage.read(
                await self.request("GET", f"{self._path}/assertions", params=params)
            )
            for assertion in page.assertions:
                yield assertion
            cursor = page.next

    async def assertion(self, number: int) -> Assertion:
        """One note or grant, with every version."""
        return Assertion.read(await self.request("GET", f"{self._path}/assertions/{number}"))

    async def search(self, query: str) -> Found:
        """The saved notes that answer it, and those that are only near. Nothing is recorded."""
        params = {"q": query[:QUERY_CHARS]}
        return Found.read(await self.request("GET", f"{self._path}/search", params=params))

    async def related(self, number: int) -> tuple[Related, ...]:
        """The saved notes nearest to an item, marked if it may outdate them."""
        path = f"{self._path}/assertions/{number}/related"
        return Found.read(await self.request("GET", path)).related

    async def context(self, chars: int | None = None, *, omit: str | None = None) -> Context:
        """What an assistant should know at its start, as Markdown. Nothing is recorded.

        `omit` leaves out notes by number, as in "1-7,9".
        """
        params = _given({"chars": chars, "omit": omit})
        return Context.read(await self.request("GET", f"{self._path}/context", params=params))

    async def grants(self) -> tuple[Sourced, ...]:
        """The authority that stands here."""
        return Grants.read(await self.request("GET", f"{self._path}/grants")).grants

    async def request(
        self, method: str, path: str, *, json: Any = None, params: Params | None = None
    ) -> Any:
        """Calls any other route, such as `GET /v1/me`, and returns its JSON."""
        return await self._link.send(method.upper(), "/" + path.lstrip("/"), json, params)

    @property
    def url(self) -> str:
        """Where the server is now."""
        return self._locator.address()


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _local_zone() -> str | None:
    """None on a machine that names no zone, or one that the server would refuse."""
    try:
        return ZoneInfo(tzlocal.get_localzone_name()).key
    except (LookupError, ValueError, TypeError, OSError):
        return None
