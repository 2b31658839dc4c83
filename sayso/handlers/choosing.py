"""From a command's target to the items that it may write to, and why not the others."""

from collections.abc import Callable
from datetime import datetime

from sayso.handlers.questions import aimed_at, ask
from sayso.handlers.state import Decision, State
from sayso.handlers.targets import refusal, resolve
from sayso.schemas import limits
from sayso.schemas.base import ItemState
from sayso.schemas.intents import Change, Commit, History, Remove
from sayso.schemas.records import Item
from sayso.schemas.results import Asked, Reason, Refused

_ALREADY: dict[ItemState, Reason] = {
    "committed": "already_committed",
    "discarded": "already_discarded",
    "retracted": "already_retracted",
}
_EDIT_REFUSALS: frozenset[Reason] = frozenset({"old_words_absent", "not_a_grant", "too_long"})


def choose(
    state: State,
    command: Commit | Change | Remove,
    now: datetime,
    *,
    states: tuple[ItemState, ...],
    objection: Callable[[Item], Reason | None] = lambda _: None,
) -> tuple[list[Item], Decision]:
    """The items to act on, and the decision about everything else that the target named."""
    found = resolve(state, command.target)
    if found.candidates:
        return [], ask_which(state, command, found.candidates, now)
    chosen: list[Item] = []
    refused: dict[Reason, list[Item]] = {}
    unsettled = _unsettled(state)
    for item in found.items:
        reason: Reason | None
        if item.state not in states:
            reason = _ALREADY[item.state]
        elif item.client != state.speaker.client and not state.speaker.has_seen(item.seq):
            reason = "arrived_unseen" if item.version == 1 else "changed_unseen"
        elif item.number in unsettled:
            reason = "unsettled"
        else:
            reason = objection(item)
        (refused.setdefault(reason, []) if reason else chosen).append(item)
    refusals = [refusal(why, items, quote=why.endswith("unseen")) for why, items in refused.items()]
    then = (command.model_copy(update={"target": found.rest}),) if found.rest else ()
    return chosen, Decision((*refusals, *found.refusals), then=then)


def ask_which(
    state: State, command: Commit | Change | Remove | History, among: list[Item], now: datetime
) -> Decision:
    shown = among[: limits.NUMBERS_LISTED]
    answers = [aimed_at(command, [item]) for item in shown]
    options = tuple(str(item.number) for item in shown)
    return ask(state, "which_item", answers, now, about=shown, options=options)


def _unsettled(state: State) -> set[int]:
    """Items that this turn asked about or failed to change: "change 1 to X and save it"."""
    return {
        number
        for event in state.earlier
        if isinstance(event, Asked)
        or (isinstance(event, Refused) and event.reason in _EDIT_REFUSALS)
        for number in event.named
    }
