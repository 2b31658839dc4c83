"""decline: a no cancels the open question, or discards the grant just acknowledged."""

from datetime import datetime

from sayso.handlers.questions import aimed_at
from sayso.handlers.state import Decision, State, say
from sayso.schemas.intents import Decline, Remove
from sayso.schemas.results import Closed, Remarked


def decide(state: State, command: Decline, now: datetime) -> Decision:
    focus = state.focus
    if focus.question:
        event = Closed(how="cancelled", numbers=focus.question.prompt.numbers)
        return Decision((event,), question="answered")
    if focus.acknowledged and focus.addressed and not state.earlier:
        grant = state.items[focus.addressed]
        if grant.state == "held":
            return Decision(then=(aimed_at(Remove(), [grant]),))
    return say(Remarked(topic="idle_no"))
