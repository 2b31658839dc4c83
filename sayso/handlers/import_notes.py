"""import_notes: hold many notes at once. None of them is ever read as a grant or a command."""

from datetime import datetime
from itertools import zip_longest
from typing import Any

from sayso.handlers import topics, writes
from sayso.handlers.likeness import fingerprint, fingerprints
from sayso.handlers.needs import Needs
from sayso.handlers.state import Decision, State
from sayso.handlers.targets import LIVE
from sayso.schemas.intents import ImportNotes
from sayso.schemas.records import Write
from sayso.schemas.results import Imported


def needs(state: State, command: ImportNotes) -> Needs:
    marks = [mark for note in command.notes for mark in fingerprints(note)]
    return Needs(fingerprints=marks, topics=bool(command.topics))


def decide(state: State, command: ImportNotes, now: datetime) -> Decision:
    # A note that was imported and then changed or discarded must not come back.
    known = {item.imported_as for item in state.items.values() if item.left_as != "undo"}
    known |= {fingerprint(item.content) for item in state.items.values() if item.state in LIVE}
    first = state.last_number + 1
    held: list[Write] = []
    _, *columns = vars(command).values()
    for note, source, heading, place, until, about_me in zip_longest(*columns):
        if note.strip() and known.isdisjoint(fingerprints(note)):
            known.add(mark := fingerprint(note))
            traits: dict[str, Any] = {"imported_as": mark, "source": source or state.speaker.source}
            traits["about_me"] = bool(about_me and state.speaker.is_the_owner)
            if topic := topics.spelled(state, heading):
                traits |= {"topic": topic, "place": place or writes.place_for(state, len(held))}
            # Nobody knows when a file's "tomorrow" was written.
            marks = state.marks(note)
            dates = tuple(dated for dated in marks.dates if not dated.relative)
            until = until or (marks.until if dates == marks.dates else None)
            traits |= {"dates": dates, "until": until}
            held.append(writes.hold(state, first + len(held), note, now, **traits))
    event = Imported(
        first=first,
        held=len(held),
        known=len(command.notes) - len(held),
        secret=writes.keys(write.item for write in held),
    )
    return Decision((event,), tuple(held))
