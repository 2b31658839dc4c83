"""recall, orient, history and show_grants: the answers that read memory."""

from datetime import datetime
from typing import get_args

from sayso.handlers import showing
from sayso.handlers.authority import standing_grants
from sayso.handlers.choosing import ask_which
from sayso.handlers.needs import Needs, its_target
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import Resolution, resolve
from sayso.language.likeness import stems
from sayso.schemas import limits
from sayso.schemas.base import ItemState
from sayso.schemas.intents import History, Orient, Recall, Show
from sayso.schemas.records import Item
from sayso.schemas.results import GrantsListed, Oriented, Recalled, Refused, Traced

DRAFTS_POINTED_TO = 3
DRAFT_CHARS_READ = 1_000
RECENT_NOTES = 5


def grants(state: State, command: Show, now: datetime) -> Decision:
    return say(GrantsListed(standing=showing.sourced(standing_grants(state))))


def recall(state: State, command: Recall, now: datetime) -> Decision:
    findings = state.findings
    if state.speaker.narrow and (command.earlier or findings.earlier):
        return say(Refused(reason="out_of_reach"))
    asked = stems(command.query)
    drafts = [
        item.card
        for item in state.tray[: limits.TRAY_SHOWN]
        if asked and not (item.grant or item.retracts)
        if 2 * len(asked & stems(item.content[:DRAFT_CHARS_READ])) >= len(asked)
    ]
    notes = showing.with_later(state.found, state.items)
    place = {item.ref: at for at, item in enumerate(notes)}
    near = showing.with_later(state.near, state.items)
    shown = command.skip + len(state.found) - findings.joined
    pairs = ((place[a], place[b]) for a, b in findings.disagree if {a, b} <= place.keys())
    event = Recalled(
        notes=showing.recollections(state),
        related=showing.related(state, (item for item in near if item.ref not in place)),
        drafts=tuple(drafts[:DRAFTS_POINTED_TO]),
        more=max(0, findings.total - shown) if state.found else 0,
        # A marked pair is said to be unsettled, or was kept.
        disagree=tuple((a, b) for a, b in pairs if notes[a].outdates != notes[b].number),
    )
    rest = Recall(query=command.query, earlier=command.earlier, skip=shown)
    return Decision((event,), more=rest if event.more else "none")


def orient_needs(state: State, command: Orient) -> Needs:
    return Needs(latest_saved=RECENT_NOTES, later_notes=True)


def orient(state: State, command: Orient, now: datetime) -> Decision:
    standing = showing.sourced(standing_grants(state))
    recent = showing.sourced(showing.with_later(state.found, state.items))
    return say(Oriented(recent=recent, standing=standing))


def history_needs(state: State, command: History) -> Needs:
    def their_versions(loaded: State) -> Needs:
        return Needs(moments=[item.number for item in _traced(_resolve(loaded, command))])

    return its_target(state, command) | Needs(later=their_versions)


def history(state: State, command: History, now: datetime) -> Decision:
    if state.speaker.narrow:
        return say(Refused(reason="out_of_reach"))
    found = _resolve(state, command)
    if found.candidates and state.speaker.kind == "human":
        return ask_which(state, command, found.candidates, now)
    traced = (Traced(number=i.number, moments=state.moments[i.number]) for i in _traced(found))
    return say(*traced, *found.refusals)


def _resolve(state: State, command: History) -> Resolution:
    return resolve(state, command.target, get_args(ItemState))


def _traced(found: Resolution) -> list[Item]:
    return (found.items or found.candidates)[: limits.NUMBERS_LISTED]
