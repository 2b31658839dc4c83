"""What can go wrong between a client and its server, by what the caller may conclude."""

import json
from typing import Any

from sayso.errors import SaysoError


class Unreachable(SaysoError):
    """No server answered. If this comes from `say`, the turn did nothing."""


class Locked(SaysoError):
    """The data folder is locked, and neither its passphrase nor a token was given."""


class Rejected(SaysoError):
    """The server would not take the request, and sending it again will not help."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class OtherRecord(Rejected):
    """The server lacks history that this client has seen, as after a restore. Start afresh."""


class Unanswered(SaysoError):
    """The turn may have been taken. Say it again with this `turn_id` to learn what it did."""

    def __init__(self, turn_id: str, message: str) -> None:
        super().__init__(message)
        self.turn_id = turn_id


def rejection(status: int, body: bytes | bytearray) -> Rejected:
    """The error for a response, which may be a proxy's page rather than Sayso's JSON."""
    try:
        return refusal(status, json.loads(body))
    except (ValueError, KeyError, TypeError):
        return Rejected(status, f"the server answered HTTP {status}")


def refusal(status: int, error: dict[str, Any]) -> Rejected:
    message = str(error["message"])
    return (OtherRecord if error.get("code") == "other_record" else Rejected)(status, message)
