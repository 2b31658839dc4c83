"""affirm: a yes answers the open question, or else commits the addressed note."""

from datetime import datetime

from sayso.handlers.needs import Needs, in_view
from sayso.handlers.questions import aimed_at, ask, ask_again
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import refusal
from sayso.schemas.intents import Affirm, Commit
from sayso.schemas.results import Reason, Refused, Remarked
from sayso.schemas.steps import Question


def needs(state: State, command: Affirm) -> Needs:
    return in_view(state) | Needs(numbers={ref.number for ref in state.focus.listed})


def decide(state: State, command: Affirm, now: datetime) -> Decision:
    focus = state.focus
    if focus.question:
        return _answer(state, focus.question, command, now)
    # A yes sent before the last reply was seen cannot be about that reply.
    bare = command.bare and not command.guessed
    if bare and not state.earlier and state.speaker.has_seen(focus.seq):
        if focus.addressed:
            item = state.items[focus.addressed]
            if item.state == "held" and (item.grant or item.replaces) and state.speaker.decides:
                why: Reason = "grant_needs_number" if item.grant else "proposal_needs_number"
                return say(refusal(why, [item]))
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
    items = [state.items[ref.number] for ref in about]
    if moved := [item for item, ref in zip(items, about, strict=True) if item.ref != ref]:
        return Decision((refusal("moved", moved, quote=True),), question="answered")
    only_drafts = question.prompt.kind != "erase" and all(item.state == "held" for item in items)
    if command.guessed and not only_drafts:
        return ask_again(question, unsure=True)
    return Decision(question="answered", then=(question.answers[option], *question.then))
