"""What a reader may see of notes. Turns and routes both go by this."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from sayso.handlers.state import State
from sayso.language.secrets import looks_secret
from sayso.schemas.records import NO_WORDS, Item


def is_secret(item: Item) -> bool:
    """The words are read again, because an earlier release flagged fewer credentials."""
    words = item.content, item.source, item.topic, item.reason
    return item.secret or (not item.cleared and any(map(looks_secret, filter(None, words))))


class Viewer(NamedTuple):
    engagement_id: int
    today: str
    agent: bool = False
    narrow: bool = False

    def sees(self, item: Item) -> Item:
        if item.until and item.until < self.today:
            item = item._replace(lapsed=True)
        if self.narrow and item.engagement_id != self.engagement_id:
            item = item._replace(engagement="", source=None, topic=None, proposed_by=None)
            if item.grant:  # its words may name the engagement, and its terms say enough
                item = item._replace(content="")
        if self.agent and is_secret(item):
            item = item._replace(secret=True, **NO_WORDS)
        return item

    def finds(self, items: Iterable[Item], later: Iterable[Item] = ()) -> tuple[Item, ...]:
        """What search found, less any note whose mere presence would confirm a guess. `later`
        has the notes that may outdate them."""
        outdating = [i for i in later if i.outdates and i.state == "committed" and not i.kept]
        found = []
        for item in items:
            foreign = item.engagement_id != self.engagement_id
            seen = self.sees(item)
            if by := [i.number for i in outdating if i.outdates == item.number and not foreign]:
                seen = seen._replace(outdated_by=tuple(sorted(by)))
            personal = self.narrow and foreign and not item.everywhere
            if not (personal or (self.agent and seen.secret)):
                found.append(seen)
        return tuple(found)


def as_seen(state: State) -> State:
    """The state that a handler decides on: it cannot tell an agent what it is not given."""
    speaker = state.speaker
    agent = speaker.kind == "agent"
    if not (agent or state.found or state.near or any(i.until for i in state.items.values())):
        return state
    viewer = Viewer(state.engagement_id, state.today, agent, speaker.narrow)
    found = viewer.finds(state.found, state.items.values())
    total = state.findings.total - len(state.found) + len(found)
    return replace(
        state,
        items={number: viewer.sees(item) for number, item in state.items.items()},
        foreign_grants=tuple(map(viewer.sees, state.foreign_grants)),
        found=found,
        near=viewer.finds(state.near, state.items.values()),
        findings=state.findings.model_copy(update={"total": total}),
    )
