"""What some writes would do, for a question that shows it first."""

from collections.abc import Sequence

from sayso.handlers.state import State
from sayso.handlers.writes import cards
from sayso.schemas.claims import Act, acts
from sayso.schemas.records import Item, Write
from sayso.schemas.results import Planned


def plan_of(state: State, writes: Sequence[Write], *, goes_on: bool = False) -> list[Planned]:
    """`state` is from before the writes, so a plan quotes no version that does not exist."""
    known = {item.ref[:2]: item for item in (*state.items.values(), *state.foreign_grants)}
    plan: list[Planned] = []
    groups: dict[Act, list[Item]] = {}
    told: dict[Act, str | None] = {}
    new: dict[int, Item] = {}
    for item in {write.item.ref[:2]: write.item for write in writes}.values():
        before = known.get(item.ref[:2])
        if before is None:
            new[item.number] = item
            continue
        for act in acts(before, item):
            if act == "updated":
                plan.append(Planned(act=act, cards=(before.card,), after=item.content))
            else:
                groups.setdefault(act, []).append(before)
                told[act] = item.topic if act == "filed" else item.until if act == "dated" else None
    for act, items in groups.items():
        shown = cards(items)
        plan.append(Planned(act=act, cards=shown, count=len(items), to=told[act], goes_on=goes_on))
    for item in new.values():
        plan.append(
            Planned(act="saved" if item.state == "committed" else "held", after=item.content)
        )
    return plan
