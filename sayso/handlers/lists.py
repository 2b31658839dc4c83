"""The verbs that list: a list is whole, or says what remains."""

from datetime import datetime

from sayso.handlers import showing
from sayso.handlers.needs import Needs
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import LIVE
from sayso.schemas import limits
from sayso.schemas.intents import Changes, ListNotes, Show
from sayso.schemas.replies import Entry
from sayso.schemas.results import BriefShown, ChangesListed, Listed, NotesListed, Refused

_FILTERS = {"about", "proposer", "pinned", "span", "said", "mentions"}


def tray(state: State, command: Show, now: datetime) -> Decision:
    shown = sum(not item.grant for item in state.tray[: limits.NUMBERS_LISTED])
    rest = ListNotes(states=("held",), skip=shown)
    return Decision((Listed(),), question="kept", more=rest if shown < state.held_notes else "none")


def notes(state: State, command: ListNotes, now: datetime) -> Decision:
    if state.speaker.narrow and not set(command.states) <= set(LIVE):
        return say(Refused(reason="out_of_reach"))
    page = () if command.count_only else state.found
    total, shown = state.findings.total, command.skip + max(len(page) - state.findings.joined, 0)
    entries = showing.with_later(page, state.items)
    topics_at: tuple[int, ...] = ()
    if not (command.mentions or command.newest_first):
        entries, topics_at = showing.by_topic(entries)
    event = NotesListed(
        entries=tuple(showing.shown_as(Entry, item, state=item.state) for item in entries),
        topics_at=topics_at,
        total=total + len(entries) - (shown - command.skip),
        more=max(0, total - shown),
        states=command.states,
        filtered=bool(command.model_dump(include=_FILTERS, exclude_defaults=True)),
    )
    rest = command.model_copy(update={"skip": shown, "count_only": False})
    return Decision((event,), more=rest if event.more else "none")


def changes(state: State, command: Changes, now: datetime) -> Decision:
    if state.speaker.narrow:
        return say(Refused(reason="out_of_reach"))
    page = showing.changes(state.findings, (*state.found, *state.near))
    event = ChangesListed(
        changes=page, more=max(0, state.findings.total - command.skip - len(page))
    )
    rest = command.model_copy(update={"skip": command.skip + len(state.findings.best)})
    return Decision((event,), more=rest if event.more else "none")


def more(state: State, command: Show, now: datetime) -> Decision:
    rest = state.focus.more
    return Decision(then=(rest,)) if rest else say(Refused(reason="no_more"))


def brief_needs(state: State, command: Show) -> Needs:
    return Needs(latest_brief=limits.NUMBERS_LISTED if state.last_brief else 0, later_notes=True)


def brief(state: State, command: Show, now: datetime) -> Decision:
    if state.speaker.narrow:  # it may have notes that were retracted since
        return say(Refused(reason="out_of_reach"))
    if not state.last_brief:
        return say(Refused(reason="no_brief"))
    notes, topics_at = showing.by_topic(showing.with_later(state.found, state.items))
    shown, total = showing.sourced(notes), max(state.brief_notes, len(notes))
    return say(BriefShown(version=state.last_brief, notes=shown, total=total, topics_at=topics_at))
