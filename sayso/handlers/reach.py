"""What a reader may see of notes. Turns and routes both go by this."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from sayso.handlers.state import State
from sayso.language.secrets import looks_secret
from sayso.schemas.records import NO_WORDS, Item
from sayso.schemas.steps import Focus

OF_ITS_ENGAGEMENT: dict[str, Any] = dict.fromkeys(
    ("source", "topic", "proposed_by", "author", "worded_by")
)
"""What is taken off a note that an assistant is given from another engagement."""


def is_secret(item: Item) -> bool:
    """The words are read again, because an earlier release flagged fewer credentials."""
    words = item.content, item.source, item.topic, item.reason
    return item.secret or (not item.cleared and any(map(looks_secret, filter(None, words))))


class Viewer(NamedTuple):
    engagement_id: int
    today: str
    agent: bool = False
    narrow: bool = False
    joined: int = 0
    """For a member, the seq of the turn that let them in."""
    called: str | None = None
    """A member's name for the engagement, if cards should have that."""

    @property
    def kind(self) -> Literal["owner", "agent", "narrow"]:
        return "narrow" if self.narrow else "agent" if self.agent else "owner"

    def knows_of(self, item: Item) -> bool:
        """A member knows nothing of the owner's other engagements, or of drafts that were
        discarded before they joined."""
        if item.engagement_id != self.engagement_id:
            return not self.joined and (item.everywhere or bool(item.grant) or not self.narrow)
        return item.state != "discarded" or item.seq >= self.joined

    def sees(self, item: Item) -> Item:
        if self.called:
            item = item._replace(engagement=self.called)
        if item.until and item.until < self.today:
            item = item._replace(lapsed=True)
        if self.narrow and item.engagement_id != self.engagement_id:
            item = item._replace(engagement="", **OF_ITS_ENGAGEMENT)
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
            if self.knows_of(item) and not (self.agent and seen.secret):
                found.append(seen)
        return tuple(found)


def as_seen(state: State) -> State:
    """The state that a handler decides on: it cannot tell an agent what it is not given."""
    speaker = state.speaker
    agent = speaker.kind == "agent"
    lapsing = (item.until for item in state.items.values())
    if speaker.is_the_owner and not (state.found or state.near or any(lapsing)):
        return state
    if speaker.role is None:
        return replace(state, items={}, foreign_grants=(), found=(), near=(), focus=Focus())
    viewer = Viewer(state.engagement_id, state.today, agent, speaker.narrow, speaker.joined)
    found = viewer.finds(state.found, state.items.values())
    total = state.findings.total - len(state.found) + len(found)
    # What they had in view before they left and joined again may be hidden from them now.
    from_before = state.focus.seq < speaker.joined and not state.earlier
    return replace(
        state,
        focus=Focus() if from_before else state.focus,
        items={n: viewer.sees(item) for n, item in state.items.items() if viewer.knows_of(item)},
        foreign_grants=tuple(map(viewer.sees, filter(viewer.knows_of, state.foreign_grants))),
        found=found,
        near=viewer.finds(state.near, state.items.values()),
        findings=state.findings.model_copy(update={"total": total}),
    )
