"""One step of a turn: the human gate, the verb's handler, and what every verb has in common."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sayso.handlers import (
    affirm,
    change,
    commit,
    converse,
    decline,
    hold,
    import_notes,
    reads,
    remove,
    render,
    revoke,
)
from sayso.handlers.authority import OPERATOR_ONLY, grant_for
from sayso.handlers.focus import after_turn, question_after
from sayso.handlers.needs import target_of
from sayso.handlers.state import Decision, State, say
from sayso.schemas import limits
from sayso.schemas.base import Outcome, Verb
from sayso.schemas.intents import Command, Hold, Render
from sayso.schemas.records import Brief, Item, Write
from sayso.schemas.results import Event, Failed, Refused, Settled, Updated
from sayso.schemas.steps import Focus

HANDLERS: dict[Verb, Callable[[State, Any, datetime], Decision]] = {
    "add_knowledge": hold.decide,
    "remember_about_me": hold.decide,
    "import_notes": import_notes.decide,
    "show_held": reads.show,
    "commit_assertion": commit.decide,
    "change_assertion": change.decide,
    "discard_held": remove.decide,
    "retract_assertion": remove.decide,
    "affirm": affirm.decide,
    "decline": decline.decide,
    "recall": reads.recall,
    "orient": reads.orient,
    "history": reads.history,
    "show_grants": reads.show,
    "revoke_delegation": revoke.decide,
    "render": render.decide,
    "help": reads.show,
    "general_conversation": converse.decide,
}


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


def decide(state: State, commands: Sequence[Command], now: datetime) -> Verdict:
    command, *later = commands
    if len(commands) > limits.COMMANDS_PER_TURN and not state.earlier:
        return _conclude(state, say(Refused(reason="too_many_commands")), (), now)
    if command.verb in OPERATOR_ONLY and state.speaker.kind != "human":
        return _conclude(state, say(Refused(reason="not_human")), later, now)

    decision = HANDLERS[command.verb](state, command, now)
    remaining = [*decision.then, *later]
    fact = vars(command).get("passing_fact")  # a model's getattr is slow to miss
    if fact and state.speaker.kind == "human" and grant_for(state, "take_notes"):
        remaining.insert(0, Hold(text=fact, in_passing=True))
    if _changes_memory(decision.events) and grant_for(state, "render"):
        # Last, and once: a brief is of memory as the whole turn leaves it.
        remaining = [c for c in remaining if not (isinstance(c, Render) and c.unasked)]
        if not any(isinstance(c, Render) for c in remaining):
            remaining.append(Render(unasked=True))
    target = target_of(command)
    return _conclude(state, decision, remaining, now, continued=bool(target and target.after))


def fail(state: State, now: datetime) -> Verdict:
    """Ends the turn here. Its earlier steps stand, and the reply still reports them."""
    return _conclude(state, say(Failed()), (), now)


def _changes_memory(events: Sequence[Event]) -> bool:
    for event in events:
        if isinstance(event, Updated) and event.state == "committed":
            return True
        if isinstance(event, Settled) and event.state != "discarded":
            return any(card.kind == "note" for card in event.cards)
    return False


def _conclude(
    state: State,
    decision: Decision,
    remaining: Sequence[Command],
    now: datetime,
    *,
    continued: bool = False,
) -> Verdict:
    question, notice = question_after(state, decision, now)
    events = (*decision.events, *notice)

    items = dict(state.items)
    held_notes = state.held_notes
    for item in (write.item for write in decision.writes):
        if item.engagement_id == state.engagement_id:
            held_notes += _is_held_note(item) - _is_held_note(items.get(item.number))
            items[item.number] = item
    held = [item for _, item in sorted(items.items()) if item.state == "held"]
    tray = held[: limits.TRAY_SHOWN]

    if remaining:
        focus = state.focus.model_copy(update={"question": question})
    else:
        focus = after_turn(state.seq, (*state.earlier, *events), items, tray, question)
    outcomes = [event.outcome for event in events if event.outcome and not continued]
    return Verdict(
        events=events,
        outcome="asked" if "asked" in outcomes else next(iter(outcomes), None),
        writes=decision.writes,
        brief=decision.brief,
        remaining=tuple(remaining),
        focus=focus,
        tray=tray,
        held_notes=held_notes,
        held_total=held_notes + sum(1 for item in held if item.grant),
    )


def _is_held_note(item: Item | None) -> bool:
    return item is not None and item.state == "held" and not item.grant
