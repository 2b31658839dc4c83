"""Which state a command needs, so that a turn costs the same however much is stored."""

from dataclasses import dataclass, field

from sayso.handlers.likeness import fingerprint, topic
from sayso.handlers.state import State
from sayso.schemas import intents, limits
from sayso.schemas.intents import Command, Target

RECENT_NOTES = 5
MIDDLE = "middle"
"""A description that names a place, unless a held note has the word."""


@dataclass(slots=True)
class Needs:
    numbers: set[int] = field(default_factory=set)
    ranges: list[tuple[int, int]] = field(default_factory=list)
    tray_after: int | None = None
    """A step's worth of held notes after this number, besides the head of the tray."""
    fingerprints: list[int] = field(default_factory=list)
    topic: int | None = None
    latest_saved: int = 0

    @property
    def tray_head(self) -> int:
        """Enough held notes to fill the reply's tray after the named ones have left it."""
        return limits.TRAY_SHOWN + len(self.numbers) + (limits.ITEMS_PER_STEP if self.ranges else 0)


def target_of(command: Command) -> Target | None:
    if isinstance(command, intents.Converse) and command.proposal:
        return target_of(command.proposal)
    target: Target | None = vars(command).get("target")  # a model's getattr is slow to miss
    return target


def needs_seen_tray(command: Command) -> bool:
    target = target_of(command)
    parts = (target, *target.excluding) if target else ()
    return any(part.positions or part.description.casefold() == MIDDLE for part in parts)


def needs(state: State, command: Command) -> Needs:
    """`state` has everything but its items."""
    wanted = Needs(numbers={number for event in state.earlier for number in event.named})
    match command:
        case intents.Hold():
            wanted.fingerprints = [fingerprint(command.text)]
            wanted.topic = topic(command.text)
        case intents.ImportNotes():
            wanted.fingerprints = [fingerprint(note) for note in command.notes]
        case intents.Orient():
            wanted.latest_saved = RECENT_NOTES
        case intents.Render():
            wanted.latest_saved = limits.BRIEF_NOTES + 1
        case intents.Affirm() | intents.Decline():
            wanted.numbers |= _in_view(state) | {ref.number for ref in state.focus.listed}
    if target := target_of(command):
        for part in (target, *target.excluding):
            _add_target(wanted, state, part)
    return wanted


def _add_target(wanted: Needs, state: State, target: Target) -> None:
    if target.kind == "numbers":
        wanted.numbers.update(target.numbers)
        wanted.ranges += target.ranges
        return
    wanted.numbers |= _in_view(state)
    if target.kind == "positions":
        wanted.numbers.update(state.seen_tray or ())
    elif target.kind != "that":
        wanted.tray_after = wanted.tray_after or target.after


def _in_view(state: State) -> set[int]:
    numbers = {state.focus.addressed} if state.focus.addressed else set()
    if state.focus.question:
        numbers.update(ref.number for ref in state.focus.question.about)
    return numbers
