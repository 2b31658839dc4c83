"""Asks Claude about one turn, within a deadline, and falls back on any fault."""

import asyncio
import json
import logging
from importlib.resources import files

import anthropic
from anthropic.types import Message, OutputConfigParam

from sayso.language.claude import support
from sayso.language.claude.answer import Answer
from sayso.language.reading import Reading
from sayso.schemas.intents import Scene
from sayso.schemas.limits import TRAY_SHOWN
from sayso.settings import Settings

log = logging.getLogger(__name__)

LONGEST_TURN = 2_000
"""Claude copies words back, and could not copy more than this within the deadline."""
EXCERPT_CHARS = 200
MAX_TOKENS = 2_048

_PROMPT = files(__package__).joinpath("prompt.md").read_text(encoding="utf-8")
_OUTPUT: OutputConfigParam = {
    "format": {"type": "json_schema", "schema": anthropic.transform_schema(Answer)}
}
_STATUS_FAULTS = {401: "bad_key", 403: "bad_key", 429: "rate_limited"}
_STOP_FAULTS = {
    "refusal": "refusal",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
}


class ClaudeReader:
    def __init__(self, settings: Settings, key: str) -> None:
        # At DEBUG the SDK logs each request's body, and people's words stay out of logs.
        logging.getLogger("anthropic").setLevel(logging.INFO)
        self._client = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=settings.anthropic_base_url,
            max_retries=0,  # the local reading is ready, and better than a wait
            open_telemetry=False,
        )
        self._messages = self._client.messages  # loads modules now, not during the first turn
        self._model = settings.claude_model
        self._seconds = settings.claude_timeout_seconds
        self._slots = asyncio.Semaphore(settings.claude_concurrency)
        self._last_fault: str | None = None

    async def read(self, text: str, scene: Scene, local: Reading) -> tuple[Reading, str | None]:
        """Claude's reading; or `local`, and why Claude's was not used."""
        if len(text) > LONGEST_TURN:
            return local, "too_long"
        answer = await self._ask(text, scene)
        self._report(answer if isinstance(answer, str) else None)
        if isinstance(answer, str):
            return local, answer
        reading = support.check(answer, text, scene, local)
        return (reading, None) if reading else (local, "unsupported")

    async def aclose(self) -> None:
        await self._client.close()

    async def _ask(self, text: str, scene: Scene) -> Answer | str:
        """The answer, or the name of the fault."""
        try:
            async with asyncio.timeout(self._seconds), self._slots:
                message = await self._messages.create(
                    model=self._model,
                    max_tokens=MAX_TOKENS,
                    system=_PROMPT,
                    messages=[{"role": "user", "content": _as_data(text, scene)}],
                    output_config=_OUTPUT,
                )
            return _parsed(message)
        except (TimeoutError, anthropic.APITimeoutError):
            return "timeout"
        except anthropic.APIStatusError as error:
            other = "server_error" if error.status_code >= 500 else "rejected"
            return _STATUS_FAULTS.get(error.status_code, other)
        except anthropic.APIConnectionError:
            return "unreachable"
        except Exception:
            # Not only an answer outside the schema: the SDK does not validate a 200, so a
            # proxy's page can fail in any way at all.
            return "malformed"

    def _report(self, fault: str | None) -> None:
        """Logs a change, not every turn of an outage."""
        if fault == self._last_fault:
            return
        self._last_fault = fault
        if fault:
            log.warning("Claude gave no answer (%s); turns are read locally until it does", fault)
        else:
            log.info("Claude is answering again")


def _as_data(text: str, scene: Scene) -> str:
    tray = [
        {"number": card.display_number, "kind": card.kind, "text": card.content[:EXCERPT_CHARS]}
        for card in scene.tray[:TRAY_SHOWN]
    ]
    data = {
        "tray": tray,
        "question": scene.question,
        "options": [option[:EXCERPT_CHARS] for option in scene.options],
        "subject": scene.subject and scene.subject[:EXCERPT_CHARS],
        "message": text,
    }
    return json.dumps(data, ensure_ascii=False)


def _parsed(message: Message) -> Answer | str:
    if message.stop_reason != "end_turn":
        return _STOP_FAULTS.get(message.stop_reason or "", "malformed")
    text = "".join(block.text for block in message.content if block.type == "text")
    return Answer.model_validate_json(text)
