"""Clients that send each turn until it is acknowledged, and hold every reply against a model."""

import asyncio
import itertools
import json
import time
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidMessage, InvalidStatus

from tests.faults.model import DOOMED
from tests.support.product import bearer

RETRY_SECONDS = 0.1
REST_SECONDS = 0.4


class TurnedAway(Exception):
    """The bridge takes no turn for now. Those not accepted go again, on a new socket."""


class Load:
    """Clients run flat out until `quota` turns are answered. Beyond it they rest between turns."""

    def __init__(self, crowd=1):
        self._rest = REST_SECONDS * crowd
        self.answered = 0
        self.quota = 0
        self.erased = []
        """Each word that a reply has claimed to be gone."""
        self.ending = False
        self._nudged = asyncio.Event()

    def nudge(self):
        self._nudged.set()
        self._nudged = asyncio.Event()

    async def pace(self):
        if self.answered >= self.quota:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._rest):
                    await self._nudged.wait()


class Client:
    def __init__(self, model, token, bridges, load):
        self.model = model
        self.headers = bearer(token)
        self.path = f"/v1/engagements/{model.name}"
        self.joined_at = 0
        """For a member of another's engagement, the seq before its first turn."""
        self.replies = []
        self._bridges = itertools.cycle(bridges)
        self._load = load
        self._made_at = {}
        self._watches = {}

    async def join(self, http, owner):
        """Becomes an editor in the engagement of the owner, who says nothing more."""
        bridge, headers = next(self._bridges), bearer(owner)

        async def post(path, headers, **body):
            return (await http.post(bridge + path, json=body, headers=headers)).raise_for_status()

        await post(f"{self.path}/turns", headers, turn_id="opening", text="help")
        code = (await post(f"{self.path}/invites", headers, role="editor")).json()["code"]
        joined = await post("/v1/invites/accept", self.headers, code=code)
        self.path = f"/v1/engagements/{quote(joined.json()['engagement'])}"
        self.joined_at = self.model.seq = 2

    async def resumes(self, since):
        """Seconds from `since` to the reply to a turn made after it, and so to all before it."""
        answered = asyncio.get_running_loop().create_future()
        self._watches[answered] = since
        return await answered - since

    def _next_turns(self):
        turns = self.model.next_turns()
        self._made_at |= {turn.turn_id: time.monotonic() for turn in turns}
        return turns

    def _body(self, turn):
        return {"turn_id": turn.turn_id, "text": turn.text, "client_id": "tab"}

    def _answered(self, turn, reply):
        turn.check(reply, self.model.erased)
        self.replies.append(Received.of(reply))
        if turn.erases:
            self._load.erased.append(turn.erases)
        self._load.answered += 1
        made_at = self._made_at.pop(turn.turn_id)
        for answered in [one for one, since in self._watches.items() if made_at >= since]:
            del self._watches[answered]
            if not answered.cancelled():
                answered.set_result(time.monotonic())

    def _rejected(self, turn, error):
        assert (turn.seq, error["status"]) == (None, 500), f"{turn.text!r} got {error}"


class HttpClient(Client):
    async def run(self):
        async with httpx.AsyncClient(
            headers=self.headers, timeout=None, trust_env=False, verify=False
        ) as http:
            while not self._load.ending:
                for turn in self._next_turns():
                    await self._send(http, turn)
                await self._load.pace()

    async def _send(self, http, turn):
        while True:
            url = f"{next(self._bridges)}{self.path}/turns"
            with suppress(httpx.TransportError):
                response = await http.post(url, json=self._body(turn))
                if response.status_code == 200:
                    return self._answered(turn, response.json())
                if response.text.startswith("{") and response.status_code not in (202, 503):
                    return self._rejected(turn, response.json())
            await asyncio.sleep(RETRY_SECONDS)


class SocketClient(Client):
    """Sends `window` turns without waiting. One that was accepted is never sent again."""

    def __init__(self, *common, window):
        super().__init__(*common)
        self._window = window
        self._unanswered = {}
        self._accepted = set()

    def _connect(self):
        bridge = next(self._bridges).replace("http", "ws")
        url = f"{bridge}{self.path}/ws?after_seq={self.joined_at + len(self.replies)}"
        return connect(url, additional_headers=self.headers, proxy=None, ping_interval=None)

    async def run(self):
        while True:
            try:
                async with self._connect() as socket:
                    return await self._converse(socket)
            except InvalidStatus as refusal:
                assert refusal.response.status_code >= 500, f"{self.model.name}: {refusal}"
            except (OSError, ConnectionClosed, InvalidMessage, TurnedAway):
                pass
            await asyncio.sleep(RETRY_SECONDS)

    async def _converse(self, socket):
        while True:
            for turn in list(self._unanswered.values()):
                if turn.turn_id not in self._accepted:
                    await socket.send(json.dumps(self._body(turn)))
            while self._unanswered:
                self._receive(json.loads(await socket.recv()))
            await self._load.pace()
            if self._load.ending:
                return
            self._accepted.clear()
            while len(self._unanswered) < self._window:
                self._unanswered |= {turn.turn_id: turn for turn in self._next_turns()}

    def _receive(self, frame):
        if frame["type"] == "reply":
            due = next((turn for turn in self._unanswered.values() if turn.seq), None)
            assert due, f"{self.model.name} got a reply twice, or to no turn: {frame}"
            self._answered(self._unanswered.pop(due.turn_id), frame)
        elif frame["type"] == "error" and frame["status"] == 503:
            raise TurnedAway
        elif frame["type"] == "error":
            self._rejected(self._unanswered.pop(frame["turn_id"]), frame)
        elif frame["type"] == "accepted" and (turn := self._unanswered.get(frame["turn_id"])):
            assert frame["seq"] == turn.seq, f"{turn.turn_id} was due as {turn.seq}: {frame}"
            self._accepted.add(turn.turn_id)


class Received(NamedTuple):
    """A reply, as digests. One that quotes a doomed note keeps only its outline for certain."""

    outline: int
    whole: int | None

    @classmethod
    def of(cls, reply):
        text = json.dumps(reply, sort_keys=True)
        numbers = tuple(card["display_number"] for card in reply["held"])
        outline = reply["turn_id"], reply["seq"], reply["outcome"], reply["intent"], numbers
        return cls(hash(outline), None if DOOMED in text else hash(text))

    def matches(self, stored):
        now = Received.of(stored)
        return now.outline == self.outline and self.whole in (None, now.whole)
