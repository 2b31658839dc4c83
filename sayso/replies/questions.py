"""Questions, each of which one word can answer."""

from typing import Literal, assert_never

from sayso.replies import erasing
from sayso.replies.phrases import line, numbers, series
from sayso.replies.quoting import quoted
from sayso.schemas.base import Verb
from sayso.schemas.claims import Act
from sayso.schemas.results import Asked, Closed, Planned

_DEEDS: dict[Act | Literal["asked"], str] = {
    "held": "hold a new note",
    "saved": "save {}",
    "updated": "change {}",
    "discarded": "discard {}",
    "retracted": "retract {}",
    "revoked": "revoke {}",
    "restored": "restore {}",
    "erased": "erase {}",
    "pinned": "pin {}",
    "unpinned": "unpin {}",
    "widened": "make {} apply everywhere",
    "narrowed": "make {} apply only here",
    "rendered": "make a brief",
    "asked": "then ask you about {}",
}
_PURPOSES: dict[Verb | None, str] = {
    "commit_assertion": "save",
    "change_assertion": "change",
    "discard_held": "remove",
    "retract_assertion": "remove",
    "restore_assertion": "restore",
    "replace_assertion": "use for the replacement",
    "split_assertion": "split",
    "pin_assertion": "pin or unpin",
    "scope_assertion": "change the scope of",
    "erase": "erase",
}


def asked(event: Asked) -> str:
    lines = _question(event)
    if event.unsure:
        lines.insert(0, "Was that a yes? Nothing is applied yet: say “yes” or “no”.")
    elif event.again:
        lines.insert(0, "Nothing is applied yet, and my question is still open.")
    return "\n".join(lines)


def _question(event: Asked) -> list[str]:
    prompt = event.prompt
    which = numbers(prompt.numbers) if prompt.numbers else ""
    cards = [line(card) for card in event.cards if card.display_number in prompt.numbers]
    drafts = [c.display_number for c in event.cards if c.display_number not in prompt.numbers]
    them = "it" if len(prompt.numbers) == 1 else "them"
    change = [f"Now: {quoted(prompt.before or '')}", f"New: {quoted(prompt.after or '')}"]
    match prompt.kind:
        case "supersede":
            draft = f", and draft {drafts[0]} leaves the tray" if drafts else ""
            end = f"The original stays in the record{draft}. Apply it?"
            return [f"This corrects a saved fact, note {which}.", *change, end]
        case "reading":
            return [f"Is this what you mean for {which}?", *change]
        case "retract":
            end = f"Retracting takes {them} out of recall, not the record. Retract {them}?"
            return [f"You saved {which} earlier.", *cards, end]
        case "erase":
            return erasing.question(prompt, cards)
        case "commit_all":
            return [f"Save all of them ({which})?"]
        case "confirm":
            return _plan("Do you want me to", event) if event.plan else ["Shall I go ahead?"]
        case "undo":
            lead = "Your last change was more than ten minutes ago."
            return [lead, *(_plan("To undo it, shall I", event) if event.plan else ["Undo it?"])]
        case "brief":
            return ["Memory has changed. Shall I make a new brief?"]
        case "hold":
            return ["Shall I hold this as a note?", f"  {quoted(prompt.after or '')}"]
        case "occurrence":
            end = "Shall I hold it again, as a new occurrence?"
            return [f"That is already saved as {which}, from an earlier day.", *cards, end]
        case "which_item":
            options, purpose = series(prompt.numbers, "or"), _PURPOSES.get(prompt.verb)
            if len(prompt.options) == 1:
                return [f"Do you mean {options}{f', to {purpose}' if purpose else ''}?", *cards]
            return [f"Which one{f' shall I {purpose}' if purpose else ''}: {options}?", *cards]
        case "which_span":
            options = series((f"“{quoted(option)}”" for option in prompt.options), "or")
            return [f"Which part of {which} should change: {options}?"]
        case _:
            assert_never(prompt.kind)


def _plan(lead: str, event: Asked) -> list[str]:
    lines = [f"{lead} {series(dict.fromkeys(map(_deed, event.plan)))}?"]
    for step in event.plan:
        lines += [text for card in step.cards if (text := line(card)) not in lines]
        lines += [f"  New: {quoted(step.after)}"] if step.after else []
    return lines


def _deed(step: Planned) -> str:
    listed = [card.display_number for card in step.cards]
    which = numbers(listed, step.count) if listed else "a new note"
    return _DEEDS[step.act].format(which + " and the rest of that turn" * step.goes_on)


def closed(event: Closed) -> str:
    if event.how == "cancelled":
        return "All right. Nothing was changed."
    about = f" about {numbers(event.numbers)}" if event.numbers else ""
    return f"I have dropped my question{about}, which went unanswered."
