"""discard_held and retract_assertion: a held item goes at once, a saved note after a yes."""

from datetime import datetime

from sayso.handlers.choosing import choose
from sayso.handlers.questions import aimed_at, ask
from sayso.handlers.state import Decision, State
from sayso.handlers.writes import settle, withdraw
from sayso.schemas.intents import Remove


def decide(state: State, command: Remove, now: datetime) -> Decision:
    items, others = choose(state, command, now, states=("held", "committed"))
    saved = [item for item in items if item.state == "committed"]
    notes = [item for item in saved if not item.grant]
    decision = settle(state, [item for item in items if item.state == "held"], "discarded")
    decision += withdraw(state, [item for item in saved if item.grant])
    if command.confirmed:
        decision += settle(state, notes, "retracted")
    elif notes:
        answer = aimed_at(command, notes, verb="retract_assertion", confirmed=True)
        decision += ask(state, "retract", [answer], now, about=notes)
    return decision + others
