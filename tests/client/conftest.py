import asyncio
import json
from contextlib import suppress
from urllib.parse import urlsplit

import pytest


@pytest.fixture(autouse=True)
def no_settings_of_the_machine(monkeypatch, tmp_path):
    monkeypatch.delenv("SAYSO_URL", raising=False)
    monkeypatch.delenv("SAYSO_TOKEN", raising=False)
    monkeypatch.setenv("SAYSO_DATA_DIR", str(tmp_path))


class Network:
    """Stands between a client and the real bridge, and goes wrong on cue.

    Each new connection takes the next of `faults`: "lose the answer", or a (status, body) to give
    in the bridge's place.
    """

    def __init__(self, target):
        self.target = urlsplit(target)
        self.faults = []
        self.requests = []
        self._tasks = set()

    async def open(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def close(self):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self, reader, writer):
        task = asyncio.create_task(self._carry(reader, writer))
        self._tasks.add(task)
        task.add_done_callback(lambda _: writer.close())

    async def _carry(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        length = head.lower().partition(b"content-length:")[2].split()[:1] or [0]
        body = await reader.readexactly(int(length[0]))
        self.requests.append(json.loads(body) if body else None)
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, tuple):
            answer = json.dumps(fault[1])
            lines = (
                f"HTTP/1.1 {fault[0]} Cued\r\nconnection: close\r\ncontent-length: {len(answer)}"
            )
            writer.write(f"{lines}\r\n\r\n{answer}".encode())
            return
        answers, bridge = await asyncio.open_connection(self.target.hostname, self.target.port)
        try:
            bridge.write(head + body)
            if fault == "lose the answer":
                await answers.read(1)
            else:
                await asyncio.gather(_copy(reader, bridge), _copy(answers, writer))
        finally:
            bridge.close()


async def _copy(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


@pytest.fixture
async def network(product):
    network = Network(product.url)
    await network.open()
    yield network
    await network.close()
