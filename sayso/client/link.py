"""HTTP to the server, with the rules for when a request is sent again."""

import json
import ssl
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx2

from sayso.client.backoff import Backoff
from sayso.client.contact import Locator
from sayso.client.errors import Unanswered, Unreachable, rejection
from sayso.errors import SaysoError

Params = Mapping[str, str | int]

WORKING = 202
TOO_FAST = 429
PASSING_FAULTS = (500, 502, 503, 504)
CONNECT_SECONDS = 5
NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


class Link:
    def __init__(self, locator: Locator, patience: float) -> None:
        self._locator = locator
        self._patience = patience
        self._has_answered = False
        uses_tls = (locator.url or "").startswith("https:")
        self._http = httpx2.AsyncClient(
            # A transport of one's own turns the environment's proxies off, and nothing else.
            transport=None
            if locator.may_use_proxy
            # Loading the trusted certificates is slow, and plain HTTP has no use for them.
            else httpx2.AsyncHTTPTransport(
                verify=uses_tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            )
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def send(
        self,
        method: str,
        path: str,
        body: Any = None,
        params: Params | None = None,
        turn_id: str | None = None,
    ) -> Any:
        """The answer's JSON. Only a GET or a turn is sent again once it may have arrived."""
        repeatable = method == "GET" or turn_id is not None
        with suppress(Unreachable):
            self._locator.find()  # Typing the passphrase does not count against the patience.
        backoff = Backoff(self._patience)
        may_have_arrived = False
        while True:
            wait = 0.0
            failure: SaysoError
            try:
                response = await self._attempt(method, path, body, params, backoff.remaining)
            except Unreachable as error:
                failure = error
                # A server that was there may be restarting. One that never was needs starting.
                again = self._has_answered or may_have_arrived
            except httpx2.RequestError as error:
                failure = Unreachable(f"the server did not answer ({type(error).__name__})")
                may_have_arrived, again = True, repeatable
            else:
                self._has_answered = True
                status = response.status_code
                if status == WORKING and turn_id is not None:
                    failure = SaysoError("the server is still working on it")
                    may_have_arrived = again = True
                elif response.is_success:
                    return _json(response)
                else:
                    failure = rejection(status, response.content)
                    wait = _retry_after(response)
                    if status in PASSING_FAULTS:
                        failure = Unreachable(str(failure))
                        may_have_arrived, again = True, repeatable
                    elif status == TOO_FAST:
                        again = True
                    else:
                        raise failure
            if again and await backoff.pause(wait):
                continue
            if may_have_arrived and turn_id is not None:
                raise Unanswered(turn_id, f"no reply yet, but the turn may still apply: {failure}")
            raise failure

    async def _attempt(
        self, method: str, path: str, body: Any, params: Params | None, seconds: float
    ) -> httpx2.Response:
        contact = self._locator.find()
        headers, content = contact.headers, None
        if body is not None:
            headers["Content-Type"] = "application/json"
            # Half a surrogate pair goes as its JSON escape, for the server to refuse by name.
            content = json.dumps(body, ensure_ascii=False).encode(errors="backslashreplace")
        seconds = max(seconds, 0.1)
        try:
            return await self._http.request(
                method,
                contact.url + path,
                params=params,
                content=content,
                headers=headers,
                timeout=httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            )
        except NEVER_SENT as error:
            raise self._locator.unreachable(str(error) or type(error).__name__) from None


def _json(response: httpx2.Response) -> Any:
    try:
        return response.json() if response.content else None
    except ValueError:
        raise SaysoError("the answer is not JSON: check the server's address") from None


def _retry_after(response: httpx2.Response) -> float:
    try:
        return float(response.json()["retry_after"])
    except (ValueError, KeyError, TypeError):
        header = response.headers.get("Retry-After", "")
        return float(header) if header.isdecimal() else 0
