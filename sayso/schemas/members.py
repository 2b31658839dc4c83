"""Who is in a shared engagement, and how the record names them. These names are a stored format."""

from typing import NamedTuple, get_args

from sayso.schemas.base import Role

_ROLES: tuple[Role, ...] = get_args(Role)
_MEMBERS = "\t"
"""Opens the key of a member's client. No name can, so nobody can pass for another's client."""


class Seat(NamedTuple):
    """Someone's place in another person's engagement."""

    engagement_id: int
    owner: str
    called: str
    """Their own name for it."""
    role: Role
    joined: int
    """The seq of the turn that let them in."""


def at_least(role: Role | None, needed: Role) -> bool:
    return role is not None and _ROLES.index(role) >= _ROLES.index(needed)


def actor_name(operator: str, agent: str | None, member: str | None) -> str:
    """Two people may each have an agent of one name."""
    return f"{agent} ({member})" if agent and member else agent or operator


def client_key(member: str | None, agent: str | None, client_id: str | None) -> str:
    """Questions, "it" and undo belong to this."""
    key = f"{agent or ''}/{client_id or ''}"
    return f"{_MEMBERS}{member}/{key}" if member else key


def member_of(client: str) -> str | None:
    return client[1:].partition("/")[0] if client.startswith(_MEMBERS) else None


def as_others_say(owner: str) -> str:
    """The default operator is called "me", which would mislead anyone else."""
    return "the owner" if owner == "me" else owner
