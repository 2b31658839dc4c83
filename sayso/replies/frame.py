"""From a turn's result to its reply."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sayso.replies import answers, confirmations, erasing, pieces, questions, refusals, remarks
from sayso.replies.phrases import series
from sayso.replies.pieces import Piece
from sayso.schemas import limits
from sayso.schemas import results as r
from sayso.schemas.base import Card, ItemState
from sayso.schemas.replies import Erasure, ImportCount, Reply, Seating, Written

WORDING = 1
"""Stored with each reply. Raise it when any result comes to be worded otherwise: replay words a
reply again only if it has this number. A test compares the wording with a stored sample."""


def word(result: r.Result) -> Reply:
    events = _merged(result.events)
    fields: dict[str, Any] = {}
    said: list[Piece] = []
    for event in events:
        fields |= _fields(event, result)
        said += _SENTENCES[type(event)](event, result)
    return Reply(
        turn_id=result.turn_id,
        seq=result.seq,
        classified_intent=result.classified_intent,
        intent=result.intent,
        outcome=result.outcome,
        companion_message=pieces.message(said),
        parts=pieces.parts(said),
        held=result.held,
        held_total=result.held_total,
        written=tuple(_written(events).values()),
        question=result.question,
        member=result.member,
        **fields,
    )


def _fields(event: r.Event, result: r.Result) -> dict[str, Any]:
    """What programs read of an event."""
    match event:
        case r.Held():
            return {"related": event.related}
        case r.Recalled():
            found = {"recalled": event.notes, "related": event.related, "drafts": event.drafts}
            return found | {"more": event.more, "unsure": bool(event.related and not event.notes)}
        case r.ChangesListed():
            return {"changes": event.changes, "more": event.more}
        case r.TopicsListed():
            return {"topics": event.topics}
        case r.NotesListed():
            return {"listed": event.entries, "listed_total": event.total, "more": event.more}
        case r.Listed():
            shown = min(len(result.held), limits.NUMBERS_LISTED)
            return {"shows_tray": True, "more": result.held_total - shown}
        case r.Oriented():
            return {"shows_tray": True}
        case r.Rendered() | r.BriefShown():
            return {"brief": event.version}
        case r.Erased():
            how = event.model_dump(include={"turn", "everything", "member"})
            return {"erased": Erasure(numbers=event.named, **how)}
        case r.Seated():
            return {"seated": Seating(name=event.member, role=event.role)}
        case r.Refused():
            return {"refusal": event.reason}
        case r.Imported():
            return {"imported": ImportCount(held=event.held, known=event.known)}
    return {}


def _failed(event: r.Failed, result: r.Result) -> list[str]:
    if any(done.claims for done in result.events):
        return ["Then something failed on my side, and the rest was not done."]
    return ["Something failed on my side, and nothing was written. Please say it again."]


def _hidden(event: r.HiddenText, result: r.Result) -> list[str]:
    left_out = "" if result.outcome == "refused" else " I left them out."
    return [f"That had hidden characters, which no screen shows: {series(event.kinds)}.{left_out}"]


_SENTENCES: dict[type[r.Happening], Callable[[Any, r.Result], Iterable[Piece]]] = {
    r.Held: confirmations.held,
    r.Settled: confirmations.settled,
    r.Updated: confirmations.updated,
    r.Restored: confirmations.restored,
    r.Flagged: confirmations.flagged,
    r.Divided: confirmations.divided,
    r.Revoked: confirmations.revoked,
    r.Rendered: confirmations.rendered,
    r.Imported: confirmations.imported,
    r.Seated: confirmations.seated,
    r.Erased: lambda event, result: [erasing.erased(event, result)],
    r.Undone: lambda *_: ["That undoes your last change."],
    r.Asked: questions.asked,
    r.Closed: questions.closed,
    r.Refused: lambda event, _: [refusals.refused(event)],
    r.Repeated: answers.repeated,
    r.Listed: answers.tray,
    r.NotesListed: answers.notes,
    r.TopicsListed: answers.topics,
    r.ChangesListed: answers.changes,
    r.GrantsListed: answers.grants,
    r.BriefShown: answers.brief,
    r.Recalled: answers.recalled,
    r.Oriented: answers.oriented,
    r.Unsettled: answers.unsettled,
    r.Traced: answers.traced,
    r.Remarked: lambda event, _: [remarks.remarked(event)],
    r.HiddenText: _hidden,
    r.Failed: _failed,
}


def _merged(events: Sequence[r.Event]) -> list[r.Event]:
    """One sentence for a run of like events: "save 1, save 2", or a long tray taken in steps."""
    merged: list[r.Event] = []
    for event in events:
        if merged and (both := _as_one(merged[-1], event)):
            merged[-1] = both
        else:
            merged.append(event)
    return merged


def _as_one(last: r.Event, event: r.Event) -> r.Event | None:
    if isinstance(last, r.Asked) and isinstance(event, r.Asked):
        return event if set(last.named) < set(event.named) and last.named else None
    if not (isinstance(last, r.Several) and isinstance(event, r.Several)):
        return None
    if isinstance(event, r.Erased):  # each has its own account of what it reached
        return None
    if event.act in ("filed", "dated", "guarded") and last.count < limits.NUMBERS_LISTED:
        return None  # each may have given another topic or day
    cards = last.cards + event.cards
    fits = len(cards) <= limits.NUMBERS_LISTED or last.count >= limits.NUMBERS_LISTED
    if not fits or (last.act, last.outcome) != (event.act, event.outcome):
        return None
    whole: dict[str, Any] = {"cards": cards[: limits.NUMBERS_LISTED]}
    for name in vars(last).keys() & {"count", "secret", "states"}:
        whole[name] = getattr(last, name) + getattr(event, name)
    return last.model_copy(update=whole)


def _written(events: Sequence[r.Event]) -> dict[int, Written]:
    latest: list[tuple[Card, ItemState]] = []
    for event in events:
        match event:
            case r.Held():
                latest.append((event.card, "held"))
            case r.Divided():
                latest += [(card, "held") for card in event.cards]
            case r.Settled() | r.Restored():
                latest += [(card, event.state) for card in event.cards]
            case r.Erased():
                latest += [(card, "erased") for card in event.cards]
            case r.Flagged():
                latest += zip(event.cards, event.states, strict=False)
            case r.Updated() | r.Revoked(elsewhere=None):
                latest.append((event.card, event.state))
    return {card.display_number: Written(**card.__dict__, state=state) for card, state in latest}
