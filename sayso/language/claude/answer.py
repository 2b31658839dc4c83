"""Claude's answer, and the proposal in it. It has no room for a reply or for words of its own."""

import re
from typing import Annotated

from pydantic import Field

from sayso.language import labels
from sayso.language.reading import Proposal, Scene
from sayso.schemas.base import Frozen
from sayso.schemas.intents import Command
from sayso.schemas.limits import COMMANDS_PER_TURN

Label = Annotated[str, Field(json_schema_extra={"enum": list(labels.LABELS)})]


class Suggestion(Frozen):
    """One command of the turn."""

    label: Label
    words: str = ""
    item: str = ""
    numbers: tuple[int, ...] = ()
    new: str = ""
    old: str = ""


class Answer(Frozen):
    """The commands of the turn, in the order said."""

    commands: tuple[Suggestion, ...] = Field(min_length=1, max_length=COMMANDS_PER_TURN)


def proposal(answer: Answer, text: str, scene: Scene) -> Proposal | None:
    """None if the answer has a word that the person did not say, or an item that is not held."""
    held = {card.display_number for card in scene.tray}
    commands: list[Command] = []
    for it in answer.commands:
        try:
            words, item, new, old = (
                _own(part, text) for part in (it.words, it.item, it.new, it.old)
            )
        except LookupError:
            return None
        if it.label not in labels.LABELS or not held.issuperset(it.numbers):
            return None
        item = ", ".join(map(str, it.numbers)) or item
        guess = labels.Guess(it.label, [item] if item else [], new, old)
        commands += labels.commands(guess, words if words and len(answer.commands) > 1 else text)
    return Proposal(tuple(commands[:COMMANDS_PER_TURN]), confidence=1) if commands else None


def _own(copied: str, text: str) -> str:
    """The person's spelling of these whole words, whatever Claude did to case and spacing."""
    if copied.strip() in ("", text):
        return copied.strip()
    words = r"\s+".join(map(re.escape, copied.split()))
    if found := re.search(rf"(?<![a-z0-9])(?:{words})(?![a-z0-9])", text, re.IGNORECASE):
        return found[0]
    raise LookupError
