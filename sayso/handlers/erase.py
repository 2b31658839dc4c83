"""erase: after a yes, words go for good. `sayso.erasing` removes them in the same step."""

from collections.abc import Sequence
from datetime import datetime

from sayso.handlers.choosing import choose
from sayso.handlers.needs import ITEMS_WRITTEN, Needs, Share, for_target
from sayso.handlers.questions import aimed_at, ask
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import resolve
from sayso.handlers.writes import cards, revised
from sayso.schemas.base import ItemState
from sayso.schemas.intents import Erase
from sayso.schemas.records import NO_WORDS, Item, Write
from sayso.schemas.replies import Erasure
from sayso.schemas.results import Erased, Holder, Refused

DRAFTS: tuple[ItemState, ...] = ("held", "discarded")
_ERASABLE: tuple[ItemState, ...] = (*DRAFTS, "committed", "retracted")


def needs(state: State, command: Erase) -> Needs:
    if command.everything or command.member or command.turn is not None:
        return Needs(every_item=command.turn is None and command.confirmed)

    def their_copies(state: State) -> Needs:
        named = resolve(state, command.target, _ERASABLE).items
        return Needs(copies_of=[item.number for item in named if item.state != "erased"])

    # Held copies leave the tray too, and others take their places in the reply.
    spare = Share(after=0, size=ITEMS_WRITTEN) if command.confirmed else None
    return for_target(state, command.target) | Needs(share=spare, later=their_copies)


def decide(state: State, command: Erase, now: datetime) -> Decision:
    if command.everything or command.member or command.turn is not None:
        return _exchanges(state, command, now)
    items, others = choose(state, command, now, states=_ERASABLE, asks_anyway=True)
    if others.then:
        return say(Refused(reason="too_many"))
    # The copies are those of all that was named, so it is all or nothing.
    if not items or (state.copies and others.events):
        return others
    doomed = [*items, *state.copies]
    if command.confirmed:
        return _erase(state, command, doomed) + others
    erases = Erasure(numbers=tuple(item.number for item in items))
    answer = aimed_at(command, items, confirmed=True)
    return ask(state, "erase", [answer], now, about=doomed, erases=erases) + others


def _exchanges(state: State, command: Erase, now: datetime) -> Decision:
    """One turn, all of one member's, or the whole engagement."""
    if command.turn is not None and not 0 < command.turn < state.seq:
        return say(Refused(reason="no_such_turn"))
    if not command.confirmed:
        erases = Erasure(turn=command.turn, everything=command.everything, member=command.member)
        answer = command.model_copy(update={"confirmed": True})
        return ask(state, "erase", [answer], now, erases=erases)
    items = [item for _, item in sorted(state.items.items()) if item.state != "erased"]
    if command.member is None:
        return _erase(state, command, items if command.everything else [])
    theirs = written_by(command.member, items)
    saved = [Holder(state.name, item.number) for item in theirs if item.state not in DRAFTS]
    return _erase(state, command, [item for item in theirs if item.state in DRAFTS], saved)


def written_by(member: str, items: Sequence[Item]) -> list[Item]:
    """Those that they held or whose words were taken from those, and saved ones they reworded."""
    held = {item.number for item in items if item.author == member}
    reworded = {i.number for i in items if i.worded_by == member and i.state not in DRAFTS}
    return [i for i in items if i.number in held or i.origin in held or i.number in reworded]


def _erase(
    state: State, command: Erase, items: Sequence[Item], kept: Sequence[Holder] = ()
) -> Decision:
    # Whatever was worked out from the words would give them away.
    nothing_left = NO_WORDS | {"imported_as": None}
    emptied = [
        revised(state, item, state="erased", pinned=False, secret=False, **nothing_left)
        for item in items
    ]
    how = command.model_dump(include={"turn", "everything", "member"})
    event = Erased(cards=cards(emptied), count=len(emptied), kept=tuple(kept), **how)
    writes = tuple(Write(item, state.speaker.kind, state.speaker.name) for item in emptied)
    return Decision((event,), writes, more="none")
