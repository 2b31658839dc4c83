"""Shares a handler process's time: after costly work an operator's next turn waits there, if
others use that process too."""

import time

FREE_SECONDS = 0.02
"""An ordinary step takes a hundredth of this."""
REST_FOR_A_SECOND = 4
LONGEST_REST_SECONDS = 3.0
PRESENT_SECONDS = 5.0


class Shares:
    def __init__(self) -> None:
        self._resting_until: dict[str, float] = {}
        self._latest: str | None = None
        self._others_until = 0.0

    def charge(self, operator: str, seconds: float) -> None:
        self._note(operator)
        if seconds > FREE_SECONDS:
            now = time.monotonic()
            until = max(self._resting_until.get(operator, 0), now) + REST_FOR_A_SECOND * seconds
            self._resting_until[operator] = min(until, now + LONGEST_REST_SECONDS)

    def anyone_rests(self) -> bool:
        now = time.monotonic()
        self._resting_until = {o: end for o, end in self._resting_until.items() if end > now}
        return bool(self._resting_until)

    def wait_for(self, operator: str) -> float:
        self._note(operator)
        now = time.monotonic()
        return max(0.0, self._resting_until.get(operator, 0) - now) * (now < self._others_until)

    def _note(self, operator: str) -> None:
        if self._latest not in (None, operator):
            self._others_until = time.monotonic() + PRESENT_SECONDS
        self._latest = operator
