"""From a turn's result to its reply."""

from collections.abc import Sequence
from typing import Any, assert_never

from sayso.replies import answers, confirmations, erasing, questions, refusals, remarks
from sayso.schemas import limits
from sayso.schemas import results as r
from sayso.schemas.base import Card, ItemState
from sayso.schemas.replies import Erasure, ImportCount, Reply, Written


def word(result: r.Result) -> Reply:
    events = _merged(result.events)
    written = _written(events)
    fields: dict[str, Any] = {}
    for event in events:
        fields |= _fields(event, result)
    return Reply(
        turn_id=result.turn_id,
        seq=result.seq,
        classified_intent=result.classified_intent,
        intent=result.intent,
        outcome=result.outcome,
        companion_message="\n".join([_sentence(event, result, written) for event in events]),
        held=result.held,
        held_total=result.held_total,
        written=tuple(written.values()),
        question=result.question,
        **fields,
    )


def _fields(event: r.Event, result: r.Result) -> dict[str, Any]:
    """What programs read of an event."""
    match event:
        case r.Held():
            return {"related": event.related}
        case r.Recalled():
            return {"recalled": event.notes, "related": event.related, "more": event.more}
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
            what = Erasure(numbers=event.named, turn=event.turn, everything=event.everything)
            return {"erased": what}
        case r.Imported():
            return {"imported": ImportCount(held=event.held, known=event.known)}
    return {}


def _sentence(event: r.Event, result: r.Result, written: dict[int, Written]) -> str:
    match event:
        case r.Held():
            still_held = written[event.card.display_number].state == "held"
            return confirmations.held(event, result, still_held)
        case r.Settled():
            return confirmations.settled(event)
        case r.Updated():
            return confirmations.updated(event)
        case r.Restored():
            return confirmations.restored(event)
        case r.Flagged():
            return confirmations.flagged(event)
        case r.Divided():
            return confirmations.divided(event)
        case r.Revoked():
            return confirmations.revoked(event)
        case r.Rendered():
            return confirmations.rendered(event)
        case r.Imported():
            return confirmations.imported(event)
        case r.Erased():
            return erasing.erased(event, result)
        case r.Undone():
            return "That undoes your last change."
        case r.Asked():
            return questions.asked(event)
        case r.Closed():
            return questions.closed(event)
        case r.Refused():
            return refusals.refused(event)
        case r.Repeated():
            return answers.repeated(event)
        case r.Listed():
            return answers.tray(result)
        case r.NotesListed():
            return answers.notes(event, result)
        case r.GrantsListed():
            return answers.grants(event.standing, result) if event.standing else answers.NO_GRANTS
        case r.BriefShown():
            return answers.brief(event, result)
        case r.Recalled():
            return answers.recalled(event, result)
        case r.Oriented():
            return answers.oriented(event, result)
        case r.Traced():
            return answers.traced(event, result)
        case r.Remarked():
            return remarks.remarked(event)
        case r.Failed():
            if any(done.claims for done in result.events):
                return "Then something failed on my side, and the rest was not done."
            return "Something failed on my side, and nothing was written. Please say it again."
        case _:
            assert_never(event)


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
