"""add_knowledge and remember_about_me: hold a note, or the grant that the words give."""

from datetime import datetime

from sayso.handlers import writes
from sayso.handlers.authority import acts_unasked, grant_for
from sayso.handlers.likeness import canonical, seems_to_contradict
from sayso.handlers.questions import ask
from sayso.handlers.state import Decision, State, say
from sayso.language import grants
from sayso.schemas.base import Grant
from sayso.schemas.intents import Hold
from sayso.schemas.records import Item, Ref
from sayso.schemas.results import Held, Refused, Repeated


def decide(state: State, command: Hold, now: datetime) -> Decision:
    if command.in_passing:
        return _passing_fact(state, command, now)
    grant = grants.match(command.said or command.text)
    if isinstance(grant, Grant):
        return _grant(state, command.text, grant, now)
    authority = None
    if state.speaker.kind == "agent":
        authority = grant_for(state, "take_notes")
        if authority is None:
            return say(Refused(reason="no_authority"))
    if twin := _twin(state, command.text, None):
        return say(Repeated(card=twin.card, state=twin.state))
    return _note(state, command, authority.ref if authority else None, now)


def _passing_fact(state: State, command: Hold, now: datetime) -> Decision:
    grant = grant_for(state, "take_notes")
    if grant is None or _twin(state, command.text, None):
        return Decision()
    if acts_unasked(grant):
        return _note(state, command, grant.ref, now)
    if state.open_question(now):
        return Decision()  # an offer never displaces a question that the operator caused
    asked_for = command.model_copy(update={"in_passing": False})
    return ask(state, "hold", [asked_for], now, unasked=True, after=command.text)


def _grant(state: State, text: str, grant: Grant, now: datetime) -> Decision:
    if twin := _twin(state, text, grant):
        return say(Repeated(card=twin.card, state=twin.state))
    write = writes.hold(state, state.last_number + 1, text, now, grant=grant)
    return Decision((Held(card=write.item.card),), (write,))


def _note(state: State, command: Hold, authority: Ref | None, now: datetime) -> Decision:
    write = writes.hold(
        state,
        state.last_number + 1,
        command.text,
        now,
        authority=authority,
        unasked=command.in_passing,
        about_me=command.verb == "remember_about_me",
    )
    saved = (i for _, i in sorted(state.items.items(), reverse=True) if i.state == "committed")
    rival = next(
        (i for i in saved if not i.grant and seems_to_contradict(command.text, i.content)), None
    )
    event = Held(
        card=write.item.card,
        reminder=command.reminder,
        unasked=command.in_passing,
        contradicts=rival.card if rival else None,
    )
    return Decision((event,), (write,))


def _twin(state: State, text: str, grant: Grant | None) -> Item | None:
    wanted = canonical(text)
    for _, item in sorted(state.items.items()):
        live = item.state in ("held", "committed")
        if live and item.grant == grant and canonical(item.content) == wanted:
            return item
    return None
