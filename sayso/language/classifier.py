"""From a turn's text to its intent: the local reading, Claude's if it is on, the redirects."""

from __future__ import annotations

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from sayso.language import redirects
from sayso.language.local import LocalReader
from sayso.schemas.intents import Intent, Scene

if TYPE_CHECKING:
    from sayso.language.claude.reader import ClaudeReader
    from sayso.language.embedding import Embedder
    from sayso.language.reading import Reading
    from sayso.settings import Settings

MODEL_THREADS = 2
SHORT_TURN = 32
LONG_TURN = 1000
"""In characters. Reading a longer turn would hold up the event loop, so a thread does it."""


class Classifier:
    def __init__(self, settings: Settings, embedder: Embedder | None) -> None:
        self._local = LocalReader(embedder)
        # Its own threads, so that turns never queue behind the embedding of an import.
        self._threads = ThreadPoolExecutor(MODEL_THREADS, thread_name_prefix="sayso-classify")
        self._claude = _claude(settings)
        # People say the same few commands again and again.
        self._settle_short = lru_cache(4096)(partial(self._settle, scene=Scene()))
        self.wants_tray = self._claude is not None
        """Whether `Scene.tray` is worth loading: only Claude reads it."""

    def settle(self, text: str, scene: Scene) -> Intent | None:
        """The intent, if the grammar alone decides it, and quickly. Does no I/O."""
        if len(text) > LONG_TURN:
            return None
        if len(text) <= SHORT_TURN and scene.question is None and scene.subject is None:
            return self._settle_short(text)
        return self._settle(text, scene)

    def _settle(self, text: str, scene: Scene) -> Intent | None:
        reading = self._local.settle(text, scene)
        if reading is None or (self._claude is not None and not reading.exact):
            return None
        return _routed(reading)

    async def classify(self, text: str, scene: Scene) -> Intent:
        """The intent by the whole path. When Claude fails, the local reading stands."""
        reading, intent = None, None
        # Only with Claude does `settle` pass on a turn that the grammar can read without a thread.
        if self._claude is not None and len(text) <= LONG_TURN:
            reading = self._local.settle(text, scene)
        if reading is None:
            loop = asyncio.get_running_loop()
            reading, intent = await loop.run_in_executor(self._threads, self._locally, text, scene)
        if self._claude is None or reading.exact:
            return intent or _routed(reading)
        return _routed(*await self._claude.read(text, scene, reading))

    def _locally(self, text: str, scene: Scene) -> tuple[Reading, Intent]:
        reading = self._local.read(text, scene)
        return reading, _routed(reading)

    async def aclose(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._claude is not None:
            await self._claude.aclose()


def _claude(settings: Settings) -> ClaudeReader | None:
    key = settings.anthropic_api_key.get_secret_value() if settings.anthropic_api_key else ""
    if not key.strip():
        return None
    # Imported here: the SDK is slow to load and large, and most installations have no key.
    from sayso.language.claude.reader import ClaudeReader

    return ClaudeReader(settings, key.strip())


def _routed(reading: Reading, fallback: str | None = None) -> Intent:
    commands = tuple(redirects.route(part) for part in reading.parts)
    return Intent(
        commands=commands,
        classified=tuple(part.command.verb for part in reading.parts),
        routed=tuple(command.verb for command in commands),
        decided_by=reading.decided_by,
        fallback=fallback,
    )
