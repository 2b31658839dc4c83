"""Pauses between attempts, within a time limit."""

import asyncio
import random
import time

FIRST_PAUSE = 0.05
LONGEST_PAUSE = 2.0


class Backoff:
    def __init__(self, patience: float) -> None:
        self._deadline = time.monotonic() + patience
        self._pause = FIRST_PAUSE

    @property
    def remaining(self) -> float:
        return self._deadline - time.monotonic()

    async def pause(self, at_least: float = 0) -> bool:
        """Waits for the next attempt. False, at once, if that would come too late."""
        # Jitter keeps the clients of a restarted server from all returning together.
        pause = max(at_least, self._pause * random.uniform(0.5, 1))
        self._pause = min(self._pause * 2, LONGEST_PAUSE)
        if pause >= self.remaining:
            return False
        await asyncio.sleep(pause)
        return True
