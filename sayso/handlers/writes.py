"""The two ways to append a version: hold something new, or revise what is there."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from sayso.handlers.state import Decision, State
from sayso.schemas import limits
from sayso.schemas.base import ActorKind
from sayso.schemas.records import Item, Ref, Write
from sayso.schemas.results import Revoked, Settled

COMPANION = "Companion"


def hold(
    state: State,
    number: int,
    text: str,
    now: datetime,
    *,
    authority: Ref | None = None,
    unasked: bool = False,
    **traits: Any,
) -> Write:
    speaker = state.speaker
    kind: ActorKind
    kind, name = ("companion", COMPANION) if unasked else (speaker.kind, speaker.name)
    item = Item(
        engagement_id=state.engagement_id,
        number=number,
        version=1,
        state="held",
        content=text,
        proposed_by=None if kind == "human" else name,
        seq=state.seq,
        client=speaker.client,
        said_at=now,
        **traits,
    )
    return Write(item=item, actor_kind=kind, actor_name=name, authority=authority)


def revise(state: State, item: Item, /, **changes: Any) -> Write:
    changes["version"] = item.version + 1
    if item.engagement_id == state.engagement_id:  # a seq means nothing in another engagement
        changes |= {"seq": state.seq, "client": state.speaker.client}
    return Write(
        item=item._replace(**changes),
        actor_kind=state.speaker.kind,
        actor_name=state.speaker.name,
    )


def settle(
    state: State, items: Sequence[Item], to: Literal["committed", "discarded", "retracted"]
) -> Decision:
    if not items:
        return Decision()
    writes = tuple(revise(state, item, state=to) for item in items)
    cards = tuple(write.item.card for write in writes[: limits.NUMBERS_LISTED])
    return Decision((Settled(state=to, cards=cards, count=len(writes)),), writes)


def withdraw(state: State, grants: Sequence[Item]) -> Decision:
    """Retracts standing grants and discards held ones."""
    decision = Decision()
    for grant in grants:
        to: Literal["retracted", "discarded"]
        to = "retracted" if grant.state == "committed" else "discarded"
        write = revise(state, grant, state=to)
        elsewhere = None if grant.engagement_id == state.engagement_id else grant.engagement
        event = Revoked(card=write.item.card, state=to, elsewhere=elsewhere)
        decision += Decision((event,), (write,))
    return decision
