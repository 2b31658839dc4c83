"""affirm: a yes answers the open question, or else commits the addressed note."""

from datetime import datetime

from sayso.handlers.questions import aimed_at, ask, ask_again
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import refusal
from sayso.schemas.intents import Affirm, Commit
from sayso.schemas.results import Refused, Remarked
from sayso.schemas.steps import Question


def decide(state: State, command: Affirm, now: datetime) -> Decision:
    focus = state.focus
    if focus.question:
        return _answer(state, focus.question, command, now)
    # A yes sent before the last reply was seen cannot be about that reply.
    if command.bare and not state.earlier and state.speaker.has_seen(focus.seq):
        if focus.addressed:
            item = state.items[focus.addressed]
            if item.grant and item.state == "held":
                return say(refusal("grant_needs_number", [item]))
            return Decision(then=(aimed_at(Commit(), [item]),))
        listed = [state.items[ref.number] for ref in focus.listed]
        if unchanged := [item for item in listed if item.ref in focus.listed]:
            return ask(state, "commit_all", [aimed_at(Commit(), unchanged)], now, about=unchanged)
    return say(Remarked(topic="idle_yes"))


def _answer(state: State, question: Question, command: Affirm, now: datetime) -> Decision:
    if now >= question.prompt.expires_at:
        return Decision((Refused(reason="expired"),), question="answered")
    if question.seq == state.seq or not state.speaker.has_seen(question.seq):
        return ask_again(question)
    option = command.option if len(question.answers) > 1 else 0
    if option is None or not 0 <= option < len(question.answers):
        return ask_again(question)
    about = question.about
    if question.prompt.kind == "which_item":
        about = about[option : option + 1]
    if moved := [state.items[ref.number] for ref in about if state.items[ref.number].ref != ref]:
        return Decision((refusal("moved", moved, quote=True),), question="answered")
    return Decision(question="answered", then=(question.answers[option],))
