"""What a turn leaves in view for its client: the addressed item and the open question."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sayso.handlers.state import Decision, State
from sayso.schemas.records import Item
from sayso.schemas.results import Closed, Event, Failed, Held, Listed, Updated
from sayso.schemas.steps import Focus, Question


def question_after(
    state: State, decision: Decision, now: datetime
) -> tuple[Question | None, tuple[Closed, ...]]:
    """The question that stays open, and the notice if another was dropped."""
    old, new = state.focus.question, decision.question
    if new == "answered":
        return None, ()
    if new == "kept" or (new is None and old and old.seq == state.seq):
        return old, ()
    if (
        old is None
        or now >= old.prompt.expires_at
        or (new and new.about and new.about == old.about)
    ):
        return new, ()
    return new, (Closed(how="dropped", numbers=old.prompt.numbers),)


def after_turn(
    seq: int,
    events: Sequence[Event],
    items: Mapping[int, Item],
    tray: Sequence[Item],
    question: Question | None,
) -> Focus:
    touched: dict[int, Held | Updated] = {}
    for event in events:
        if isinstance(event, Held) or (isinstance(event, Updated) and event.state == "held"):
            touched[event.card.display_number] = event
    touched = {n: event for n, event in touched.items() if items[n].state == "held"}
    if any(isinstance(event, Failed) for event in events):
        return Focus(seq=seq, question=question)
    if any(isinstance(event, Listed) for event in events):
        if len(tray) == 1:
            return Focus(seq=seq, addressed=tray[0].number, question=question)
        return Focus(seq=seq, listed=tuple(i.ref for i in tray if not i.grant), question=question)
    if len(touched) != 1:
        return Focus(seq=seq, question=question)
    [(number, event)] = touched.items()
    acknowledged = event.card.grant is not None
    return Focus(seq=seq, addressed=number, acknowledged=acknowledged, question=question)
