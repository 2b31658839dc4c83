"""The one resolver: from "1", "that" or "all but the balcony one" to items."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sayso.handlers.likeness import fits, fits_as_an_event, stems
from sayso.handlers.needs import MIDDLE
from sayso.handlers.state import State
from sayso.schemas import limits
from sayso.schemas.intents import Target
from sayso.schemas.records import Item
from sayso.schemas.results import Asked, Held, Reason, Refused

_LOST: frozenset[Reason] = frozenset(
    {"missing", "no_match", "no_position", "no_subject", "too_many"}
)
"""After one of these, "it" and "the rest" in the same turn might take the item that was meant."""


@dataclass(slots=True)
class Resolution:
    items: list[Item] = field(default_factory=list)
    refusals: list[Refused] = field(default_factory=list)
    candidates: list[Item] = field(default_factory=list)
    """The target is in doubt between these."""
    rest: Target | None = None
    """The tray is longer than one step takes: what is left of it."""


def resolve(state: State, target: Target) -> Resolution:
    if target.kind == "numbers":
        return _numbers(state, target)
    if target.kind == "positions":
        return _positions(state, target.positions)
    if target.kind == "description":
        return _description(state, target.description)
    if any(isinstance(event, Refused) and event.reason in _LOST for event in state.earlier):
        return _refuse("unsettled")
    if target.kind == "that":
        return _that(state)
    if target.kind == "those" and (named := _last_named(state)):
        return _by_number(state, named)
    if target.kind == "both" and len(tray := state.tray) != 2:
        return _among(tray)
    return _all(state, target)


def refusal(reason: Reason, items: Iterable[Item], *, quote: bool = False) -> Refused:
    listed = list(items)
    cards = tuple(item.card for item in listed[: limits.NUMBERS_LISTED]) if quote else ()
    return Refused(reason=reason, numbers=tuple(item.number for item in listed), cards=cards)


def _refuse(reason: Reason) -> Resolution:
    return Resolution(refusals=[Refused(reason=reason)])


def _among(candidates: list[Item]) -> Resolution:
    return Resolution(candidates=candidates) if candidates else _refuse("nothing_held")


def _by_number(state: State, numbers: Iterable[int]) -> Resolution:
    unique = dict.fromkeys(numbers)
    missing = tuple(number for number in unique if number not in state.items)
    return Resolution(
        [state.items[number] for number in unique if number in state.items],
        [Refused(reason="missing", numbers=missing)] if missing else [],
    )


def _numbers(state: State, target: Target) -> Resolution:
    numbers = list(target.numbers)
    for low, high in target.ranges:
        within = range(low, min(high, state.last_number) + 1)
        if len(numbers) + len(within) > limits.ITEMS_PER_STEP:
            return _refuse("too_many")
        numbers += within
        if high > state.last_number:
            numbers.append(high)  # stands for everything beyond the last item
    return _by_number(state, numbers)


def _positions(state: State, positions: tuple[int, ...]) -> Resolution:
    """Counts in the tray that the client saw, so that a removal does not shift the meaning."""
    if state.seen_tray is None:
        return _refuse("too_many")
    tray = [*state.seen_tray]
    tray += [event.card.display_number for event in state.earlier if isinstance(event, Held)]
    if not all(0 < abs(position) <= len(tray) for position in positions):
        return _refuse("no_position" if tray else "nothing_held")
    return _by_number(state, (tray[at - 1 if at > 0 else at] for at in positions))


def _description(state: State, description: str) -> Resolution:
    if state.held_notes > limits.ITEMS_PER_STEP:
        return _refuse("too_many")
    fitting = [item for item in state.tray if fits(description, item.content)]
    if fitting:
        return Resolution(fitting) if len(fitting) == 1 else _among(fitting)
    if description.casefold() == MIDDLE and state.seen_tray and len(state.seen_tray) % 2:
        return _by_number(state, [state.seen_tray[len(state.seen_tray) // 2]])
    wanted = stems(description)
    near = [item for item in state.tray if wanted & stems(item.content)]
    if len(near) == 1 and fits_as_an_event(description, near[0].content):
        return Resolution(near)
    return _among(near) if near else _refuse("no_match")


def _all_described(state: State, description: str, spared: set[int]) -> Resolution:
    if state.held_notes > limits.ITEMS_PER_STEP:
        return _refuse("too_many")
    tray = (item for item in state.tray if item.number not in spared)
    fitting = [item for item in tray if fits(description, item.content)]
    return Resolution(fitting) if fitting else _refuse("no_match")


def _last_named(state: State) -> tuple[int, ...]:
    return next((event.named for event in reversed(state.earlier) if event.named), ())


def _that(state: State) -> Resolution:
    if any(isinstance(e, Asked) and e.prompt.kind == "which_item" for e in state.earlier):
        return _refuse("unsettled")
    question = state.focus.question
    numbers = _last_named(state) or (question.prompt.numbers if question else ())
    if not numbers and state.focus.addressed:
        numbers = (state.focus.addressed,)
    if numbers:
        found = _by_number(state, numbers)
        return found if len(found.items) < 2 else _among(found.items)
    tray = state.tray
    notes = [item for item in tray if not item.grant]
    return Resolution(notes) if len(notes) == 1 else _among(tray)


def _all(state: State, target: Target) -> Resolution:
    spared = {n for event in state.earlier for n in event.named} if target.kind == "rest" else set()
    held = {item.number for item in state.tray}
    if target.kind == "rest" and not spared and not target.excluding and len(held) > 1:
        # Said alone, "the rest" may or may not take the addressed item. Only a count settles it.
        spared = held & {state.focus.addressed}
        if spared and target.count is None:
            return _among(state.tray)
    if held and target.count not in (None, len(held - spared)):
        return _refuse("no_position")
    for exception in target.excluding:
        found = resolve(state, exception)
        # Acting on "all but" an item that cannot be found might take that very item.
        if found.refusals or found.candidates:
            return Resolution(refusals=found.refusals or [Refused(reason="no_match")])
        spared.update(item.number for item in found.items)
    if target.about:
        return _all_described(state, target.about, spared)
    tray = [item for item in state.tray if item.number > target.after]
    share = tray[: limits.ITEMS_PER_STEP]
    resolution = Resolution([item for item in share if item.number not in spared])
    if len(tray) > len(share):
        exception = Target(kind="numbers", numbers=tuple(sorted(spared)))
        resolution.rest = Target(kind="all", excluding=(exception,), after=share[-1].number)
    elif not resolution.items and not target.after:
        return _refuse("nothing_held")
    return resolution
