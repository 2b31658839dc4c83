"""import_notes: hold many notes at once. None of them is ever read as a grant or a command."""

from datetime import datetime

from sayso.handlers import writes
from sayso.handlers.likeness import fingerprint
from sayso.handlers.state import Decision, State
from sayso.schemas.intents import ImportNotes
from sayso.schemas.records import Write
from sayso.schemas.results import Imported


def decide(state: State, command: ImportNotes, now: datetime) -> Decision:
    # A note that was imported and then changed or discarded must not come back.
    known = {item.imported_as for item in state.items.values()}
    known |= {
        fingerprint(item.content)
        for item in state.items.values()
        if item.state in ("held", "committed")
    }
    first = state.last_number + 1
    held: list[Write] = []
    for note in command.notes:
        if (mark := fingerprint(note)) not in known:
            known.add(mark)
            held.append(writes.hold(state, first + len(held), note, now, imported_as=mark))
    event = Imported(first=first, held=len(held), known=len(command.notes) - len(held))
    return Decision((event,), tuple(held))
