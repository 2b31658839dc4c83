"""keep_both: a later note stands beside the one that it was marked against."""

from datetime import datetime

from sayso.handlers.choosing import ask_which, choose
from sayso.handlers.needs import Needs, in_view, its_target
from sayso.handlers.questions import by_number
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import LIVE, resolve
from sayso.handlers.writes import amend
from sayso.schemas.intents import Commit, KeepBoth, Target
from sayso.schemas.records import Item
from sayso.schemas.results import Refused


def needs(state: State, command: KeepBoth) -> Needs:
    def older_notes(loaded: State) -> Needs:
        return Needs(numbers={item.outdates for item in loaded.items.values() if item.outdates})

    return its_target(state, command) | in_view(state) | Needs(later_notes=True, later=older_notes)


def decide(state: State, command: KeepBoth, now: datetime) -> Decision:
    if command.target.kind in ("that", "those", "both"):
        meant = [state.items[n] for n in sorted(in_view(state).numbers) if n in state.items]
        if len(state.tray) == 2 and all(item.state == "held" for item in meant):
            meant = []  # two drafts wait, and "both" is plainly those
    else:
        found = resolve(state, command.target)
        if found.refusals:
            return say(*found.refusals)
        meant = found.items
    numbers = {item.number for item in meant}
    saved = [item for item in meant if item.state == "committed" and not item.grant]
    later = [
        item
        for _, item in sorted(state.items.items())
        if not item.kept and (older := state.items.get(item.outdates or 0))
        if older.state == "committed" and item.state in LIVE
        if item.number in numbers or (item.outdates in numbers and item.state == "committed")
    ]
    if len(later) > 1 and state.focus.shown and command.target.kind != "numbers":
        return ask_which(state, command, later, now)
    if later:
        return _keep(state, later, now)
    if len(saved) == len(meant) == 2:  # recall said that they disagree, though neither is marked
        first, newer = sorted(saved, key=lambda item: (item.said_at, item.number))
        if not newer.kept:
            return _keep(state, [newer], now, outdates=first.number)
    if state.tray and not saved:
        return Decision(then=(Commit(target=by_number(meant) if meant[1:] else _BOTH),))
    return say(Refused(reason="no_pair"))


_BOTH = Target(kind="both")


def _keep(state: State, later: list[Item], now: datetime, **marked: int) -> Decision:
    notes, others = choose(state, KeepBoth(target=by_number(later)), now, states=LIVE)
    drafts = [note for note in notes if note.state == "held"]
    saving = Decision(then=(Commit(target=by_number(drafts)),) if drafts else ())
    return amend(state, notes, kept=True, **marked) + others + saving
