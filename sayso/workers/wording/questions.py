"""Questions, each of which one word can answer."""

from sayso.schemas.results import Asked, Closed
from sayso.workers.wording.phrases import line, numbers, quoted, series


def asked(event: Asked) -> str:
    prompt = event.prompt
    which = numbers(prompt.numbers) if prompt.numbers else ""
    cards = [line(card) for card in event.cards]
    change = [f"Now: {quoted(prompt.before or '')}", f"New: {quoted(prompt.after or '')}"]
    match prompt.kind:
        case "supersede":
            lines = [f"This corrects a saved fact, note {which}.", *change]
            lines.append("The original stays in the record. Apply it?")
        case "reading":
            lines = [f"Is this what you mean for {which}?", *change]
        case "retract":
            them = "it" if len(prompt.numbers) == 1 else "them"
            lines = [f"You saved {which} earlier.", *cards]
            lines.append(f"Retracting takes {them} out of recall, not the record. Retract {them}?")
        case "commit_all":
            lines = [f"Save all of them ({which})?"]
        case "confirm":
            action = "save" if prompt.verb == "commit_assertion" else "discard"
            lines = [f"Do you want me to {action} {which}?", *cards]
        case "brief":
            lines = ["Memory has changed. Shall I make a new brief?"]
        case "hold":
            lines = ["Shall I hold this as a note?", f"  {quoted(prompt.after or '')}"]
        case "which_item":
            lead = "Which one:" if len(prompt.options) > 1 else "Do you mean"
            lines = [f"{lead} {series(prompt.options, 'or')}?", *cards]
        case "which_span":
            options = series((f"“{quoted(option)}”" for option in prompt.options), "or")
            lines = [f"Which part of {which} should change: {options}?"]
    if event.again:
        lines.insert(0, "Nothing is applied yet, and my question is still open.")
    return "\n".join(lines)


def closed(event: Closed) -> str:
    if event.how == "cancelled":
        return "All right. Nothing was changed."
    about = f" about {numbers(event.numbers)}" if event.numbers else ""
    return f"I have dropped my question{about}, which went unanswered."
