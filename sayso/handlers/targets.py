"""The one resolver: from "1", "that" or "all but the balcony one" to items."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from sayso.handlers.focus import all_named
from sayso.handlers.needs import ITEMS_WRITTEN
from sayso.handlers.state import State
from sayso.language.likeness import fits, fits_as_an_event, stems
from sayso.language.tokens import fold
from sayso.schemas import limits
from sayso.schemas.base import ItemState
from sayso.schemas.intents import Target
from sayso.schemas.records import Item
from sayso.schemas.results import Asked, Held, Reason, Refused
from sayso.schemas.steps import ELSEWHERE

LIVE: tuple[ItemState, ...] = ("held", "committed")
HELD: tuple[ItemState, ...] = ("held",)
OFFERED = 5
DESCRIPTIONS = 20
"""In one target. Each is a pass over the tray."""

LOST: frozenset[Reason] = frozenset(
    {"missing", "nothing_held", "no_match", "no_position", "no_subject", "elsewhere", "too_many"}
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
    guessed: bool = False
    """Search chose the item, so it is not written to without a question."""


def resolve(state: State, target: Target, states: Collection[ItemState] = LIVE) -> Resolution:
    """`states` are those that the verb can act on. They settle what a loose target means."""
    match target.kind:
        case "numbers":
            return _numbers(state, target)
        case "positions" | "middle":
            return _positions(state, target, states)
        case "description":
            return _description(state, target.description, states)
        case "outdated":
            return _outdated(state)
    if any(isinstance(event, Refused) and event.reason in LOST for event in state.earlier):
        return _refuse("unsettled")
    if target.kind == "that":
        return _that(state, states)
    if target.kind in ("those", "both"):
        named = _last_named(state) or _spoken_of(state, states)
        if named and (target.kind == "those" or len(named) == 2):
            return _by_number(state, named)
    if target.kind == "both" and len(tray := state.tray) != 2:
        return _among(tray)
    if "held" not in states:
        return _refuse("no_subject")
    return _all(state, target)


def refusal(reason: Reason, items: Iterable[Item], *, quote: bool = False) -> Refused:
    listed = list(items)
    quoted = [item for item in listed[: limits.NUMBERS_LISTED] if quote and item.content]
    numbers = tuple(item.number for item in listed)
    return Refused(reason=reason, numbers=numbers, cards=tuple(item.card for item in quoted))


def _refuse(reason: Reason) -> Resolution:
    return Resolution(refusals=[Refused(reason=reason)])


def _among(candidates: list[Item]) -> Resolution:
    return Resolution(candidates=candidates) if candidates else _refuse("nothing_held")


def _one_of(items: list[Item]) -> Resolution:
    return Resolution(items) if len(items) == 1 else _among(items)


def _by_number(state: State, numbers: Iterable[int]) -> Resolution:
    unique = dict.fromkeys(numbers)
    missing = tuple(number for number in unique if number not in state.items)
    return Resolution(
        [state.items[number] for number in unique if number in state.items],
        [Refused(reason="missing", numbers=missing)] if missing else [],
    )


def _as_shown(state: State, numbers: list[int]) -> Resolution:
    return _refuse("elsewhere") if ELSEWHERE in numbers else _by_number(state, numbers)


def _numbers(state: State, target: Target) -> Resolution:
    numbers = list(target.numbers)
    for low, high in target.ranges:
        within = range(low, min(high, state.last_number) + 1)
        if len(numbers) + len(within) > limits.ITEMS_PER_STEP:
            return _refuse("too_many")
        numbers += within
        if high > state.last_number:
            numbers.append(high)  # stands for everything beyond the last item
    found = _by_number(state, numbers)
    meant = dict(zip(target.numbers, target.versions, strict=False))
    if stale := {i.number: i for i in found.items if meant.get(i.number, i.version) != i.version}:
        found.items = [item for item in found.items if item.number not in stale]
        live = all(item.state in LIVE for item in stale.values())
        found.refusals.append(refusal("stale", stale.values(), quote=live))
    return found


def _positions(state: State, target: Target, states: Collection[ItemState]) -> Resolution:
    """Counts in what the client saw, so that a removal does not shift the meaning."""
    shown = list(state.focus.shown)
    only_drafts = set(states) == {"held"} and not _spoken_of(state, states)
    if not shown or only_drafts:
        if state.seen_tray is None:
            return _refuse("too_many")
        shown = [*state.seen_tray]
        shown += [event.card.display_number for event in state.earlier if isinstance(event, Held)]
    positions = target.positions
    if target.kind == "middle":
        positions = ((len(shown) + 1) // 2 if len(shown) % 2 else 0,)
    if not all(0 < abs(position) <= len(shown) for position in positions):
        return _refuse("no_position" if shown else "nothing_held")
    return _as_shown(state, [shown[at - 1 if at > 0 else at] for at in positions])


def _fitting(tray: Iterable[Item], description: str) -> list[Item]:
    # Stemming every note is slow, and all but the end of a stem is a part of its word.
    telling = max(stems(description), key=len, default="")[:-2]
    likely = (item for item in tray if telling in fold(item.content))
    return [item for item in likely if fits(description, item.content)]


def _proposed_by(tray: list[Item], name: str) -> list[Item]:
    """A part of a name will do ("claude" for `claude-code`), if it is no other agent's whole."""
    names = {item.proposed_by: fold(item.proposed_by).split() for item in tray if item.proposed_by}
    said = fold(name).split()
    meant = {agent for agent, words in names.items() if words == said}
    meant = meant or {agent for agent, words in names.items() if set(said) <= set(words)}
    return [item for item in tray if item.proposed_by in meant]


