"""Answers that read memory, and small talk."""

from collections.abc import Sequence

from sayso.schemas import limits
from sayso.schemas.replies import Sourced
from sayso.schemas.results import Oriented, Recalled, Remarked, Repeated, Result, Traced
from sayso.workers.wording.phrases import count, line, quoted, sourced_line

NO_GRANTS = "No authority stands. “You can take notes” or “you can render briefs” offers some."

_REMARKS = {
    "help": (
        "Tell me something and I hold it as a numbered draft. Nothing is saved until you say so.\n"
        "  “show held items” lists the drafts\n"
        "  “commit 1” saves one, and “commit all” saves them all\n"
        "  “change 1 to June 27” edits one\n"
        "  “discard 2” drops one, and “forget 1” retracts a saved note\n"
        "  “you can take notes” lets me and your agents hold drafts unprompted\n"
        "  “make a brief” writes up what is saved\n"
        "Ask a question and I answer from what is saved. “Where were we?” sums things up."
    ),
    "greeting": "Hello. Tell me something to hold, or ask about what you have saved.",
    "thanks": "You're welcome.",
    "farewell": "Goodbye. Whatever is held will wait for you.",
    "doubt": "No hurry. Nothing has changed.",
    "restraint": "All right, I have left it as it is.",
    "hypothetical": (
        "That is your call, and I have done nothing. Committing saves a draft and discarding"
        " drops it; either way the record keeps every version. “Show held items” lists them."
    ),
    "request": "I can't do that: I only keep notes. To hold it as one, start with “note:”.",
    "other": (
        "I held nothing from that, and nothing has changed. Start with “note:” to hold something,"
        " or say “help”."
    ),
    "idle_yes": "All right. That yes answered no question, so nothing has changed.",
    "idle_no": "All right. Nothing has changed, and whatever was held is still held.",
}


def remarked(event: Remarked) -> str:
    return _REMARKS[event.topic]


def repeated(event: Repeated) -> str:
    state = "saved" if event.state == "committed" else "held"
    card = event.card
    return f"That is already {state} as {card.display_number}: {quoted(card.content)}"


def tray(result: Result) -> str:
    if not result.held_total:
        return "Nothing is held."
    shown = result.held[: limits.NUMBERS_LISTED]
    lines = [f"{count(result.held_total, 'item')} held, not yet saved:", *map(line, shown)]
    if more := result.held_total - len(shown):
        lines.append(f"  … and {more} more")
    return "\n".join(lines)


def grants(standing: Sequence[Sourced], here: str) -> str:
    if not standing:
        return "No authority stands."
    return "\n".join(["Standing authority:", *(sourced_line(card, here) for card in standing)])


def recalled(event: Recalled, here: str) -> str:
    lines = ["From what you saved:" if event.notes else "Nothing saved fits that."]
    lines += [sourced_line(note, here) for note in event.notes]
    if event.drafts:
        lines += ["Only held, not saved:", *map(line, event.drafts)]
    return "\n".join(lines)


def oriented(event: Oriented, result: Result) -> str:
    lines = ["Lately saved:" if event.recent else "Nothing is saved yet."]
    lines += [sourced_line(note, result.engagement) for note in event.recent]
    return "\n".join([*lines, tray(result), grants(event.standing, result.engagement)])


def traced(event: Traced) -> str:
    lines = [f"The history of {event.number}:"]
    for moment in event.moments:
        state = "saved" if moment.state == "committed" else moment.state
        when = f"{moment.created_at:%Y-%m-%d %H:%M} UTC"
        lines.append(
            f"  v{moment.version}, {state}, by {moment.actor_name} on {when}:"
            f" {quoted(moment.content)}"
        )
    return "\n".join(lines)
