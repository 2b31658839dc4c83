"""Turns whose sender has said what they are, so that nothing needs classifying."""

from sayso.schemas.intents import Command, Hold, ImportNotes, Intent, Recall
from sayso.schemas.orders import read_order
from sayso.schemas.turns import Form, imported_notes


def read_form(form: Form, text: str) -> Intent | None:
    """None for speech."""
    command: Command
    match form:
        case "speech":
            return None
        case "note":
            command = Hold(text=text.strip(), literal=True)
        case "query":
            command = Recall(query=text)
        case "import":
            columns = zip(*imported_notes(text), strict=True)
            given = zip(list(ImportNotes.model_fields)[1:], columns, strict=True)
            command = ImportNotes.model_validate(
                {name: column for name, column in given if set(column) != {None}}
            )
        case "command":
            command = read_order(text).command()
    verbs = (command.verb,)
    return Intent(commands=(command,), classified=verbs, routed=verbs, decided_by="form")
