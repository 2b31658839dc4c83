"""discard_held and retract_assertion: a held item goes at once, a saved note after a yes."""

from datetime import datetime

from sayso.handlers.choosing import choose
from sayso.handlers.questions import aimed_at, ask, by_number
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import LIVE
from sayso.handlers.writes import settle, withdraw
from sayso.schemas import limits
from sayso.schemas.intents import ProposeRevision, Remove
from sayso.schemas.records import Item
from sayso.schemas.results import Refused


def decide(state: State, command: Remove, now: datetime) -> Decision:
    items, others = choose(state, command, now, states=LIVE, asks_anyway=True)
    saved = [item for item in items if item.state == "committed"]
    notes = [item for item in saved if not item.grant]
    decision = settle(state, [item for item in items if item.state == "held"], "discarded")
    decision += withdraw(state, [item for item in saved if item.grant])
    reason = command.reason and command.reason[: limits.SOURCE_CHARS]
    if not state.speaker.decides:
        if len(notes) > limits.NUMBERS_LISTED:
            return say(Refused(reason="too_many"))
        proposals = (ProposeRevision(target=by_number([note]), reason=reason) for note in notes)
        decision += Decision(then=tuple(proposals))
    elif command.confirmed:
        decision += settle(state, notes, "retracted", reason=reason)
    elif notes:
        notes = _asked_in_this_turn(state) + notes
        answer = aimed_at(command, notes, verb="retract_assertion", confirmed=True)
        decision += ask(state, "retract", [answer], now, about=notes)
    return decision + others


def _asked_in_this_turn(state: State) -> list[Item]:
    """Several retractions in one turn are one question."""
    question = state.focus.question
    if question and question.seq == state.seq and question.prompt.verb == "retract_assertion":
        return [state.items[ref.number] for ref in question.about if not question.prompt.options]
    return []
