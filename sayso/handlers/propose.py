"""propose_revision: hold new text or a topic for a saved note, or its retraction."""

from datetime import datetime
from typing import Any

from sayso.handlers import hold, showing, topics, writes
from sayso.handlers.authority import may_propose
from sayso.handlers.likeness import fingerprints
from sayso.handlers.needs import Needs, its_target
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import LIVE, refusal, resolve
from sayso.schemas.intents import ProposeRevision
from sayso.schemas.records import Item
from sayso.schemas.replies import Related
from sayso.schemas.results import Held, Refused, Repeated


def needs(state: State, command: ProposeRevision) -> Needs:
    def its_twins(loaded: State) -> Needs:
        texts = [command.text or old.content for old in resolve(loaded, command.target).items]
        return Needs(fingerprints=[mark for text in texts for mark in fingerprints(text)])

    return its_target(state, command) | Needs(
        waiting=True, topics=bool(command.topic), later=its_twins
    )


def decide(state: State, command: ProposeRevision, now: datetime) -> Decision:
    authority = may_propose(state)
    if isinstance(authority, Refused):
        return say(authority)
    found = resolve(state, command.target)
    if not found.items:
        return say(*found.refusals)
    old = found.items[0]
    if old.grant or old.state != "committed":
        return say(refusal("is_a_grant" if old.grant else "not_saved", [old]))
    if not old.content:
        return say(refusal("is_a_secret", [old]))
    text, topic = command.text or old.content, topics.spelled(state, command.topic)
    retracts = command.text is None and topic is None
    if not retracts and text == old.content and topic in (None, old.topic):
        return say(refusal("same_text", [old]))
    if twin := _twin(state, old, (text, topic, retracts)):
        if twin.state in LIVE:
            return say(Repeated(card=twin.card, state=twin.state))
        return say(refusal("turned_down", [twin]))
    traits: dict[str, Any] = {"reason": command.reason if retracts else None}
    if text == old.content:
        traits |= {name: getattr(old, name) for name in ("dates", "until", "secret", "cleared")}
        traits["origin"] = old.number
    elif old.secret:
        traits["secret"] = True
    if topic:
        place = old.place if topic == old.topic else writes.place_for(state)
        traits |= {"topic": topic, "place": place}
    write = writes.hold(
        state,
        state.last_number + 1,
        text,
        now,
        authority=authority,
        unasked=False,
        replaces=old.number,
        retracts=retracts,
        **traits,
    )
    beside = showing.shown_as(Related, old, may_be_outdated=True)
    return Decision((Held(card=write.item.card, related=(beside,)),), (write,))


def _twin(state: State, old: Item, proposal: tuple[str, str | None, bool]) -> Item | None:
    """The same proposal, if it waits or was lately turned down."""
    for item in sorted(state.items.values(), key=lambda item: -item.number):
        same = item.replaces == old.number and (item.content, item.topic, item.retracts) == proposal
        # One that was discarded before the note last changed may have been taken up.
        lately = item.seq > max(old.seq, state.seq - hold.TURNED_DOWN_TURNS)
        if same and (item.state == "held" or (lately and hold.may_know_of(state, item))):
            return item
    return None