def _of_proposer(tray: list[Item], description: str) -> list[Item]:
    """ "The scribe one", and "scribe's cache one"."""
    agent, _, about = description.partition(" ")
    proposed = _proposed_by(tray, agent) if fold(agent).strip() else []
    return _fitting(proposed, about) if stems(about) else proposed


def _description(state: State, description: str, states: Collection[ItemState]) -> Resolution:
    """Tried on the tray by its words, and then on what search found."""
    tray = state.tray if "held" in states else []
    found = [item for item in state.found if item.state in states]
    if tray and state.share_ends is not None:
        if not found:
            return _refuse("too_many")
        return _among([*_fitting(tray, description)[:OFFERED], *found])
    if fitting := _fitting(tray, description) or _of_proposer(tray, description):
        return _one_of(fitting)
    named = [item for item in state.found if fits(description, item.content)]
    wanted = stems(description)
    near = [] if named else [item for item in tray if wanted & stems(item.content)]
    if len(near) == 1 and fits_as_an_event(description, near[0].content):
        return Resolution(near)
    if len(found) == 1 and not near:
        return Resolution(found, guessed=True)
    if near or found:
        return _among([*near[:OFFERED], *found][:OFFERED] if found else near)
    # "Save the wifi one" of a saved note is told so.
    return Resolution(named[:1], guessed=True) if named else _refuse("no_match")


def _outdated(state: State) -> Resolution:
    nearby = state.focus.nearby
    if nearby is None:
        return _refuse("no_old_one")
    found = _one_of([state.items[number] for number in nearby.numbers])
    found.guessed = True
    return found


def _last_named(state: State) -> tuple[int, ...]:
    last = (event for event in reversed(state.earlier) if event.named)
    return next((all_named(state, event, state.items) for event in last), ())


def _spoken_of(state: State, states: Collection[ItemState]) -> list[int]:
    """What the last reply showed, or else named outside the tray, that the verb could take."""
    focus, items = state.focus, state.items
    numbers = [n for n in focus.shown or focus.named if n in items and items[n].state in states]
    return [n for n in numbers if focus.shown or items[n].state != "held"]


def _that(state: State, states: Collection[ItemState]) -> Resolution:
    if any(isinstance(e, Asked) and e.prompt.kind == "which_item" for e in state.earlier):
        return _refuse("unsettled")
    focus = state.focus
    numbers = list(_last_named(state) or (focus.question.prompt.numbers if focus.question else ()))
    if not numbers:
        alone = focus.addressed or focus.subject
        numbers = _spoken_of(state, states) if alone is None else [alone]
    if numbers:
        found = _as_shown(state, numbers)
        return found if len(found.items) < 2 else _among(found.items)
    if "held" not in states:
        return _refuse("no_subject")
    tray = state.tray
    notes = [item for item in tray if not item.grant]
    if len(notes) != 1:
        return _among(tray)
    # A stray draft is not "it", and nor is any draft once other words have gone unheld.
    recent = any(notes[0].number in met for met in focus.met) and not focus.unheld
    return Resolution(notes) if recent else _among(notes)


def _all(state: State, target: Target) -> Resolution:
    spared = {n for event in state.earlier for n in event.named} if target.kind == "rest" else set()
    tray = state.tray
    held = {item.number for item in tray}
    if target.kind == "rest" and not spared and not target.excluding and len(held) > 1:
        # Said alone, "the rest" may or may not take the addressed item. Only a count settles it.
        spared = held & {state.focus.addressed}
        if spared and target.count is None:
            return _among(tray)
    if sum(exception.kind == "description" for exception in target.excluding) > DESCRIPTIONS:
        return _refuse("too_many")
    if (target.about or target.count) and state.share_ends is not None:
        return _refuse("too_many")
    if held and target.count not in (None, len(held - spared)):
        return _refuse("no_position")
    for exception in target.excluding:
        found = resolve(state, exception, HELD)
        # Acting on "all but" an item that cannot be found might take that very item.
        if found.refusals or found.candidates or (found.guessed and found.items[0].number in held):
            return Resolution(refusals=found.refusals or [Refused(reason="no_match")])
        spared.update(item.number for item in found.items)
    return _share(state, target, tray, spared)


def _share(state: State, target: Target, tray: list[Item], spared: set[int]) -> Resolution:
    ends = state.share_ends
    share = [i for i in tray if target.after < i.number <= (ends or i.number)]
    if target.proposer is not None:
        share = _proposed_by(share, target.proposer)
    share = [item for item in share if item.number not in spared]
    if member := state.speaker.member:  # "all" is all that is theirs to decide
        share = [i for i in share if (state.speaker.decides or i.author == member) and not i.grant]
    if target.about:
        share = _fitting(share, target.about)
    elif len(share) > ITEMS_WRITTEN:
        share = share[:ITEMS_WRITTEN]
        ends = share[-1].number
    if ends is not None:
        exception = Target(kind="numbers", numbers=tuple(sorted(spared)))
        rest = Target(kind="all", excluding=(exception,), proposer=target.proposer, after=ends)
        return Resolution(share, rest=rest)
    if share or (target.after and any(event.named for event in state.earlier)):
        return Resolution(share)
    return _refuse("no_match" if target.about or target.proposer is not None else "nothing_held")
