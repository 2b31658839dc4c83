"""add_knowledge and remember_about_me: hold a note, or the grant that the words give."""

from datetime import datetime
from typing import Any

from sayso.handlers import showing, topics, writes
from sayso.handlers.authority import acts_unasked, grant_for, live_grants, may_propose
from sayso.handlers.likeness import essence, fingerprints
from sayso.handlers.needs import Needs
from sayso.handlers.questions import ask
from sayso.handlers.state import Decision, State, day_of, say
from sayso.handlers.targets import LIVE
from sayso.language import grants
from sayso.schemas.base import Grant
from sayso.schemas.findings import Neighbours
from sayso.schemas.intents import Hold
from sayso.schemas.records import Item, Ref
from sayso.schemas.results import Held, Recalled, Refused, Repeated

TURNED_DOWN_TURNS = 1_000
"""For this long, an agent cannot bring back what the operator discarded or retracted."""


def needs(state: State, command: Hold) -> Needs:
    return Needs(
        fingerprints=fingerprints(command.text),
        waiting=state.speaker.kind == "agent",
        topics=bool(command.topic),
        later_notes=True,
    )


def seeks(command: Hold) -> Neighbours:
    meant = command.literal or command.confirmed or command.reminder or command.in_passing
    return Neighbours(command.text, may_be_lookup=not meant)


def decide(state: State, command: Hold, now: datetime) -> Decision:
    if command.in_passing:
        return _passing_fact(state, command, now)
    grant = None if command.confirmed else grants.match(command.said or command.text)
    if isinstance(grant, Grant):
        return _grant(state, command.text, grant, now)
    if state.found and not twins(state, command.text):
        return say(Recalled(notes=showing.recollections(state), looked_up=True))
    authority = may_propose(state)
    if isinstance(authority, Refused):
        return say(authority)
    return _repeat(state, command, now) or _note(state, command, authority, now)


def twins(state: State, *texts: str, live: bool = True) -> list[Item]:
    """The items that have these words already, the latest first."""
    wanted = set(map(essence, texts))
    items = (item for item in state.items.values() if (item.state in LIVE) == live)
    same = (i for i in items if essence(i.content) in wanted)
    return sorted((item for item in same if not item.retracts), key=lambda item: -item.number)


def may_know_of(state: State, item: Item) -> bool:
    """Whether an agent may be told that this was turned down. For a narrow token, that would
    confirm a guess at any words but those which it proposed itself and nobody edited."""
    unedited = item.version <= (3 if item.state == "retracted" else 2)
    return not state.speaker.narrow or (item.proposed_by == state.speaker.name and unedited)


def _turned_down(state: State, text: str) -> Decision | None:
    for item in twins(state, text, live=False) if state.speaker.kind == "agent" else ():
        if state.seq - item.seq <= TURNED_DOWN_TURNS and may_know_of(state, item):
            return say(Refused(reason="turned_down", numbers=(item.number,)))
    return None


def _repeat(state: State, command: Hold, now: datetime) -> Decision | None:
    same = [item for item in twins(state, command.text) if not item.grant]
    if not same:
        return _turned_down(state, command.text)
    twin = next((item for item in same if item.state == "held"), same[0])
    known = say(Repeated(card=twin.card, state=twin.state))
    if twin.state == "held" or state.speaker.kind == "agent":
        return known
    if command.confirmed:
        return None
    again = command.model_copy(update={"confirmed": True})
    today = day_of(twin.said_at, state.speaker.time_zone) >= state.today
    offer = ask(state, "occurrence", [again], now, about=[twin], unasked=today)
    return known + offer if today else offer


def _passing_fact(state: State, command: Hold, now: datetime) -> Decision:
    grant = grant_for(state, "take_notes")
    if grant is None or twins(state, command.text):
        return Decision()
    if acts_unasked(grant) and state.speaker.is_the_owner:  # a member granted nothing
        return _note(state, command, grant.ref, now)
    if state.open_question(now):
        return Decision()  # an offer never displaces a question that the operator caused
    asked_for = command.model_copy(update={"in_passing": False, "confirmed": True})
    return ask(state, "hold", [asked_for], now, unasked=True, after=command.text)


def _grant(state: State, text: str, grant: Grant, now: datetime) -> Decision:
    if twin := next((item for item in twins(state, text) if item.grant == grant), None):
        return say(Repeated(card=twin.card, state=twin.state))
    if state.speaker.kind == "agent":
        for item in live_grants(state):
            own = item.state == "held" and item.proposed_by == state.speaker.name
            terms = item.grant
            if own and terms and (terms.capability, terms.scope) == (grant.capability, grant.scope):
                here = item.engagement_id == state.engagement_id
                return say(Refused(reason="request_waits", numbers=(item.number,) * here))
    write = writes.hold(state, state.last_number + 1, text, now, grant=grant, dates=())
    return Decision((Held(card=write.item.card),), (write,))


def _note(state: State, command: Hold, authority: Ref | None, now: datetime) -> Decision:
    found = state.findings
    outdated, like, reworded = (
        _own(state, ref) for ref in (found.outdated, found.topic_of, found.rewords)
    )
    topic = topics.spelled(state, command.topic)
    topic = topic or next((note.topic for note in (outdated, like) if note and note.topic), None)
    filing: dict[str, Any] = {"topic": topic, "place": command.place or writes.place_for(state)}
    write = writes.hold(
        state,
        state.last_number + 1,
        command.text,
        now,
        authority=authority,
        unasked=command.in_passing,
        about_me=command.verb == "remember_about_me" and state.speaker.is_the_owner,
        outdates=outdated and outdated.number,
        **filing if topic else {},
    )
    event = Held(
        card=write.item.card,
        reminder=command.reminder,
        unasked=command.in_passing,
        related=showing.related(state, state.near),
        rewords=reworded.card if reworded else None,
        waits=not state.speaker.decides,
        machine_credential=bool(writes.keys([write.item])),
    )
    return Decision((event,), (write,))


def _own(state: State, ref: Ref | None) -> Item | None:
    """What search found, if it is this engagement's and the speaker may read it."""
    item = state.items.get(ref.number) if ref else None
    return item if item and item.ref == ref and item.content else None
