"""The two pure redirects that run, in order, on whatever a reader made of a turn."""

from sayso.language import grants
from sayso.language.reading import Part
from sayso.schemas.base import Grant
from sayso.schemas.intents import (
    Change,
    Command,
    Commit,
    History,
    Hold,
    ImportNotes,
    Orient,
    Recall,
    Remove,
    Revoke,
)


def route(part: Part) -> Command:
    return grant_to_memory(subject_to_recall(part.command), part.words)


def subject_to_recall(command: Command) -> Command:
    """An orient that names a subject ("catch me up on Fenwick") is a question about it."""
    if isinstance(command, Orient) and command.subject and command.subject.strip():
        return Recall(query=command.subject)
    return command


def grant_to_memory(command: Command, words: str) -> Command:
    """A grant is held whatever the sentence around it looked like."""
    # A hold's handler runs the matcher itself.
    if isinstance(command, Hold | ImportNotes | Revoke) or _is_numbered(command):
        return command
    if isinstance(grants.match(words), Grant):
        return Hold(verb="remember_about_me", text=words.strip())
    return command


def _is_numbered(command: Command) -> bool:
    return (
        isinstance(command, Commit | Change | Remove | History) and command.target.kind == "numbers"
    )
