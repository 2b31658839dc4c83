"""What a handler is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from sayso.schemas.base import Role
from sayso.schemas.findings import Findings
from sayso.schemas.intents import Command
from sayso.schemas.records import Brief, Item, Marks, Write
from sayso.schemas.replies import TopicCount
from sayso.schemas.results import Event, Moment
from sayso.schemas.steps import Focus, Question


class Speaker(NamedTuple):
    kind: Literal["human", "agent"]
    name: str
    client: str
    seen_seq: int | None = None
    narrow: bool = False
    """An agent whose token is for this engagement alone."""
    time_zone: str = "UTC"
    source: str | None = None
    member: str | None = None
    """Who speaks, or whose agent does, if that is not the owner."""
    role: Role | None = "owner"
    """None for someone who was removed while their turn waited."""
    joined: int = 0

    @property
    def is_the_owner(self) -> bool:
        return self.kind == "human" and self.member is None

    @property
    def decides(self) -> bool:
        return self.kind == "human" and self.role in ("editor", "owner")

    def has_seen(self, seq: int) -> bool:
        return self.seen_seq is None or seq <= self.seen_seq


class Touch(NamedTuple):
    """What one turn did to one item."""

    before: Item | None
    left: Item
    at: datetime


@dataclass(slots=True)
class State:
    """The part of one engagement that one command needs: see `Needs`."""

    engagement_id: int
    name: str
    seq: int
    speaker: Speaker
    marks: Callable[[str], Marks]
    today: str
    """The speaker's day, in ISO form."""
    owner: str = ""
    words: str = ""
    """What a person said, if the turn is speech and this command is the last of it."""
    last_number: int = 0
    held_notes: int = 0
    last_brief: int = 0
    focus: Focus = field(default_factory=Focus)
    items: dict[int, Item] = field(default_factory=dict)
    """By number. Always has the head of the tray and every held or standing grant."""
    foreign_grants: tuple[Item, ...] = ()
    """Held or standing `everywhere` grants of the operator's other engagements."""
    earlier: tuple[Event, ...] = ()
    """What the earlier steps of this turn did."""
    seen_tray: tuple[int, ...] | None = ()
    """The tray as this client last saw it; None if it was too long to be shown whole."""
    share_ends: int | None = None
    """Where the loaded share of the tray ends, if more is held after it."""
    findings: Findings = Findings()  # noqa: RUF009 (frozen)
    found: tuple[Item, ...] = ()
    """The best of the findings; or the latest saved notes, newest first; or a brief's."""
    near: tuple[Item, ...] = ()
    brief_notes: int = 0
    saved_notes: int = 0
    """How many there are, as far as they were counted."""
    waiting: int = 0
    """How many drafts the speaker, an agent, has waiting here."""
    members: Mapping[str, Role] = field(default_factory=dict)
    topics: tuple[TopicCount, ...] = ()
    moments: Mapping[int, tuple[Moment, ...]] = field(default_factory=dict)
    touches: tuple[Touch, ...] = ()
    """Of the turn to undo, by number."""
    copies: tuple[Item, ...] = ()
    """What must be erased along with the items named."""

    @property
    def tray(self) -> list[Item]:
        return [item for _, item in sorted(self.items.items()) if item.state == "held"]

    def open_question(self, now: datetime) -> Question | None:
        question = self.focus.question
        return question if question and now < question.prompt.expires_at else None


@dataclass(frozen=True, slots=True)
class Decision:
    events: tuple[Event, ...] = ()
    writes: tuple[Write, ...] = ()
    brief: Brief | None = None
    question: Question | Literal["answered", "kept"] | None = None
    """A new question, or what becomes of the open one. None drops it."""
    then: tuple[Command, ...] = ()
    """Commands to run next, each as a step on its own verb's worker."""
    more: Command | Literal["none"] | None = None
    """What "more" would run now. None leaves that as it was."""

    def __add__(self, other: "Decision") -> "Decision":
        return Decision(
            self.events + other.events,
            self.writes + other.writes,
            other.brief or self.brief,
            other.question or self.question,
            self.then + other.then,
            other.more or self.more,
        )


def day_of(moment: datetime, zone: str) -> str:
    return moment.astimezone(ZoneInfo(zone)).date().isoformat()


def say(*events: Event) -> Decision:
    """A decision that writes nothing."""
    return Decision(events)
