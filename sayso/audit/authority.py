"""Whether a row's actor was entitled to write it.

Each function takes a row of queries/versions.sql or briefs.sql and gives its fault, if any.
"""

from asyncpg import Record

from sayso.handlers.authority import may_write
from sayso.schemas.base import Capability, Role
from sayso.schemas.records import Item
from sayso.store.rows import TurnRow

# Undo can take a note from any state to any other, but a revoked grant stays revoked.
_OF_A_GRANT = {
    "held": {"held", "committed", "discarded", "erased"},
    "committed": {"retracted", "erased"},
    "discarded": {"held", "erased"},
    "retracted": {"erased"},
}


def wrong_actor(row: Record, turn: TurnRow, operator: str, *, decides: bool) -> str | None:
    actor = row["actor_kind"]
    if decides and not actor == turn.actor_kind == "human":
        return "was not decided by a human"
    if actor != "companion" and actor != turn.actor_kind:
        return f"names a {actor} actor, but its turn came from a {turn.actor_kind} one"
    if turn.actor_kind == "human" and turn.actor_name != (turn.member or operator):
        return "was written by someone other than the operator"
    return None


def wrong_role(
    row: Record, role: Role | None, member: str | None, before: Item | None, after: Item
) -> str | None:
    # A piece of a split draft stays its author's. Any other new draft is its speaker's.
    authors = [before.author] if before else [member, *(row["split_from"] or ())]
    if after.author not in authors:
        return "names another author than the person who held it"
    if not may_write(role, member, before, after):
        return f"was written by {member}, who was then {f'only {role}' if role else 'no member'}"
    return None


def wrong_move(version: Record, operator: str) -> str | None:
    before, state = version["state_before"], version["state"]
    if before is None and version["version"] > 1:
        return "revises a version that is missing"
    if before is None:
        allowed = state == "held"
    elif version["kind"] == "grant":
        allowed = state in _OF_A_GRANT.get(before, ())
    else:
        allowed = before != "erased"
    if not allowed:
        return f"cannot go from {before or 'nothing'} to {state}"
    if version["cause_id"] != version["engagement_id"]:
        withdrawal = version["scope"] == "everywhere" and state in ("retracted", "discarded")
        if not withdrawal or version["owner"] != operator:
            return "was written from an engagement that has no say over it"
    return None


def wrong_grant(row: Record, capability: Capability, operator: str) -> str | None:
    """For an act that no human asked for."""
    if row["grant_state"] is None:
        return "names no grant that the record has"
    if row["grant_state"] != "committed":
        return f"rests on a grant that was {row['grant_state']}, not committed"
    if row["grant_capability"] != capability:
        return f"rests on a grant that is not for {capability}"
    if row["actor_kind"] == "companion" and row["grant_mode"] != "pre_authorized":
        return "was not asked for, though its grant says to ask each time"
    shared = row["grant_scope"] == "everywhere" and row["grant_owner"] == operator
    if row["authority"][0] != row["engagement_id"] and not shared:
        return "rests on a grant that does not cover this engagement"
    if not row["grant_begun"]:
        return "rests on a grant that was committed only later"
    if row["grant_ended"]:
        return "rests on a grant that had been revoked"
    return None
