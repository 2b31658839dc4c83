"""`sayso.Client`: one client in one engagement."""

from __future__ import annotations

import secrets
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote

from sayso.client.contact import Locator
from sayso.client.link import Link, Params
from sayso.client.models import Assertion, AssertionPage, Reply
from sayso.errors import SaysoError
from sayso.schemas import limits

if TYPE_CHECKING:
    from sayso.client.feed import Feed
    from sayso.schemas.turns import Form

PAGE = 500


class Client:
    """Use it in `async with`, or call `close`.

    Without `url` and `token` it takes SAYSO_URL and SAYSO_TOKEN, and without those the server that
    runs on `data_dir`. Each call keeps trying for up to `patience` seconds.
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
    ) -> None:
        self.engagement = engagement
        self._path = _engagement_path(engagement)
        self._client_id = client_id
        self._patience = patience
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
    ) -> Reply:
        """Sends one turn, which applies once however often it has to be sent."""
        turn_id = turn_id or secrets.token_hex(16)
        turn = {
            "turn_id": turn_id,
            "text": text,
            "form": form,
            "client_id": self._client_id,
            "seen_seq": seen_seq,
        }
        return Reply.read(
            await self._link.send("POST", f"{self._path}/turns", _given(turn), turn_id=turn_id)
        )

    def follow(self, after_seq: int | None = None) -> Feed:
        """Every client's replies after `after_seq`, or from now on. Use it in `async with`."""
        # Imported here: `sayso say` starts quicker without websockets.
        from sayso.client.feed import Feed

        return Feed(self._locator, f"{self._path}/ws", after_seq, self._patience)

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

    async def request(
        self, method: str, path: str, *, json: Any = None, params: Params | None = None
    ) -> Any:
        """Calls any other route, such as `GET /v1/me`, and returns its JSON."""
        return await self._link.send(method.upper(), "/" + path.lstrip("/"), json, params)

    @property
    def url(self) -> str:
        """Where the server is now."""
        return self._locator.find().url


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _engagement_path(name: str) -> str:
    if not name.strip() or len(name) > limits.NAME_CHARS or "/" in name or not name.isprintable():
        raise SaysoError(
            f"an engagement's name has 1 to {limits.NAME_CHARS} printable characters and no slash"
        )
    # Unescaped, the names "." and ".." would be read as steps in the path.
    return "/v1/engagements/" + quote(name, safe="").replace(".", "%2E")
