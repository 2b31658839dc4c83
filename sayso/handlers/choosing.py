"""From a command's target to the items that it may write to, and why not the others."""

from collections.abc import Callable, Sequence
from datetime import datetime

from sayso.handlers.needs import target_of
from sayso.handlers.questions import ask, by_number, offer_to_hold
from sayso.handlers.state import Decision, State
from sayso.handlers.targets import refusal, resolve
from sayso.schemas import limits
from sayso.schemas.base import ItemState
from sayso.schemas.intents import Command, Target
from sayso.schemas.records import Item
from sayso.schemas.results import Asked, Reason, Refused

NEAR_MISS = 10

ALREADY: dict[ItemState, Reason] = {
    "held": "already_held",
    "committed": "already_committed",
    "discarded": "already_discarded",
    "retracted": "already_retracted",
    "erased": "already_erased",
}
_EDIT_REFUSALS: frozenset[Reason] = frozenset({"old_words_absent", "not_a_grant", "too_long"})


def choose(
    state: State,
    command: Command,
    now: datetime,
    *,
    states: tuple[ItemState, ...],
    objection: Callable[[Item], Reason | None] = lambda _: None,
    asks_anyway: bool = False,
    single: bool = False,
    part: str = "target",
) -> tuple[list[Item], Decision]:
    """The items to act on, and the decision about everything else that the target named.

    A verb that `asks_anyway` before it touches a saved note need not also ask whether search
    found the right one.
    """
    target = vars(command)[part]
    saves_that = command.verb == "commit_assertion" and target.kind == "that"
    if saves_that and state.focus.unheld and not state.earlier:
        return [], offer_to_hold(state, state.focus.unheld, now)
    found = resolve(state, target, states)
    if not found.items and _means_nothing(state, target):
        return [], Decision(tuple(found.refusals)) + offer_to_hold(state, state.words, now)
    usable = [item for item in found.items if item.state in states]
    asked_later = asks_anyway and all(item.state != "held" for item in usable)
    in_doubt = (found.guessed and not asked_later) or (single and len(usable) > 1)
    if doubtful := found.candidates or (usable if in_doubt else []):
        return [], ask_which(state, command, doubtful, now, part)
    chosen: list[Item] = []
    refused: dict[Reason, list[Item]] = {}
    unsettled = _unsettled(state)
    for item in found.items:
        reason: Reason | None
        if item.state not in states:
            reason = ALREADY[item.state]
        elif not (target.versions or _is_seen(state, item, target.kind)):
            reason = "arrived_unseen" if item.version == 1 else "changed_unseen"
        elif item.everywhere and state.speaker.member and state.speaker.decides:
            reason = "as_editor"
        elif item.number in unsettled:
            reason = "unsettled"
        else:
            reason = objection(item)
        (refused.setdefault(reason, []) if reason else chosen).append(item)
    refusals = [refusal(why, items, quote=why.endswith("unseen")) for why, items in refused.items()]
    goes_on = found.rest and not single
    then = (command.model_copy(update={part: found.rest}),) if goes_on else ()
    return chosen, Decision((*refusals, *found.refusals), then=then)


def notes_only(item: Item) -> Reason | None:
    return "is_a_grant" if item.grant else "is_a_proposal" if item.replaces else None


def ask_which(
    state: State, command: Command, among: Sequence[Item], now: datetime, part: str = "target"
) -> Decision:
    shown = among[: limits.NUMBERS_LISTED]
    answers = [command.model_copy(update={part: by_number([item])}) for item in shown]
    options = tuple(str(item.number) for item in shown)
    return ask(state, "which_item", answers, now, about=shown, options=options)


def continues(command: Command) -> bool:
    """It goes on with what an earlier step of the turn began."""
    target = target_of(command)
    return bool(target.after if target else vars(command).get("after"))


def _means_nothing(state: State, target: Target) -> bool:
    """ "Pin 1234" is more likely a note than a slip of the finger, as "pin 9" may be."""
    numbers = [*target.numbers, *(low for low, _ in target.ranges)]
    far_off = bool(numbers) and min(numbers) > state.last_number + NEAR_MISS
    return far_off and bool(state.words) and not state.earlier


def _is_seen(state: State, item: Item, named_by: str) -> bool:
    speaker = state.speaker
    if named_by in ("all", "rest") and speaker.seen_seq is None and state.focus.seq:
        # Such a client is taken to have seen everything, but not another person's latest drafts.
        return item.changed_by == speaker.member or item.seq <= state.focus.seq
    return item.client == speaker.client or speaker.has_seen(item.seq)


def _unsettled(state: State) -> set[int]:
    """Items that this turn asked about or failed to change: "change 1 to X and save it"."""
    return {
        number
        for event in state.earlier
        if isinstance(event, Asked)
        or (isinstance(event, Refused) and event.reason in _EDIT_REFUSALS)
        for number in event.named
    }
