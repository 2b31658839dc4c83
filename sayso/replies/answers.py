"""Answers that read memory."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from zoneinfo import ZoneInfo

from sayso.replies import pieces
from sayso.replies.phrases import (
    count,
    day,
    label,
    line,
    remaining,
    series,
    sourced_line,
    the_owner,
)
from sayso.replies.pieces import Drawn, Piece, spoken
from sayso.replies.quoting import excerpt, last_day, quoted
from sayso.schemas import limits
from sayso.schemas import results as r
from sayso.schemas.base import ItemState
from sayso.schemas.members import as_others_say
from sayso.schemas.replies import ChangePart, Sourced

CLOSEST = 3

Words = Iterator[Piece]


def repeated(event: r.Repeated, result: r.Result) -> Words:
    card = event.card
    yield f"That is already {_state(event.state)} as {card.display_number}: {quoted(card.content)}"


def tray(event: r.Listed | r.Oriented, result: r.Result) -> Words:
    shown = result.held[: limits.NUMBERS_LISTED]
    more, goes_on = result.held_total - len(shown), isinstance(event, r.Listed)
    heading = f"{count(result.held_total, 'item')} held, not yet saved:"
    drawn = pieces.notes("tray", heading, shown, map(line, shown), more=more * goes_on)
    yield drawn if shown else "Nothing is held."
    if more and not goes_on:
        yield f"  … and {more} more"


def notes(event: r.NotesListed, result: r.Result) -> Words:
    kind = f"{series(map(_state, event.states), 'or')} note" if len(event.states) < 3 else "note"
    heading = count(event.total, kind) + (" like that" if event.filtered else "")
    if not event.total:
        yield f"No {kind} fits that." if event.filtered else f"There are no {kind}s."
    elif not event.entries:
        yield f"You have {heading}."
    else:
        lines = []
        for entry in event.entries:
            remarks = [_state(entry.state)] * (event.states != (entry.state,))
            remarks += [f"from {entry.proposed_by}"] * (entry.proposed_by != entry.author)
            lines.append(sourced_line(entry, result, *remarks, whole=False))
        yield from _by_topic(f"{heading}:", event.entries, lines, event.topics_at, event.more)


def _by_topic(
    heading: str, cards: Sequence[Sourced], lines: list[str], starts: Sequence[int], more: int
) -> Words:
    if not starts:
        yield pieces.notes("listed", heading, cards, lines, more=more)
        return
    yield heading
    for start, end in pairwise((*starts, len(cards))):
        # People's words never start a line, where they could pass for a claim.
        topic = f"Under {excerpt(name)}:" if (name := cards[start].topic) else "With no topic:"
        left = more * (end == len(cards))
        yield pieces.notes("listed", topic, cards[start:end], lines[start:end], more=left)


def topics(event: r.TopicsListed, result: r.Result) -> Words:
    if not event.topics:
        yield "There are no topics yet. Say, for one, “put 1 to 3 under Medicines”."
        return
    yield f"{count(len(event.topics) + event.more, 'topic')}:"
    yield from (f"  {excerpt(t.name)} ({count(t.notes, 'saved note')})" for t in event.topics)
    if event.more:
        yield f"  … and {event.more} more, which the page's Memory view has"


def changes(event: r.ChangesListed, result: r.Result) -> Words:
    yield "What changed in the saved notes:" if event.changes else "Nothing saved changed then."
    for change in event.changes:
        note, when = change.note, f"{change.kind} {day(change.at, result)}"
        if change.by or result.member:
            when += f" by {change.by or as_others_say(result.operator)}"
        what = excerpt(note.content)
        if change.before:
            what = f"{excerpt(change.before)} → {what}"
        why = f": {excerpt(note.reason)}" if note.reason else ""
        ended = change.kind == "ended"
        part = ChangePart(
            label=f"{when[0].upper()}{when[1:]}{why}",
            number=note.display_number,
            engagement=note.engagement,
            before=note.content if ended else change.before,
            after=None if ended else note.content,
        )
        yield Drawn([f"  {note.display_number}. {what} ({when}{why})"], [part])
    if event.more:
        yield remaining(event.more)


def grants(event: r.GrantsListed | r.Oriented, result: r.Result) -> Words:
    if event.standing:
        lines = (sourced_line(card, result) for card in event.standing)
        yield pieces.notes("grants", "Standing authority:", event.standing, lines)
    else:
        offer = " “You can take notes” or “you can render briefs” offers some."
        yield "No authority stands." + offer * isinstance(event, r.GrantsListed)


def brief(event: r.BriefShown, result: r.Result) -> Words:
    heading = f"Brief {event.version} has {count(event.total, 'note')}:"
    lines = [sourced_line(note, result, whole=False) for note in event.notes]
    yield from _by_topic(heading, event.notes, lines, event.topics_at, 0) if lines else [heading]
    if more := event.total - len(event.notes):
        yield f"  … and {more} more. The page's Briefs view has it whole."


def recalled(event: r.Recalled, result: r.Result) -> Words:
    if event.notes:
        lines = (sourced_line(n, result, *["an earlier version"] * n.earlier) for n in event.notes)
        heading = "From the saved notes:" if result.member else "From what you saved:"
        yield pieces.notes("recalled", heading, event.notes, lines, more=event.more)
    elif event.related:
        closest = _closest(event.related)
        lines = (sourced_line(note, result, whole=False) for note in closest)
        heading = "I'm not sure that any saved note answers that. The closest:"
        yield pieces.notes("unsure", heading, closest, lines)
    else:
        yield "Nothing saved answers that."
    for pair in event.disagree:
        later, earlier = (label(event.notes[place], result) for place in pair)
        yield f"{later} and {earlier} seem to disagree, and {later} is the later."
    drafts = map(line, event.drafts)
    yield pieces.notes("drafts", "Only held, not saved:", event.drafts, drafts, state="held")
    if event.looked_up:
        yield "To hold those words as a note, start with “note:”."


def _closest(related: Sequence[Sourced]) -> Sequence[Sourced]:
    """The first three, not counting a note that is there because it may outdate the next."""
    later = {number for note in related for number in note.outdated_by}
    counted = [at for at, note in enumerate(related, 1) if note.display_number not in later]
    return related[: counted[:CLOSEST][-1]] if counted else related


def oriented(event: r.Oriented, result: r.Result) -> Words:
    lines = (sourced_line(note, result) for note in event.recent)
    recent = pieces.notes("listed", "Lately saved:", event.recent, lines)
    yield recent if event.recent else "Nothing is saved yet."
    yield from tray(event, result)
    yield from grants(event, result)


def unsettled(event: r.Unsettled, result: r.Result) -> Words:
    for old in event.older:
        later = series(old.outdated_by)
        yield f"Note {later} may outdate saved note {old.display_number}: {excerpt(old.content)}"
    if more := event.count - len(event.older):
        yield f"  … and {more} more like that"
    first = event.older[0]
    yield "Until you settle it in Review, I give both together."
    yield spoken(f"Or say “{first.display_number} has ended”, or “keep both”.")


def traced(event: r.Traced, result: r.Result) -> Words:
    yield f"The history of {event.number}:"
    if skipped := event.moments[0].version - 1:
        yield f"  … {count(skipped, 'earlier version')}, which the page's Memory view has"
    for moment in event.moments:
        traits = [_state(moment.state)] + ["pinned"] * moment.pinned
        traits += [
            "everywhere" if moment.everywhere else f"about {the_owner(result)}"
        ] * moment.about_me
        traits += [f"under {excerpt(moment.topic)}"] if moment.topic else []
        traits += [f"until {last_day(moment.until)}"] if moment.until else []
        when = f"{moment.created_at.astimezone(ZoneInfo(result.time_zone)):%Y-%m-%d %H:%M %Z}"
        text = f": {quoted(moment.content)}" if moment.content else ""
        given = {"source": moment.source, "reason": moment.reason}
        text += "".join(f" ({name}: {excerpt(words)})" for name, words in given.items() if words)
        who = as_others_say(moment.actor_name) if result.member else moment.actor_name
        yield f"  v{moment.version}, {', '.join(traits)}, by {who} on {when}{text}"


def _state(state: ItemState) -> str:
    return "saved" if state == "committed" else state
