"""What a turn leaves in view for its client: "it", the open question, "more" and "undo"."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from sayso.handlers.needs import ITEMS_WRITTEN
from sayso.handlers.state import Decision, State
from sayso.schemas import limits
from sayso.schemas import results as r
from sayso.schemas.records import Item
from sayso.schemas.replies import Sourced
from sayso.schemas.steps import ELSEWHERE, Focus, Nearby, Question

UNDO_DEPTH = 50
RECENT_TURNS = 3
"""How long the only held note can be "it" for a client that held it or was shown it."""

_MAY_BE_A_NOTE = ("greeting", "farewell", "request", "alarm", "other")


def question_after(
    state: State, decision: Decision, now: datetime
) -> tuple[Question | None, tuple[r.Closed, ...]]:
    """The question that stays open, and the notice if another was dropped."""
    old, new = state.focus.question, decision.question
    if new == "answered":
        return None, ()
    if new == "kept" or (new is None and old and old.seq == state.seq):
        return old, ()
    if old is None or now >= old.prompt.expires_at:
        return new, ()
    taken_up = new and old.about and set(old.about) <= set(new.about)
    if taken_up or any(isinstance(event, r.Closed) for event in decision.events):
        return new, ()
    return new, (r.Closed(how="dropped", numbers=old.prompt.numbers),)


def lasting(state: State, decision: Decision, question: Question | None) -> dict[str, Any]:
    """The parts of the focus that outlast a step, and a reply."""
    focus = state.focus
    wrote, more, nearby = focus.wrote, decision.more or focus.more, focus.nearby
    for event in decision.events:
        if isinstance(event, r.Held):
            nearby = _nearby(state, event)
    if any(isinstance(event, r.Undone) for event in decision.events):
        wrote = wrote[:-1]
    elif _undoable(decision) and wrote[-1:] != (state.seq,):
        wrote = (*wrote, state.seq)[-UNDO_DEPTH:]
    # A write can shift a list's pages, and "more" must not pass over a note.
    if more == "none" or decision.writes:
        more = None
    return {"question": question, "more": more, "nearby": nearby, "wrote": wrote}


def after_turn(
    state: State,
    events: Sequence[r.Event],
    items: Mapping[int, Item],
    tray: Sequence[Item],
    kept: Mapping[str, Any],
) -> Focus:
    met = (*state.focus.met, _drafts_met(events, items, tray))[-RECENT_TURNS:]
    return Focus(
        seq=state.seq,
        unheld=_unheld(state, events),
        met=met if any(met) else (),
        **kept,
        **_in_view(state, events, items, tray),
    )


def all_named(state: State, event: r.Event, items: Mapping[int, Item]) -> tuple[int, ...]:
    """An event of this turn lists only its first items, but "them" is all of them."""
    if not isinstance(event, r.Several) or event.count == len(event.cards):
        return event.named
    like = items[event.named[0]].state
    return tuple(n for n, i in sorted(items.items()) if i.seq == state.seq and i.state == like)


def _unheld(state: State, events: Sequence[r.Event]) -> str | None:
    """Words that were taken for talk or for a question may have been meant as a note."""
    match [event for event in events if not isinstance(event, r.Closed | r.Aside)]:
        case [r.Remarked(topic=topic)] if topic in _MAY_BE_A_NOTE and " " in state.words.strip():
            return state.words.strip()
        case [r.Recalled(notes=notes)] if len(notes) != 1:
            return state.words.strip() or None
    return None


def _drafts_met(
    events: Sequence[r.Event], items: Mapping[int, Item], tray: Sequence[Item]
) -> tuple[int, ...]:
    numbers: list[int] = []
    for event in events:
        if isinstance(event, r.Listed):
            numbers += [item.number for item in tray]
        elif isinstance(event, r.Recalled):
            numbers += [card.display_number for card in event.drafts]
        elif not isinstance(event, r.Refused):
            numbers += event.named
    held = (n for n in dict.fromkeys(numbers) if n in items and items[n].state == "held")
    return tuple(held)[: limits.NUMBERS_LISTED]


def _in_view(
    state: State, events: Sequence[r.Event], items: Mapping[int, Item], tray: Sequence[Item]
) -> dict[str, Any]:
    kinds = set(map(type, events))
    if r.Failed in kinds:
        return {}
    if r.Listed in kinds:
        if len(tray) == 1:
            return {"addressed": tray[0].number}
        return {"listed": tuple(item.ref for item in tray if not (item.grant or item.replaces))}
    drafts = {
        event.card.display_number: event.card
        for event in events
        if isinstance(event, r.Held | r.Updated) and r.Undone not in kinds
        if items[event.card.display_number].state == "held"
    }
    if len(drafts) == 1:
        [(number, card)] = drafts.items()
        return {"addressed": number, "acknowledged": card.grant is not None}
    if drafts:
        return {}
    for event in reversed(events):
        if isinstance(event, r.Recalled | r.NotesListed):
            cards = event.notes if isinstance(event, r.Recalled) else event.entries
            shown = _numbers(state, cards)
            return {"shown": shown, "subject": shown[0] if len(shown) == 1 else None}
        if isinstance(event, r.Divided):
            return {"shown": all_named(state, event, items)}
    subjects = {number for event in events if _makes_a_subject(event) for number in event.named}
    if len(subjects) == 1:
        return {"subject": subjects.pop()}
    last = (all_named(state, event, items) for event in reversed(events) if event.named)
    return {"named": next(last, ())[:ITEMS_WRITTEN]}


def _makes_a_subject(event: r.Event) -> bool:
    saved = isinstance(event, r.Settled) and event.state == "committed"
    return saved or isinstance(event, r.Updated | r.Restored | r.Flagged | r.Repeated)


def _undoable(decision: Decision) -> bool:
    undoing = any(command.verb == "undo" for command in decision.then)
    claims = (claim for event in decision.events for claim in event.claims)
    return not undoing and any(claim.act != "rendered" for claim in claims)


def _numbers(state: State, cards: Iterable[Sourced]) -> tuple[int, ...]:
    return tuple(c.display_number if c.engagement == state.name else ELSEWHERE for c in cards)


def _nearby(state: State, held: r.Held) -> Nearby | None:
    marked = [card for card in held.related if card.may_be_outdated]
    numbers = tuple(n for n in _numbers(state, marked or held.related) if n != ELSEWHERE)
    return Nearby(draft=held.card.display_number, numbers=numbers) if numbers else None
