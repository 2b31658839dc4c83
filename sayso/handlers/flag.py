"""The verbs that set one trait of a note at once: its pin, scope, secrecy or last day."""

from datetime import date, datetime
from typing import Any

from sayso.handlers.choosing import choose, notes_only
from sayso.handlers.state import Decision, State, say
from sayso.handlers.targets import LIVE
from sayso.handlers.writes import amend
from sayso.language.dates import read_day
from sayso.schemas.intents import Expire, Flag
from sayso.schemas.records import Item
from sayso.schemas.results import Reason, Refused


def decide(state: State, command: Flag, now: datetime) -> Decision:
    on = command.on
    traits = {
        "pin_assertion": {"pinned": on},
        "scope_assertion": {"about_me": on, "everywhere": on},
        "secret_assertion": {"secret": on, "cleared": not on},
    }
    return _set(state, command, now, traits[command.verb])


def expire(state: State, command: Expire, now: datetime) -> Decision:
    day = read_day(command.day, date.fromisoformat(state.today)) if command.day else None
    if command.day and not day:
        return say(Refused(reason="no_day"))
    return _set(state, command, now, {"until": day and day.isoformat()})


def _set(state: State, command: Flag | Expire, now: datetime, traits: dict[str, Any]) -> Decision:
    def objection(item: Item) -> Reason | None:
        return notes_only(item) or ("already_so" if item._replace(**traits) == item else None)

    items, others = choose(state, command, now, states=LIVE, objection=objection)
    return amend(state, items, **traits) + others
