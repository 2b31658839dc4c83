"""Answers that read memory."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from sayso.replies.phrases import count, label, line, remaining, series, sourced_line
from sayso.replies.quoting import excerpt, quoted
from sayso.schemas import limits
from sayso.schemas import results as r
from sayso.schemas.base import ItemState
from sayso.schemas.replies import Sourced

NO_GRANTS = "No authority stands. “You can take notes” or “you can render briefs” offers some."


def repeated(event: r.Repeated) -> str:
    card = event.card
    return f"That is already {_state(event.state)} as {card.display_number}: {quoted(card.content)}"


def tray(result: r.Result, *, goes_on: bool = True) -> str:
    if not result.held_total:
        return "Nothing is held."
    shown = result.held[: limits.NUMBERS_LISTED]
    lines = [f"{count(result.held_total, 'item')} held, not yet saved:", *map(line, shown)]
    if more := result.held_total - len(shown):
        lines.append(remaining(more) if goes_on else f"  … and {more} more")
    return "\n".join(lines)


def notes(event: r.NotesListed, result: r.Result) -> str:
    kind = f"{series(map(_state, event.states), 'or')} note" if len(event.states) < 3 else "note"
    if not event.total:
        return f"No {kind} fits that." if event.filtered else f"There are no {kind}s."
    heading = count(event.total, kind) + (" like that" if event.filtered else "")
    if not event.entries:
        return f"You have {heading}."
    lines = [f"{heading}:"]
    for entry in event.entries:
        remarks = [_state(entry.state)] * (len(event.states) > 1)
        remarks += [f"from {entry.proposed_by}"] * bool(entry.proposed_by)
        lines.append(sourced_line(entry, result, *remarks, whole=False))
    return "\n".join(lines + [remaining(event.more)] * bool(event.more))


def grants(standing: Sequence[Sourced], result: r.Result) -> str:
    if not standing:
        return "No authority stands."
    return "\n".join(["Standing authority:", *(sourced_line(card, result) for card in standing)])


def brief(event: r.BriefShown, result: r.Result) -> str:
    lines = [f"Brief {event.version} has {count(event.total, 'note')}:"]
    lines += [sourced_line(note, result, whole=False) for note in event.notes]
    if more := event.total - len(event.notes):
        lines.append(f"  … and {more} more. The page's Briefs view has it whole.")
    return "\n".join(lines)


def recalled(event: r.Recalled, result: r.Result) -> str:
    lines = ["From what you saved:" if event.notes else "Nothing saved answers that."]
    for note in event.notes:
        lines.append(sourced_line(note, result, *["an earlier version"] * note.earlier))
    if event.more:
        lines.append(remaining(event.more))
    for pair in event.disagree:
        later, earlier = (label(event.notes[place], result) for place in pair)
        lines.append(f"{later} and {earlier} seem to disagree, and {later} is the later.")
    if event.related and not event.notes:
        lines.append("These are near it:")
        lines += [sourced_line(note, result, whole=False) for note in event.related]
    if event.drafts:
        lines += ["Only held, not saved:", *map(line, event.drafts)]
    if event.looked_up:
        lines.append("To hold those words as a note, start with “note:”.")
    return "\n".join(lines)


def oriented(event: r.Oriented, result: r.Result) -> str:
    lines = ["Lately saved:" if event.recent else "Nothing is saved yet."]
    lines += [sourced_line(note, result) for note in event.recent]
    return "\n".join([*lines, tray(result, goes_on=False), grants(event.standing, result)])


def traced(event: r.Traced, result: r.Result) -> str:
    lines = [f"The history of {event.number}:"]
    if skipped := event.moments[0].version - 1:
        lines.append(f"  … {count(skipped, 'earlier version')}, which the page's Memory view has")
    for moment in event.moments:
        traits = [_state(moment.state)] + ["pinned"] * moment.pinned
        traits += ["everywhere"] * moment.about_me
        when = f"{moment.created_at.astimezone(ZoneInfo(result.time_zone)):%Y-%m-%d %H:%M %Z}"
        text = f": {quoted(moment.content)}" if moment.content else ""
        source = f" (source: {excerpt(moment.source)})" if moment.source else ""
        lines.append(
            f"  v{moment.version}, {', '.join(traits)}, by {moment.actor_name} on {when}"
            f"{text}{source}"
        )
    return "\n".join(lines)


def _state(state: ItemState) -> str:
    return "saved" if state == "committed" else state
