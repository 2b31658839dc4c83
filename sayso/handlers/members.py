"""set_member: the owner lets someone in, changes their role or removes them; a member leaves."""

from datetime import datetime

from sayso.handlers.authority import beyond
from sayso.handlers.needs import Needs
from sayso.handlers.state import Decision, State, say
from sayso.schemas.intents import SetMember
from sayso.schemas.results import Refused, Seated


def needs(state: State, command: SetMember) -> Needs:
    return Needs(members=True)


def decide(state: State, command: SetMember, now: datetime) -> Decision:
    speaker, known = state.speaker, command.member in state.members
    if speaker.role != "owner" and (command.member, command.role) != (speaker.member, None):
        return say(beyond(speaker.role))
    if not (known or (command.called and command.role)) or command.member == state.owner:
        return say(Refused(reason="no_such_member"))
    called = None if known else command.called
    return say(Seated(member=command.member, role=command.role, called=called))
