"""Which state a command needs, so that a turn costs the same however much is stored."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from sayso.handlers.state import State
from sayso.schemas import limits
from sayso.schemas.findings import Described, Quest
from sayso.schemas.intents import Command, Target

ITEMS_WRITTEN = 500
SHARE_BYTES = 1024 * 1024
"""What one step takes of a long tray. Other engagements have their turn between steps."""


class Share(NamedTuple):
    """Held notes after a number: up to `size` of them, in about SHARE_BYTES."""

    after: int
    size: int


@dataclass
class Needs:
    """Besides what every command gets: the head of the tray, the grants, and the items that
    earlier steps of its turn named."""

    numbers: set[int] = field(default_factory=set)
    ranges: list[tuple[int, int]] = field(default_factory=list)
    share: Share | None = None
    seen_tray: bool = False
    fingerprints: list[int] = field(default_factory=list)
    latest_saved: int = 0
    saved_notes: int = 0
    """Count them, up to this many."""
    latest_brief: int = 0
    """This many of its notes."""
    waiting: bool = False
    moments: list[int] = field(default_factory=list)
    touches: tuple[int, int] | None = None
    """What the turn with this seq did to the items after this number."""
    copies_of: list[int] = field(default_factory=list)
    """The other items that hold the words of these."""
    every_item: bool = False
    members: bool = False
    topics: bool = False
    filed_under: str | None = None
    """The first ITEMS_WRITTEN notes of this topic, and one more."""
    later_notes: bool = False
    """The saved notes that may outdate those found, or those in `numbers`."""
    later: Callable[[State], Needs] | None = None
    """What more it needs, once the rest is loaded."""

    @property
    def tray_head(self) -> int:
        """Enough held notes to fill the reply's tray after the named ones have left it."""
        spanned = sum(high - low + 1 for low, high in self.ranges)
        if self.touches or self.seen_tray:
            spanned += ITEMS_WRITTEN if self.touches else limits.TRAY_SHOWN
        if self.share:
            spanned += limits.TRAY_SHOWN
        return limits.TRAY_SHOWN + len(self.numbers) + min(spanned, limits.ITEMS_PER_STEP)

    def older(self, state: State) -> set[int]:
        if not self.later_notes:
            return set()
        found = (*state.found, *state.near)
        return self.numbers | {i.number for i in found if i.engagement_id == state.engagement_id}

    def __or__(self, other: Needs) -> Needs:
        both = vars(other).copy()
        for name, mine in vars(self).items():
            if isinstance(mine, set):
                both[name] = mine | both[name]
            elif isinstance(mine, list):
                both[name] = mine + both[name]
            elif mine:
                comparable = both[name] and isinstance(mine, int | Share)
                both[name] = max(mine, both[name]) if comparable else mine
        return Needs(**both)


class Aimed(Protocol):
    @property
    def target(self) -> Target | None: ...


def target_of(command: Command) -> Target | None:
    target: Target | None = vars(command).get("target")  # a model's getattr is slow to miss
    return target


def nothing(state: State, command: object) -> Needs:
    return Needs()


def later_notes(state: State, command: object) -> Needs:
    return Needs(later_notes=True)


def in_view(state: State, command: object = None) -> Needs:
    """What the last reply to this client was about."""
    focus = state.focus
    numbers = {focus.addressed or 0, focus.subject or 0, *focus.shown, *focus.named}
    if focus.question:
        numbers.update(ref.number for ref in focus.question.about)
    return Needs(numbers=numbers - {0})


def its_target(state: State, command: Aimed) -> Needs:
    return for_target(state, command.target) if command.target else Needs()


def for_target(state: State, target: Target) -> Needs:
    match target.kind:
        case "numbers":
            wanted = Needs(numbers=set(target.numbers), ranges=list(target.ranges))
        case "that" | "outdated":
            wanted = in_view(state)
        case "positions" | "middle":
            wanted = in_view(state) | Needs(seen_tray=True)
        case "all" | "both" | "rest" | "those" | "description":
            wanted = in_view(state)
            whole = target.kind == "description" or target.about or target.count
            wanted.share = Share(target.after, limits.ITEMS_PER_STEP if whole else ITEMS_WRITTEN)
    for exception in target.excluding:
        wanted |= for_target(state, exception)
    return wanted


def no_search(command: object) -> None:
    return None


def described(command: Aimed) -> Quest | None:
    """A description may name a saved note, which only search can find."""
    target = command.target
    return Described(target.description) if target and target.kind == "description" else None
