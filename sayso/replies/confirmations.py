"""Sentences that report a write. Each opens with its event's claim."""

from collections.abc import Sequence

from sayso.replies.phrases import (
    count,
    days,
    label,
    line,
    numbers,
    sourced_line,
    stated,
    terms,
)
from sayso.replies.quoting import excerpt, quoted
from sayso.schemas import results as r
from sayso.schemas.base import Card, Grant

RELATED_SHOWN = 3


def held(event: r.Held, result: r.Result, still_held: bool) -> str:
    card, number = event.card, event.card.display_number
    if card.grant:
        return _held_grant(card, card.grant)
    if card.replaces:
        what = "retract" if card.retracts else "change"
        lines = [f"Held {number}: a proposal to {what} saved note {card.replaces}."]
        lines += [f"Now: {quoted(old.content)}" for old in event.related]
        lines += [f"New: {quoted(card.content)}", *_traits(card)] * (not card.retracts)
        return "\n".join([*lines, f"Nothing changes unless the operator commits {number}."])
    lines = [f"Held {number}: {quoted(card.content)}", *_traits(card, warn=still_held)]
    if event.unasked:
        lines.append("You said that in passing, and your grant lets me take notes.")
    if event.reminder:
        lines.append("I set no alarms, so this is a note and nothing will ring.")
    if twin := event.rewords:
        lines.append(
            f"It says much the same as held {twin.display_number}: {excerpt(twin.content)}"
        )
    lines += _neighbours(event, result)
    if still_held and card.proposed_by and not event.unasked:
        lines.append("It is not saved unless the operator commits it.")
    elif still_held:
        lines.append(f"Say “commit {number}” to save it.")
    return "\n".join(lines)


def _held_grant(card: Card, grant: Grant) -> str:
    agent, number = card.proposed_by, card.display_number
    reading = f"{agent} is asking for" if agent else "you are offering"
    who = "If the operator says" if agent else "If you say"
    return (
        f"Held {number}: I think {reading} standing authority to {terms(grant)}.\n"
        f"This grant is only held. {who} “commit {number}”, it will stand;"
        " otherwise nothing happens."
    )


def _neighbours(event: r.Held, result: r.Result) -> list[str]:
    old = next((note for note in event.related if note.may_be_outdated), None)
    if old is None:
        near = [sourced_line(note, result, whole=False) for note in event.related[:RELATED_SHOWN]]
        return ["Related, already saved:", *near] if near else []
    lines = [f"It may outdate saved note {label(old, result)}: {excerpt(old.content)}"]
    if not event.card.proposed_by and old.engagement == result.engagement:
        lines.append(f"Say “replace {old.display_number} with it” to put it there instead.")
    return lines


def _traits(card: Card, *, warn: bool = True) -> list[str]:
    lines = [f"When: {resolved}"] if (resolved := days(card)) else []
    if card.everywhere:
        lines.append("Once saved, it applies everywhere, not only in this engagement.")
    return lines + _credentials([card.display_number] * (card.secret and warn))


def _credentials(secret: Sequence[int]) -> list[str]:
    if not secret:
        return []
    looks = "looks like a secret credential" if len(secret) == 1 else "look like secret credentials"
    return [
        f"Careful: {numbers(secret)} {looks}. The record keeps words even when they are"
        f" discarded: say “erase {secret[0]} for good” to remove them."
    ]


def imported(event: r.Imported) -> str:
    known = f"{count(event.known, 'note')} had been seen before."
    if not event.held:
        return f"Nothing new to hold: {known}"
    span = f"{event.first} to {event.first + event.held - 1}" if event.held > 1 else event.first
    text = f"Held {span}. Nothing is saved until you commit it. {known * bool(event.known)}"
    return "\n".join([text.strip(), *_credentials(event.secret)])


def divided(event: r.Divided) -> str:
    return "\n".join([f"{stated(*event.claims)}, a sentence each:", *map(line, event.cards)])


def settled(event: r.Settled) -> str:
    lines = [_opening(event)]
    if event.state == "retracted":
        lines.append("What is retracted leaves recall and stays in the record.")
    shared = [card.display_number for card in event.cards if card.everywhere]
    if event.state == "committed" and shared:
        lines.append(f"{numbers(shared)} {'applies' if len(shared) == 1 else 'apply'} everywhere.")
    return "\n".join([*lines, *_credentials(event.secret)])


def restored(event: r.Restored) -> str:
    subject = "It is" if event.count == 1 else "They are"
    where = "held again, not saved" if event.state == "held" else "saved again"
    return f"{_opening(event)}\n{subject} {where}."


def flagged(event: r.Flagged) -> str:
    if event.how in ("pinned", "unpinned"):
        text = _opening(event)
    else:
        reach = "everywhere" if event.how == "widened" else "only in this engagement"
        text = (
            f"{numbers(event.named, event.count)} now {'applies' if event.count == 1 else 'apply'}"
        )
        text += f" {reach}."
    return text + "\nThat takes effect once it is saved." * ("held" in event.states)


def _opening(event: r.Several) -> str:
    claim, card = stated(*event.claims), event.cards[0]
    if event.count > 1:
        return f"{claim}."
    if card.grant:
        return f"{claim}: the grant to {terms(card.grant)}."
    if card.retracts:
        return f"{claim}: the proposal to retract {card.replaces}."
    return f"{claim}: {quoted(card.content)}"


def updated(event: r.Updated) -> str:
    card = event.card
    lines = [f"{stated(*event.claims)}: {quoted(card.content)}", f"Before: {quoted(event.before)}"]
    lines += _traits(card.model_copy(update={"everywhere": False}))
    if card.grant:
        lines.append(f"I think it now offers authority to {terms(card.grant)}. It is still held.")
    elif event.state == "committed":
        lines.append("The original stays in the record.")
    return "\n".join(lines)


def revoked(event: r.Revoked) -> str:
    kind = "grant" if event.state == "retracted" else "held grant"
    what = f": the {kind} to {terms(event.card.grant)}" if event.card.grant else ""
    return f"{stated(*event.claims)}{what}."


def rendered(event: r.Rendered) -> str:
    extent = f"the {event.notes} notes saved last" if event.partial else count(event.notes, "note")
    why = ", as your grant allows" if event.unasked else ""
    return f"I made brief {event.version} from {extent}{why}."
