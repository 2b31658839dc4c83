"""From a turn's text to its intent: the templates, a model if they leave doubt, the redirects."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Literal, TypeVar

from sayso.language import policy, redirects
from sayso.language.aiming import descriptions
from sayso.language.propose import is_plainly, nearest, propose
from sayso.language.reading import Commands, Scene, is_a_note
from sayso.schemas.intents import Intent, Recall

if TYPE_CHECKING:
    from sayso.language.claude.reader import ClaudeReader
    from sayso.models.embedding import Embedder
    from sayso.models.files import Arriving
    from sayso.settings import Settings

_T = TypeVar("_T")

MODEL_THREADS = 2
SHORT_TURN = 32
SMALL_TRAY = 20
LONG_TURN = 1000
QUICK_STEPS = 1500
"""More characters or steps than these would hold up the event loop, so a thread takes over."""


class Classifier:
    def __init__(self, settings: Settings, embedder: Embedder | Arriving[Embedder] | None) -> None:
        """Until an arriving model is there, the templates work alone."""
        self._embedder = embedder if callable(embedder) else lambda: embedder
        # Its own threads, so that turns never queue behind the embedding of an import.
        self._threads = ThreadPoolExecutor(MODEL_THREADS, thread_name_prefix="sayso-classify")
        self._claude = _claude(settings)
        self.asks_claude = self._claude is not None

    def settle(self, text: str, scene: Scene) -> Intent | None:
        """The intent, if the templates alone decide it, and quickly. Does no I/O."""
        if len(text) > LONG_TURN:
            return None
        if len(text) <= SHORT_TURN and scene.question is None and (intent := _common(text)):
            commands = policy.or_a_note(intent.commands, text, scene)
            return intent if commands is intent.commands else _routed(commands, text)
        reading = policy.read_within(QUICK_STEPS, text, scene)
        if reading is None or self._needs_the_tray(reading):
            return None
        if reading.standing == "exact" or (
            not self._claude and self._needs_no_model(text, reading, scene)
        ):
            return _as_read(reading, text, scene)
        return None

    def _needs_the_tray(self, reading: policy.Reading) -> bool:
        """Whether an exact command describes a note, which may fit only by its meaning."""
        exact = reading.standing == "exact"
        return exact and bool(descriptions(reading.commands)) and self._embedder() is not None

    def _needs_no_model(self, text: str, reading: policy.Reading, scene: Scene) -> bool:
        """Most turns are ordinary notes and questions, which their spelling alone gives away."""
        if reading.standing != "open":
            return True
        told, asks = is_a_note(reading.commands), isinstance(reading.commands[0], Recall)
        if scene.question or not (told or asks):
            return False
        return self._embedder() is None or is_plainly("note" if told else "recall", text)

    async def classify(self, text: str, scene: Scene) -> Intent:
        """The intent by the whole path. When Claude fails, the local reading stands."""
        if self._claude is None:
            return await self._in_a_thread(self.locally, text, scene)
        # A thread's round trip costs more than the policy's work on a short turn and tray.
        small = len(text) <= LONG_TURN and len(scene.tray) <= SMALL_TRAY
        quickly = policy.read_within(QUICK_STEPS, text, scene) if small else None
        run = _here if quickly else self._in_a_thread
        reading = quickly or await self._in_a_thread(policy.read, text, scene)
        if self._needs_the_tray(reading):
            return await self._in_a_thread(self.locally, text, scene)
        if reading.standing == "exact" or await run(policy.fits_the_tray, reading, scene):
            return _as_read(reading, text, scene)
        answer = await self._claude.propose(text, scene)
        if isinstance(answer, str):
            intent = await self._in_a_thread(self.locally, text, scene)
            return intent.model_copy(update={"fallback": answer})
        commands = await run(policy.decide, text, reading, answer, scene)
        return _routed(commands, text, "claude")

    def locally(self, text: str, scene: Scene) -> Intent:
        """The intent, without Claude. Blocks, if the local model is needed."""
        reading, embedder = policy.read(text, scene), self._embedder()
        if embedder and self._needs_the_tray(reading):
            alike = partial(nearest, embedder, scene)
            return _routed(policy.by_meaning(reading.commands, text, scene, alike), text)
        if self._needs_no_model(text, reading, scene) or policy.fits_the_tray(reading, scene):
            return _as_read(reading, text, scene)
        proposals = propose(embedder, text, scene) if embedder else ()
        commands = policy.decide(text, reading, proposals, scene)
        return _routed(commands, text, "model" if proposals else "grammar")

    async def _in_a_thread(self, work: Callable[..., _T], *arguments: object) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    async def aclose(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._claude is not None:
            await self._claude.aclose()


@lru_cache(4096)
def _common(text: str) -> Intent | None:
    """People say the same few commands again and again."""
    reading = policy.read_if_common(text)
    return _routed(reading.commands, text) if reading else None


def _as_read(reading: policy.Reading, text: str, scene: Scene) -> Intent:
    return _routed(policy.or_a_note(reading.commands, text, scene), text)


async def _here(work: Callable[..., _T], *arguments: object) -> _T:
    return work(*arguments)


def _claude(settings: Settings) -> ClaudeReader | None:
    key = settings.anthropic_api_key.get_secret_value() if settings.anthropic_api_key else ""
    if not key.strip():
        return None
    # Imported here: the SDK is slow to load and large, and most installations have no key.
    from sayso.language.claude.reader import ClaudeReader

    return ClaudeReader(settings, key.strip())


def _routed(
    commands: Commands, text: str, decided_by: Literal["grammar", "model", "claude"] = "grammar"
) -> Intent:
    routed = redirects.route(commands, text)
    return Intent(
        commands=routed,
        classified=tuple(command.verb for command in commands),
        routed=tuple(command.verb for command in routed),
        decided_by=decided_by,
    )
