"""Who may do what."""

from sayso.handlers.state import State
from sayso.schemas.base import Capability, Role
from sayso.schemas.members import at_least
from sayso.schemas.records import Item, Ref
from sayso.schemas.results import DRAFTS_WAITING, Reason, Refused


def live_grants(state: State) -> list[Item]:
    """The held and standing grants that cover this engagement."""
    own = (item for item in state.items.values() if item.grant)
    live = [item for item in own if item.state in ("held", "committed")]
    return sorted([*live, *state.foreign_grants], key=lambda item: item.ref)


def standing_grants(state: State) -> list[Item]:
    return [item for item in live_grants(state) if item.state == "committed"]


def grant_for(state: State, capability: Capability) -> Item | None:
    """The standing grant to act under. This engagement's own outranks one for everywhere."""
    by_scope = {
        item.grant.scope: item
        for item in standing_grants(state)
        if item.grant and item.grant.capability == capability
    }
    return by_scope.get("engagement") or by_scope.get("everywhere")


def acts_unasked(grant: Item) -> bool:
    return grant.grant is not None and grant.grant.approval_mode == "pre_authorized"


def may_propose(state: State) -> Ref | Refused | None:
    """The grant under which an agent holds a draft, or why it may not. A human needs none."""
    if not at_least(state.speaker.role, "contributor"):
        return beyond(state.speaker.role)
    if state.speaker.kind == "human":
        return None
    grant = grant_for(state, "take_notes")
    if grant is None:
        return Refused(reason="no_authority")
    return grant.ref if state.waiting < DRAFTS_WAITING else Refused(reason="too_many_waiting")


def may_write(role: Role | None, member: str | None, before: Item | None, after: Item) -> bool:
    """Whether a person in this role may append this version. The audit asks the same."""
    if role == "owner":
        return True
    if before is None:
        return at_least(role, "contributor") and not after.about_me
    # What reaches beyond this engagement, or opens it to agents, is the owner's alone.
    reach = after.everywhere or before.everywhere or after.about_me != before.about_me
    own_draft = before.author == member and {before.state, after.state} <= {"held", "discarded"}
    if reach or after.state == "erased" or after.cleared > before.cleared:
        return False
    return at_least(role, "contributor") if own_draft else role == "editor" and not after.grant


def beyond(role: Role | None) -> Refused:
    """The refusal of what a role may not do."""
    reasons: dict[Role | None, Reason] = {
        "reader": "as_reader",
        "contributor": "as_contributor",
        "editor": "as_editor",
    }
    return Refused(reason=reasons.get(role, "not_a_member"))
