"""Asks Claude about one turn, within a deadline. Any fault leaves the turn to the local reading."""

import asyncio
import json
import logging
import ssl
import time
from contextlib import suppress
from importlib.resources import files
from typing import Any

import anthropic
import httpx2

from sayso.language.claude import faults
from sayso.language.claude.answer import Answer, proposal
from sayso.language.reading import Proposal, Scene
from sayso.language.secrets import looks_secret
from sayso.schemas.limits import TRAY_SHOWN
from sayso.settings import Settings

LONGEST_TURN = 2_000
"""Claude copies words back, and could not copy more than this within the deadline."""
EXCERPT_CHARS = 200
MAX_TOKENS = 2_048
WARM_UP_SECONDS = 180
STAYS_WARM_SECONDS = 12 * 3600
"""The API keeps a compiled schema for a day after its last use."""
REFUSED_PAUSE_SECONDS = 60

_PROMPT = files(__package__).joinpath("prompt.md").read_text(encoding="utf-8")
_FORMAT = {"type": "json_schema", "schema": anthropic.transform_schema(Answer)}
# Least thinking first. A model answers 400 to a setting that it does not allow.
_THINKING: tuple[dict[str, Any], ...] = (
    {"thinking": {"type": "disabled"}, "output_config": {"format": _FORMAT, "effort": "low"}},
    {"thinking": {"type": "disabled"}, "output_config": {"format": _FORMAT}},
    {"thinking": {"type": "between_tools"}, "output_config": {"format": _FORMAT, "effort": "low"}},
    {"output_config": {"format": _FORMAT, "effort": "low"}},
)


class ClaudeReader:
    def __init__(self, settings: Settings, key: str) -> None:
        # At DEBUG the SDK logs each request's body, and people's words stay out of logs.
        logging.getLogger("anthropic").setLevel(logging.INFO)
        # A client for each call in flight, since a shared pool looks over every connection twice
        # a call, on the event loop. The last one freed is used first, to keep few connections.
        tls = httpx2.create_ssl_context()
        self._clients = [_client(settings, key, tls) for _ in range(settings.claude_concurrency)]
        self._idle: asyncio.LifoQueue[anthropic.AsyncAnthropic] = asyncio.LifoQueue()
        for client in self._clients:
            self._idle.put_nowait(client)
        self._model = settings.claude_model
        self._seconds = settings.claude_timeout_seconds
        self._outage = faults.Outage()
        self._thinking = _THINKING[0]
        self._warm_until = 0.0
        self._warming: asyncio.Task[str | None] | None = None
        with suppress(RuntimeError):  # With no loop running yet, the first turn starts it.
            self._warm_up()

    async def propose(self, text: str, scene: Scene) -> tuple[Proposal, ...] | str:
        """Claude's reading, or why there is none."""
        if len(text) > LONGEST_TURN:
            return "too_long"
        # A turn about a secret note may be its correction.
        if looks_secret(text) or scene.subject_is_secret:
            return "secret"
        try:
            async with asyncio.timeout(self._seconds):
                answer = await self._ask(_as_data(text, scene))
        except Exception as error:
            return self._outage.failed(error)
        if isinstance(answer, str):
            return answer
        self._outage.ended()
        found = proposal(answer, text, scene)
        return (found,) if found else "unsupported"

    async def aclose(self) -> None:
        if self._warming:
            self._warming.cancel()
            await asyncio.wait([self._warming])
        for client in self._clients:
            await client.close()

    async def _ask(self, data: str) -> Answer | str:
        cold = time.monotonic() > self._warm_until
        # Shielded, or each turn's deadline would cut the compiling short.
        if cold and (fault := self._outage.pause() or await asyncio.shield(self._warm_up())):
            return fault
        client = await self._idle.get()
        try:
            if fault := self._outage.pause():
                return fault
            message = await self._send(client, data, self._thinking)
        finally:
            self._idle.put_nowait(client)
        if message["stop_reason"] != "end_turn":
            raise faults.Unfinished(message["stop_reason"])
        texts = (block["text"] for block in message["content"] if block["type"] == "text")
        return Answer.model_validate_json("".join(texts))

    def _warm_up(self) -> asyncio.Task[str | None]:
        if self._warming is None or self._warming.done():
            self._warming = asyncio.get_running_loop().create_task(self._first_call())
        return self._warming

    async def _first_call(self) -> str | None:
        """Has the schema compiled, and finds the least thinking that the model allows."""
        for thinking in _THINKING:
            try:
                async with asyncio.timeout(WARM_UP_SECONDS):
                    await self._send(self._clients[-1], _as_data("", Scene()), thinking)
            except Exception as error:
                if faults.name(error) != "bad_request":
                    return self._outage.failed(error)
                if thinking is _THINKING[-1]:
                    return self._outage.failed(error, pause=REFUSED_PAUSE_SECONDS)
            else:
                self._thinking = thinking
                break
        return None

    async def _send(
        self, client: anthropic.AsyncAnthropic, data: str, thinking: dict[str, Any]
    ) -> Any:
        """The message as plain JSON: building the SDK's objects from it is slow."""
        response = await client.messages.with_raw_response.create(
            model=self._model,
            max_tokens=MAX_TOKENS,
            system=[{"type": "text", "text": _PROMPT, "cache_control": {"type": "ephemeral"}}],
            messages=[{"role": "user", "content": data}],
            **thinking,
        )
        self._warm_until = time.monotonic() + STAYS_WARM_SECONDS
        return await response.json()


def _client(settings: Settings, key: str, tls: ssl.SSLContext) -> anthropic.AsyncAnthropic:
    client = anthropic.AsyncAnthropic(
        api_key=key,
        base_url=settings.anthropic_base_url,
        max_retries=0,  # the local reading is ready, and better than a wait
        open_telemetry=False,
        http_client=anthropic.DefaultAsyncHttpxClient(verify=tls),
    )
    _ = client.messages.with_raw_response  # loads modules now, not during a turn
    return client


def _as_data(text: str, scene: Scene) -> str:
    tray = [
        {"number": it.display_number, "kind": it.kind, "text": _excerpt(it.content, it.secret)}
        for it in scene.tray[:TRAY_SHOWN]
    ]
    subject = scene.subject and _excerpt(scene.subject)
    # An option may be a piece of the subject, too short to be recognised by itself.
    options = [] if scene.subject and not subject else list(map(_excerpt, scene.options))
    data = {"tray": tray, "question": scene.question, "options": options, "subject": subject}
    return json.dumps(data | {"message": text}, ensure_ascii=False)


def _excerpt(note: str, secret: bool = False) -> str:
    return "" if secret or looks_secret(note) else note[:EXCERPT_CHARS]
