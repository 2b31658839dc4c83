"""general_conversation: holds nothing. A reading that is in doubt is put as a question."""

from datetime import datetime

from sayso.handlers import change
from sayso.handlers.choosing import choose
from sayso.handlers.questions import aimed_at, ask, ask_again
from sayso.handlers.state import Decision, State, say
from sayso.schemas.intents import Change, Converse, Hold
from sayso.schemas.results import Remarked


def decide(state: State, command: Converse, now: datetime) -> Decision:
    proposal = command.proposal
    if proposal and state.speaker.kind == "human":
        if isinstance(proposal, Hold):
            return ask(state, "hold", [proposal], now, after=proposal.text)
        if isinstance(proposal, Change):
            return change.decide(state, proposal, now, in_doubt=True)
        items, _ = choose(state, proposal, now, states=("held",))
        if notes := [item for item in items if not item.grant]:
            return ask(state, "confirm", [aimed_at(proposal, notes)], now, about=notes)
    if command.topic == "doubt" and (question := state.open_question(now)):
        return ask_again(question)
    return say(Remarked(topic=command.topic))
