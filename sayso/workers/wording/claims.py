"""Sentences that report a write. The five claim words appear nowhere else before a number."""

from sayso.schemas.results import Held, Imported, Rendered, Revoked, Settled, Updated
from sayso.workers.wording.phrases import count, excerpt, numbers, quoted, terms

_SETTLED = {"committed": "Saved", "discarded": "Discarded", "retracted": "Retracted"}


def held(event: Held, still_held: bool) -> str:
    card, number = event.card, event.card.display_number
    if card.grant:
        agent = card.proposed_by
        reading = f"{agent} is asking for" if agent else "you are offering"
        who = "If the operator says" if agent else "If you say"
        return (
            f"Held {number}: I think {reading} standing authority to {terms(card.grant)}.\n"
            f"This grant is only held. {who} “commit {number}”, it will stand;"
            " otherwise nothing happens."
        )
    lines = [f"Held {number}: {quoted(card.content)}"]
    if event.unasked:
        lines.append("You said that in passing, and your grant lets me take notes.")
    if event.reminder:
        lines.append("I set no alarms, so this is a note and nothing will ring.")
    if old := event.contradicts:
        lines.append(f"It may contradict saved note {old.display_number}: {excerpt(old.content)}")
        lines.append(f"To correct that one instead, say “change {old.display_number} to …”.")
    if still_held and card.proposed_by and not event.unasked:
        lines.append("It is not saved unless the operator commits it.")
    elif still_held:
        lines.append(f"Say “commit {number}” to save it.")
    return "\n".join(lines)


def imported(event: Imported) -> str:
    known = f"{count(event.known, 'note')} had been seen before."
    if not event.held:
        return f"Nothing new to hold: {known}"
    span = f"{event.first} to {event.first + event.held - 1}" if event.held > 1 else event.first
    return f"Held {span}. Nothing is saved until you commit it. {known * bool(event.known)}".strip()


def settled(event: Settled) -> str:
    word = _SETTLED[event.state]
    if event.count > 1:
        text = f"{word} {numbers(event.named, event.count)}."
    elif grant := event.cards[0].grant:
        text = f"{word} {event.named[0]}: the grant to {terms(grant)}."
    else:
        text = f"{word} {event.named[0]}: {quoted(event.cards[0].content)}"
    if event.state == "retracted":
        text += "\nWhat is retracted leaves recall and stays in the record."
    return text


def updated(event: Updated) -> str:
    card = event.card
    lines = [f"Updated {card.display_number}: {quoted(card.content)}"]
    lines.append(f"Before: {quoted(event.before)}")
    if card.grant:
        lines.append(f"I think it now offers authority to {terms(card.grant)}. It is still held.")
    elif event.state == "committed":
        lines.append("The original stays in the record.")
    return "\n".join(lines)


def revoked(event: Revoked) -> str:
    word, kind = ("Revoked", "grant") if event.state == "retracted" else ("Discarded", "held grant")
    place = f" in {event.elsewhere}" if event.elsewhere else ""
    what = f": the {kind} to {terms(event.card.grant)}" if event.card.grant else ""
    return f"{word} {event.card.display_number}{place}{what}."


def rendered(event: Rendered) -> str:
    extent = f"the {event.notes} notes saved last" if event.partial else count(event.notes, "note")
    why = ", as your grant allows" if event.unasked else ""
    return f"I made brief {event.version} from {extent}{why}."
