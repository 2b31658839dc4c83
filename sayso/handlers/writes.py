"""The ways to append a version, and the events that claim each."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal

from sayso.handlers.state import Decision, State
from sayso.language.secrets import is_machine_credential, looks_secret
from sayso.schemas import limits
from sayso.schemas.base import ActorKind, Card
from sayso.schemas.claims import Act, acts
from sayso.schemas.records import Item, Ref, Write
from sayso.schemas.results import Event, Flagged, Restored, Revoked, Settled, Updated

COMPANION = "Companion"
_OF_ONE_STATE: dict[str, Any] = {"reason": None, "left_as": None, "used_for": None, "split_into": 0}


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
    fields: dict[str, Any] = {
        "said_at": now,
        "source": speaker.source,
        "author": speaker.member,
        "proposed_by": speaker.member if kind == "human" else name,
        **traits,
    }
    fields = read_from(state, text, fields["source"]) | fields
    item = Item(
        engagement_id=state.engagement_id,
        number=number,
        version=1,
        state="held",
        content=text,
        seq=state.seq,
        client=speaker.client,
        **fields,
    )
    return Write(_as_of_today(state, item), kind, name, authority)


def read_from(state: State, text: str, source: str | None) -> dict[str, Any]:
    """The fields that follow from a note's words."""
    marks = state.marks(text)
    return marks._asdict() | {"secret": marks.secret or bool(source and looks_secret(source))}


def credit(state: State, item: Item, person: str) -> dict[str, Any]:
    """The field that says that the item's words are now this person's."""
    return {"worded_by": None if person == (item.author or state.owner) else person}


def revised(state: State, item: Item, /, **changes: Any) -> Item:
    changes["version"] = item.version + 1
    if item.engagement_id == state.engagement_id:  # a seq means nothing in another engagement
        changes |= {"seq": state.seq, "client": state.speaker.client}
    if changes.get("state", item.state) != item.state:
        changes = _OF_ONE_STATE | changes
    return _as_of_today(state, item._replace(**changes))


def _as_of_today(state: State, item: Item) -> Item:
    lapsed = item.until is not None and item.until < state.today
    return item if lapsed == item.lapsed else item._replace(lapsed=lapsed)


def place_for(state: State, position: int = 0) -> float:
    """After every note that an earlier turn filed."""
    return state.seq + position / 10_000


def revise(state: State, *changes: tuple[Item, Item]) -> Decision:
    """Appends the second of each pair. The claims follow from how it differs from the first."""
    groups: dict[tuple[Act, str], list[Item]] = {}
    alone: list[Event] = []
    for before, after in changes:
        for act in acts(before, after):
            if act == "updated":
                alone.append(Updated(card=after.card, before=before.content, state=after.state))
            else:
                groups.setdefault((act, after.state if act == "restored" else ""), []).append(after)
    events = [event for (act, _), items in groups.items() for event in _claim(state, act, items)]
    speaker = state.speaker
    writes = tuple(Write(after, speaker.kind, speaker.name) for _, after in changes)
    return Decision((*alone, *events), writes)


def amend(state: State, items: Sequence[Item], /, **changes: Any) -> Decision:
    return revise(state, *((item, revised(state, item, **changes)) for item in items))


def settle(
    state: State,
    items: Sequence[Item],
    to: Literal["committed", "discarded", "retracted"],
    **why: Any,
) -> Decision:
    return amend(state, items, state=to, **why)


def withdraw(state: State, grants: Sequence[Item]) -> Decision:
    """Retracts standing grants and discards held ones."""
    decision = Decision()
    for grant in grants:
        after = revised(state, grant, state="retracted" if grant.state != "held" else "discarded")
        write = Write(after, state.speaker.kind, state.speaker.name)
        decision += Decision((_revoked(state, after),), (write,))
    return decision


def cards(items: Sequence[Item]) -> tuple[Card, ...]:
    return tuple(item.card for item in items[: limits.NUMBERS_LISTED])


def keys(items: Iterable[Item]) -> tuple[int, ...]:
    """Those that state a machine's credential, which is worth erasing."""
    return tuple(i.number for i in items if i.secret and is_machine_credential(i.content))


def _claim(state: State, act: Act, items: Sequence[Item]) -> list[Event]:
    shown, count, now_in = cards(items), len(items), items[0].state
    match act:
        case "saved":
            return [Settled(state="committed", cards=shown, count=count, secret=keys(items))]
        case "discarded" | "retracted":
            return [Settled(state=act, cards=shown, count=count)]
        case "restored":
            back: Literal["held", "committed"] = "held" if now_in == "held" else "committed"
            return [Restored(state=back, cards=shown, count=count)]
        case (
            "pinned" | "unpinned" | "widened" | "narrowed" | "filed" | "dated" | "kept" | "guarded"
        ):
            states = tuple(item.state for item in items[: len(shown)])
            return [Flagged(how=act, cards=shown, count=count, states=states)]
        case "revoked":
            return [_revoked(state, item) for item in items]
        case _:
            raise ValueError(f"{act} is no revision")


def _revoked(state: State, grant: Item) -> Revoked:
    elsewhere = None if grant.engagement_id == state.engagement_id else grant.engagement
    to: Literal["retracted", "discarded"]
    to = "retracted" if grant.state == "retracted" else "discarded"
    return Revoked(card=grant.card, state=to, elsewhere=elsewhere)
