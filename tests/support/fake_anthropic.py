"""Anthropic's Messages API, faked on loopback for the real SDK to call.

    async with FakeAnthropic() as fake:
        fake.script["lock 2 in"] = says(label="commit", item="2")
        settings = settings.model_copy(update=fake.settings)

Each call waits in a task of its own, so any number can be held or delayed at once.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import SecretStr

KEY = "not-a-real-key"


@dataclass(frozen=True)
class Response:
    text: str = ""
    stop_reason: str = "end_turn"
    status: int = 200
    body: bytes | None = None
    """Sent as it is, in place of a message."""
    retry_after: float | None = None
    error_code: str | None = None
    delay: float = 0
    gate: asyncio.Event | None = None
    """The answer waits until this is set."""

    def after(self, delay=0, gate=None):
        return replace(self, delay=delay, gate=gate)


def says(*commands, **only_command):
    """A well-formed answer: several commands as dicts, or one as keywords."""
    return Response(json.dumps({"commands": list(commands) or [only_command]}))


def holds_the_message(message):
    return says(label="note")


@dataclass(frozen=True)
class Call:
    path: str
    headers: dict
    body: dict

    @property
    def data(self):
        return json.loads(self.body["messages"][0]["content"])

    @property
    def is_warm_up(self):
        content = self.body["messages"][0]["content"]
        return isinstance(content, str) and content.endswith('"message": ""}')


class FakeAnthropic:
    """Answers a message from `script`, and failing that with `default(message)`.

    A call with no message is a warm-up: `warm_up(body)` answers it, and `calls` leaves it out.
    """

    def __init__(self, default=holds_the_message):
        self.script = {}
        self.default = default
        self.warm_up = lambda body: says(label="chat")
        self.calls = []
        self.warm_ups = []
        self._arrival = asyncio.Condition()
        self._connections = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, backlog=1024)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)
        await self._server.wait_closed()

    @property
    def settings(self):
        return {"claude": True, "anthropic_api_key": SecretStr(KEY), "anthropic_base_url": self.url}

    @property
    def environment(self):
        return {"SAYSO_CLAUDE": "on", "ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url}

    async def received(self, count):
        """Returns once that many calls have arrived, answered or not."""
        async with self._arrival:
            await self._arrival.wait_for(lambda: len(self.calls) >= count)

    def _accept(self, reader, writer):
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                call = await _read_call(reader)
                async with self._arrival:
                    (self.warm_ups if call.is_warm_up else self.calls).append(call)
                    self._arrival.notify_all()
                response = self._response_to(call)
                await asyncio.sleep(response.delay)
                if response.gate:
                    await response.gate.wait()
                writer.write(_encoded(response, call.body["model"]))
                await writer.drain()

    def _response_to(self, call):
        if call.headers.get("authorization") != f"Bearer {KEY}":
            return Response(status=401)
        if call.is_warm_up:
            return self.warm_up(call.body)
        message = call.data["message"]
        return self.script.get(message) or self.default(message)


async def _read_call(reader):
    request_line, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
    body = json.loads(await reader.readexactly(int(headers["content-length"])))
    return Call(request_line.split()[1], headers, body)


def _encoded(response, model):
    if response.status == 200:
        document = {
            "id": "msg_fake",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [{"type": "text", "text": response.text}],
            "stop_reason": response.stop_reason,
            "stop_sequence": None,
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }
    else:
        details = {"details": {"error_code": response.error_code}} if response.error_code else {}
        document = {"type": "error", "error": {"type": "api_error", "message": "no", **details}}
    body = json.dumps(document).encode() if response.body is None else response.body
    wait = "" if response.retry_after is None else f"retry-after: {response.retry_after}\r\n"
    head = (
        f"HTTP/1.1 {response.status} Scripted\r\n{wait}"
        f"content-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body
