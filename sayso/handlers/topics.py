"""file_assertion, rename_topic and show_topics."""

from datetime import datetime

from sayso.handlers.choosing import choose, notes_only
from sayso.handlers.needs import ITEMS_WRITTEN, Needs, its_target
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import LIVE
from sayso.handlers.writes import amend, place_for, revise, revised
from sayso.schemas import limits
from sayso.schemas.intents import File, RenameTopic, Show
from sayso.schemas.records import Item
from sayso.schemas.results import Reason, Refused, TopicsListed

TOPICS_LISTED = 100


def spelled(state: State, said: str | None) -> str | None:
    """A name on one line, as an existing topic spells it. It needs `Needs.topics`."""
    name = " ".join((said or "").split())
    known = (topic.name for topic in state.topics if topic.name.casefold() == name.casefold())
    return next(known, name) or None


def file_needs(state: State, command: File) -> Needs:
    return its_target(state, command) | Needs(topics=True)


def file(state: State, command: File, now: datetime) -> Decision:
    topic = spelled(state, command.topic)
    if topic and len(topic) > limits.TOPIC_CHARS:
        return say(Refused(reason="bad_topic"))
    in_order = command.target.kind == "numbers"

    def objection(item: Item) -> Reason | None:
        unfiled = topic is None and item.topic is None
        return notes_only(item) or ("already_so" if unfiled else None)

    items, others = choose(state, command, now, states=LIVE, objection=objection)
    places = (place_for(state, at * in_order) if topic else None for at in range(len(items)))
    filed = (
        (item, revised(state, item, topic=topic, place=place))
        for item, place in zip(items, places, strict=True)
        if (item.topic, item.place) != (topic, place)
    )
    return revise(state, *filed) + others


def rename_needs(state: State, command: RenameTopic) -> Needs:
    return Needs(topics=True, later=lambda loaded: Needs(filed_under=_old(loaded, command)))


def rename(state: State, command: RenameTopic, now: datetime) -> Decision:
    """To the name of another topic, it joins the two."""
    old, new = _old(state, command), spelled(state, command.new)
    if new == old:  # only its letter case changes
        new = " ".join(command.new.split())
    notes = [i for _, i in sorted(state.items.items()) if i.topic == old and i.state in LIVE]
    if not notes:
        return say(Refused(reason="no_topic"))
    if not new or new == old or len(new) > limits.TOPIC_CHARS:
        return say(Refused(reason="bad_topic"))
    rest = (RenameTopic(old=old, new=new),) if len(notes) > ITEMS_WRITTEN else ()
    return amend(state, notes[:ITEMS_WRITTEN], topic=new) + Decision(then=rest)


def _old(state: State, command: RenameTopic) -> str:
    exact = any(topic.name == command.old for topic in state.topics)
    return command.old if exact else spelled(state, command.old) or ""


def show_needs(state: State, command: Show) -> Needs:
    return Needs(topics=True)


def show(state: State, command: Show, now: datetime) -> Decision:
    shown = state.topics[:TOPICS_LISTED]
    return say(TopicsListed(topics=shown, more=len(state.topics) - len(shown)))
