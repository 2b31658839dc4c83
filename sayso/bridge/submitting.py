"""What HTTP and the websocket share: checking a turn, and reading its receipt."""

from contextlib import suppress

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from sayso.bridge.context import Parts, Refusal
from sayso.bridge.errors import other_record
from sayso.schemas import limits
from sayso.schemas.orders import read_order
from sayso.schemas.problems import explain
from sayso.schemas.turns import Id, Receipt, Turn
from sayso.store.tokens import Identity

_ID: TypeAdapter[str] = TypeAdapter(Id)


def too_large(turn_id: str | None = None) -> Refusal:
    return Refusal(
        413,
        f"a turn may take {limits.BODY_BYTES} bytes, and its text {limits.TEXT_CHARS} characters",
        turn_id=turn_id,
    )


def read_turn(body: bytes) -> Turn:
    if len(body) > limits.BODY_BYTES:
        raise too_large(_turn_id(body))
    try:
        turn = Turn.model_validate_json(body)
    except ValidationError as error:
        raise Refusal(422, explain(error), turn_id=_turn_id(body)) from None
    if turn.form == "command" and read_order(turn.text).called:
        raise Refusal(422, "someone joins only by accepting an invitation", turn_id=turn.turn_id)
    return turn


def check_room(parts: Parts, caller: Identity, turn: Turn) -> None:
    """Pushes back at the door. What it refuses can be sent again after `retry_after`."""
    if parts.intake.redis_is_full:
        message = "Redis is full, and takes no turn until it drains; send it again shortly"
        raise Refusal(503, message, turn_id=turn.turn_id, retry_after=1)
    if parts.intake.is_behind(caller):
        message = "too many of your turns are waiting for their replies; send it again shortly"
        raise Refusal(429, message, turn_id=turn.turn_id, retry_after=2)
    if wait := parts.rate.wait_for(caller):
        message = f"more than {parts.rate.per_minute} turns a minute; send it again shortly"
        raise Refusal(429, message, turn_id=turn.turn_id, retry_after=round(wait + 0.005, 2))


def check_receipt(receipt: Receipt, turn_id: str) -> None:
    if receipt.status == "conflict":
        raise Refusal(409, "this turn_id was used for other text; take a new one", turn_id=turn_id)
    if receipt.status == "revoked":
        raise Refusal(401, "the token was revoked, and the turn did nothing", turn_id=turn_id)
    if receipt.status == "other_record":
        raise other_record(turn_id)
    if receipt.status == "rejected":
        message = "the turn could not be recorded and did nothing; see `sayso dead-letters`"
        raise Refusal(500, message, turn_id=turn_id)


def _turn_id(body: bytes) -> str | None:
    """Of a refused turn, if it has a readable one, so that its sender can stop waiting."""
    with suppress(ValueError, TypeError, KeyError):
        return _ID.validate_python(from_json(body)["turn_id"])
    return None
