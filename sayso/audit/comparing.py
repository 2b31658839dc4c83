"""Where a replayed step differs from the recorded one."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from sayso.audit.recording import Recorded
from sayso.schemas.intents import Intent
from sayso.schemas.replies import Reply
from sayso.schemas.steps import StepResult
from sayso.store.rows import BriefRow, StepRow, VersionRow

Kind = Literal["rows", "reply", "wording", "stream"]


class Mismatch(NamedTuple):
    kind: Kind
    what: str
    recorded: Any = None
    replayed: Any = None


def compare_rows(
    recorded: Recorded, step: StepRow, versions: Sequence[VersionRow], briefs: Sequence[BriefRow]
) -> Mismatch | None:
    old = recorded.step
    if (old, sorted(recorded.versions, key=_key), recorded.briefs) == (
        step,
        sorted(versions, key=_key),
        briefs,
    ):
        return None
    before = _described(old, recorded.versions, recorded.briefs)
    after = _described(step, versions, briefs)
    # A later release may write the same step with one more field, and so to another hash.
    if (old.intent, old.result) == (step.intent, step.result):
        before |= {"digest": old.digest.hex(), "hash": old.hash.hex()}
        after |= {"digest": step.digest.hex(), "hash": step.hash.hex()}
    return _first_difference("rows", "", before, after)


def compare_reply(recorded: Recorded, reply: Reply) -> Mismatch | None:
    if recorded.reply is None:
        return None if recorded.awaits_reply else Mismatch("reply", "the reply is missing")
    if recorded.reply == reply.model_dump_json(exclude={"held"}):
        return None
    try:
        stored = Reply.model_validate_json(recorded.reply)
    except ValidationError:
        return Mismatch("reply", "the reply cannot be read")
    data = (
        r.model_dump(mode="json", exclude={"held", "companion_message"}) for r in (stored, reply)
    )
    messages = stored.companion_message, reply.companion_message
    return _first_difference("reply", "reply", *data) or _first_difference(
        "wording", "reply.companion_message", *messages
    )


def _key(row: VersionRow) -> tuple[int, int, int]:
    return row.engagement_id, row.number, row.version


def _described(
    step: StepRow, versions: Sequence[VersionRow], briefs: Sequence[BriefRow]
) -> dict[str, Any]:
    described = {
        "versions": [row._asdict() for row in sorted(versions, key=_key)],
        "briefs": [row._asdict() for row in briefs],
        "intent": Intent.model_validate_json(step.intent),
        "result": StepResult.model_validate_json(step.result),
        "final": step.final,
    }
    return dict(to_jsonable_python(described, bytes_mode="hex"))


def _first_difference(kind: Kind, path: str, old: Any, new: Any) -> Mismatch | None:
    if old == new:
        return None
    parts: list[tuple[str, Any, Any]] = []
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        parts = [(f"{path}.{key}".lstrip("."), old[key], new[key]) for key in old]
    elif isinstance(old, list) and isinstance(new, list):
        pairs = enumerate(zip_longest(old, new))
        parts = [(f"{path}[{index}]", *pair) for index, pair in pairs]
    found = (_first_difference(kind, *part) for part in parts)
    return next(filter(None, found), Mismatch(kind, f"{path} differs", old, new))
