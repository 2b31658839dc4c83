"""What each person in a shared engagement gets of a reply. It is stored once, for its sender."""

from typing import Any

from pydantic_core import from_json, to_json

from sayso.bridge.context import Visit
from sayso.schemas.replies import Reply

_FOR_EVERYONE = {"seq", "member", "mark", "held", "held_total", "written", "seated", "imported"}


def heard(reply: Reply, visit: Visit) -> Reply:
    if reply.member != visit.caller.member:
        return overheard(reply)
    return Reply.model_validate(_renamed(reply.model_dump(), visit)) if reply.member else reply


def wrote(reply: Reply) -> bool:
    return bool(reply.written or reply.seated or reply.imported or reply.erased)


def overheard(reply: Reply) -> Reply:
    """Only what the turn did to the notes and the members. The rest may be personal."""
    verb = reply.intent if wrote(reply) else "general_conversation"
    return Reply(
        **{name: getattr(reply, name) for name in _FOR_EVERYONE},
        turn_id="",
        classified_intent=verb,
        intent=verb,
        outcome=reply.outcome if wrote(reply) else "answered",
        companion_message="",
        erased=reply.erased,
        overheard=True,
    )


class Removed(Exception):
    """The listener is no longer a member. Frames go in order, so they hear nothing later."""


def frame_for(frame: str, visit: Visit) -> str | None:
    """None for a frame that is not theirs to get."""
    member = visit.caller.member
    # Within a JSON string the quotes would be escaped.
    if member is None and '"member":"' not in frame:
        return frame
    fields = from_json(frame)
    if fields["type"] == "erased":
        here = fields["engagement"] == visit.name
        return to_json(_renamed(fields, visit)).decode() if here else None
    if member and fields.get("seated") == {"name": member, "role": None}:
        raise Removed
    if fields.get("member") != member:
        return overheard(Reply.model_validate(fields)).model_dump_json()
    return to_json(_renamed(fields, visit)).decode()


def _renamed(value: Any, visit: Visit) -> Any:
    if isinstance(value, list | tuple):
        return [_renamed(member, visit) for member in value]
    if not isinstance(value, dict):
        return value
    renamed = {name: _renamed(member, visit) for name, member in value.items()}
    if value.get("engagement") == visit.name:
        renamed["engagement"] = visit.called
    return renamed
