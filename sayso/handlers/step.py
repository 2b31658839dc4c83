"""One step of a turn: the human gate, the verb's handler, and what every verb has in common."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sayso.handlers import focus
from sayso.handlers.authority import beyond, grant_for, may_write
from sayso.handlers.choosing import ALREADY, continues
from sayso.handlers.hidden import cleaned
from sayso.handlers.needs import Needs
from sayso.handlers.reach import as_seen
from sayso.handlers.state import Decision, State, say
from sayso.handlers.verbs import ENTRIES
from sayso.schemas import limits
from sayso.schemas.base import Outcome
from sayso.schemas.intents import Change, Command, ConfirmReading, Hold, Render
from sayso.schemas.members import as_others_say, at_least
from sayso.schemas.records import Brief, Item, Write
from sayso.schemas.results import Divided, Event, Failed, HiddenText, Refused
from sayso.schemas.steps import Focus

_OVERTAKEN = {"stale", "moved", "moved_since", "changed_unseen", *ALREADY.values()}
_WORST_ESCAPE = 6
_CARD_CHARS = 1_200
"""More than the rest of a card takes, when its text mentions no day."""


class Verdict(NamedTuple):
    """Everything that the shell appends for one step."""

    events: tuple[Event, ...]
    outcome: Outcome | None
    writes: tuple[Write, ...]
    brief: Brief | None
    remaining: tuple[Command, ...]
    focus: Focus
    tray: list[Item]
    held_notes: int
    held_total: int


def needs(state: State, command: Command) -> Needs:
    entry = ENTRIES[command.verb]
    allowed = entry.agents or state.speaker.kind == "human"
    wanted = entry.needs(state, cleaned(command, [])) if allowed else Needs()
    wanted.numbers.update(number for event in state.earlier for number in event.named)
    return wanted


def decide(state: State, commands: Sequence[Command], now: datetime) -> Verdict:
    command, *later = commands
    state = as_seen(replace(state, words="") if later else state)
    doubtful = command.commands if isinstance(command, ConfirmReading) else ()
    if max(len(commands), len(doubtful)) > limits.COMMANDS_PER_TURN and not state.earlier:
        return _conclude(state, say(Refused(reason="too_many_commands")), (), now)
    entry = ENTRIES[command.verb]
    if not entry.agents and state.speaker.kind != "human":
        return _conclude(state, say(Refused(reason="not_human")), later, now)
    if not at_least(state.speaker.role, entry.role):
        return _conclude(state, say(beyond(state.speaker.role)), later, now)

    decision = _within_role(state, _without_hidden_text(state, command, now))
    remaining = [*decision.then, *later]
    fact = vars(command).get("passing_fact")  # a model's getattr is slow to miss
    person = state.speaker.kind == "human" and state.speaker.role != "reader"
    if fact and person and grant_for(state, "take_notes"):
        remaining.insert(0, Hold(text=fact, in_passing=True))
    if _changes_memory(state, decision.writes) and grant_for(state, "render"):
        # Last, and once: a brief is of memory as the whole turn leaves it.
        remaining = [c for c in remaining if not (isinstance(c, Render) and c.unasked)]
        if not any(isinstance(c, Render) for c in remaining):
            remaining.append(Render(unasked=True))
    return _conclude(state, decision, remaining, now, continued=continues(command))


def fail(state: State, now: datetime) -> Verdict:
    """Ends the turn here. Its earlier steps stand, and the reply still reports them."""
    return _conclude(as_seen(state), say(Failed()), (), now)


def _within_role(state: State, decision: Decision) -> Decision:
    """Refuses it whole if any write is beyond the speaker, and names who got to an item first."""
    role, member = state.speaker.role, state.speaker.member
    for write in decision.writes if member else ():
        if not may_write(role, member, state.items.get(write.item.number), write.item):
            return say(beyond(role))

    def with_names(event: Event) -> Event:
        if event.type != "refused" or event.reason not in _OVERTAKEN:
            return event
        people = {state.items[n].changed_by for n in event.numbers if n in state.items} - {member}
        names = (person or as_others_say(state.owner) for person in people)
        return event.model_copy(update={"by": tuple(sorted(names))})

    if any(event.type == "refused" for event in decision.events):
        return replace(decision, events=tuple(map(with_names, decision.events)))
    return decision


def _without_hidden_text(state: State, command: Command, now: datetime) -> Decision:
    entry, speaker = ENTRIES[command.verb], state.speaker
    kinds: list[str] = []
    if entry.writes:
        command, source = cleaned((command, speaker.source), kinds)
    if not kinds:
        return entry.decide(state, command, now)
    notice = say(HiddenText(kinds=tuple(dict.fromkeys(kinds))))
    text = command.edit.new if isinstance(command, Change) else vars(command).get("text")
    if speaker.kind == "agent" or (text is not None and not text.strip()):
        return notice + say(Refused(reason="hidden_text"))
    state = replace(state, speaker=speaker._replace(source=source or None))
    return entry.decide(state, command, now) + notice


def _changes_memory(state: State, writes: Sequence[Write]) -> bool:
    def saved(item: Item | None) -> str | None:
        return item.content if item and item.state == "committed" else None

    notes = (write.item for write in writes if not write.item.grant)
    return any(saved(note) != saved(state.items.get(note.number)) for note in notes)


def _conclude(
    state: State,
    decision: Decision,
    remaining: Sequence[Command],
    now: datetime,
    *,
    continued: bool = False,
) -> Verdict:
    question, notice = focus.question_after(state, decision, now)
    events = (*decision.events, *notice)

    items = dict(state.items)
    held_notes = state.held_notes
    for item in (write.item for write in decision.writes):
        if item.engagement_id == state.engagement_id:
            held_notes += _is_held_note(item) - _is_held_note(items.get(item.number))
            items[item.number] = item
    held = [item for _, item in sorted(items.items()) if item.state == "held"]
    tray = _within_bytes(held[: limits.TRAY_SHOWN])

    kept = focus.lasting(state, decision, question)
    if remaining:
        in_view = state.focus.model_copy(update=kept)
    else:
        in_view = focus.after_turn(state, (*state.earlier, *events), items, tray, kept)
    return Verdict(
        events=events,
        outcome=_outcome(events, continued and any(event.claims for event in state.earlier)),
        writes=decision.writes,
        brief=decision.brief,
        remaining=tuple(remaining),
        focus=in_view,
        tray=tray,
        held_notes=held_notes,
        held_total=held_notes + sum(1 for item in held if item.grant),
    )


def _outcome(events: Sequence[Event], settled_earlier: bool) -> Outcome | None:
    outcomes = [event.outcome for event in events if event.outcome and not settled_earlier]
    if any(isinstance(event, Divided) for event in events):
        return "held"
    return "asked" if "asked" in outcomes else next(iter(outcomes), None)


def _within_bytes(tray: list[Item]) -> list[Item]:
    chars = sum(len(item.content) + len(item.source or "") + 50 * len(item.dates) for item in tray)
    chars += sum(len(item.topic or "") + len(item.reason or "") for item in tray)
    if _WORST_ESCAPE * chars + _CARD_CHARS * len(tray) <= limits.TRAY_BYTES:
        return tray
    room = limits.TRAY_BYTES - 1
    for count, item in enumerate(tray):
        room -= len(item.card.model_dump_json().encode()) + 1
        if room < 0:
            return tray[:count]
    return tray


def _is_held_note(item: Item | None) -> bool:
    return item is not None and item.state == "held" and not item.grant
