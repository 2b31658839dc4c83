"""Sentences that report a write. Each opens with its event's claim."""

from collections.abc import Iterator, Sequence

from sayso.replies import pieces
from sayso.replies.phrases import count, days, label, line, numbers, sourced_line, stated, terms
from sayso.replies.pieces import Drawn, Piece, spoken
from sayso.replies.quoting import excerpt, last_day, quoted
from sayso.schemas import results as r
from sayso.schemas.base import Card
from sayso.schemas.replies import ChangePart, NotesPart, TextPart

RELATED_SHOWN = 3

Words = Iterator[Piece]


def held(event: r.Held, result: r.Result) -> Words:
    card, number = event.card, event.card.display_number
    still_held = not any(
        number in later.named for later in result.events if later.type == "settled"
    )
    claim = TextPart(text=f"Held {number}."), NotesPart(role="written", numbers=(number,))
    if card.grant:
        agent, owner = card.proposed_by, "the owner" if result.member else "the operator"
        reading = f"{agent} is asking for" if agent else "you are offering"
        yield f"Held {number}: I think {reading} standing authority to {terms(card.grant)}."
        yield (
            f"This grant is only held. {f'If {owner} says' if agent else 'If you say'}"
            f" “commit {number}”, it will stand; otherwise nothing happens."
        )
        yield Drawn((), claim[1:])
        return
    if card.replaces:
        what = "retract" if card.retracts else "change"
        lines = [f"Held {number}: a proposal to {what} saved note {card.replaces}."]
        lines += [f"Now: {quoted(old.content)}" for old in event.related]
        lines += [f"New: {quoted(card.content)}", *_traits(card)] * (not card.retracts)
        lines += [f"Reason: {excerpt(card.reason)}"] if card.reason else []
        yield Drawn(lines, claim)
        yield f"Nothing changes unless {_decider(result)} commits {number}."
        return
    yield Drawn([f"Held {number}: {quoted(card.content)}", *_traits(card)], claim)
    if card.about_me:
        yield "It is about you, so your own recall will find it from any engagement."
    if card.secret:
        yield "It looks like a secret, so no assistant can read it."
    yield from _credentials([number] * (event.machine_credential and still_held))
    if event.unasked:
        yield "You said that in passing, and your grant lets me take notes."
    if event.reminder:
        yield "I set no alarms, so this is a note and nothing will ring."
    if twin := event.rewords:
        yield f"It says much the same as held {twin.display_number}: {excerpt(twin.content)}"
    yield _neighbours(event, result)
    if still_held and event.waits:
        yield f"It is not saved unless {_decider(result)} commits it."
    elif still_held:
        yield spoken(f"Say “commit {number}” to save it.")


def _decider(result: r.Result) -> str:
    return "the owner or an editor" if result.member else "the operator"


def _neighbours(event: r.Held, result: r.Result) -> Drawn:
    old = next((note for note in event.related if note.may_be_outdated), None)
    if old is None:
        near = event.related[:RELATED_SHOWN]
        lines = [sourced_line(note, result, whole=False) for note in near]
        return pieces.notes("related", "Related, already saved:", near, lines)
    lines = [f"It may outdate saved note {label(old, result)}: {excerpt(old.content)}"]
    if not event.waits and old.engagement == result.engagement:
        lines.append(f"Say “replace {old.display_number} with it” to put it there instead.")
    return Drawn(lines, pieces.notes("related", "It may outdate:", [old], ()).parts)


def _traits(card: Card) -> list[str]:
    lines = [f"When: {resolved}"] if (resolved := days(card)) else []
    if card.until:
        lines.append(f"Until: {last_day(card.until)}{', which has passed' * card.lapsed}")
    return [*lines, f"Topic: {excerpt(card.topic)}"] if card.topic else lines


def _credentials(secret: Sequence[int]) -> Words:
    looks = "looks like a secret credential" if len(secret) == 1 else "look like secret credentials"
    if secret:
        yield (
            f"Careful: {numbers(secret)} {looks}. The record keeps words even when they are"
            f" discarded: say “erase {secret[0]} for good” to remove them."
        )


def imported(event: r.Imported, result: r.Result) -> Words:
    known = f"{count(event.known, 'note')} had been seen before."
    if not event.held:
        yield f"Nothing new to hold: {known}"
        return
    span = f"{event.first} to {event.first + event.held - 1}" if event.held > 1 else event.first
    until = "it is committed" if result.member else "you commit it"
    yield f"Held {span}. Nothing is saved until {until}. {known * bool(event.known)}".strip()
    yield from _credentials(event.secret)


def divided(event: r.Divided, result: r.Result) -> Words:
    heading, lines = f"{stated(*event.claims)}, a sentence each:", map(line, event.cards)
    drawn = pieces.notes("written", None, event.cards, (), more=event.count - len(event.cards))
    said = TextPart(text=f"Split into {count(event.count, 'draft')}, a sentence each.")
    yield Drawn([heading, *lines], [said, *drawn.parts])


def settled(event: r.Settled, result: r.Result) -> Words:
    first = event.cards[0]
    if first.left_as == "replacement":
        used = f"Draft {first.display_number} was used for {first.used_for}, and has left the tray."
        yield Drawn([_opening(event)], [TextPart(text=used)])
    else:
        yield spoken(_opening(event)) if first.left_as == "split" else _opening(event)
    if event.state == "retracted":
        yield "What is retracted leaves recall and stays in the record."
    shared = [card.display_number for card in event.cards if card.everywhere]
    if event.state == "committed" and shared:
        yield f"{numbers(shared)} {'applies' if len(shared) == 1 else 'apply'} everywhere."
    yield from _credentials(event.secret)


def restored(event: r.Restored, result: r.Result) -> Words:
    yield _opening(event)
    where = "held again, not saved" if event.state == "held" else "saved again"
    yield f"{'It is' if event.count == 1 else 'They are'} {where}."


def flagged(event: r.Flagged, result: r.Result) -> Words:
    card, which, one = event.cards[0], numbers(event.named, event.count), event.count == 1
    s, are = "s" * one, "is" if one else "are"
    match event.how:
        case "pinned" | "unpinned":
            yield _opening(event)
        case "widened" | "narrowed":
            reach = "only in this engagement"
            if card.about_me:
                reach = (
                    "everywhere" if card.everywhere else "here, and in your own recall elsewhere"
                )
            yield f"{which} now {'applies' if one else 'apply'} {reach}."
        case "filed" if any(e.type == "undone" for e in result.events):
            yield f"{which} {are} back where {'it was' if one else 'they were'} filed."
        case "filed":
            where = f"under {excerpt(card.topic)}" if card.topic else "under no topic"
            yield f"{which} {are} now {where}."
        case "dated" if card.until:
            yield f"{which} now hold{s} until {last_day(card.until)}, and then lapse{s}."
        case "dated":
            yield f"{which} no longer lapse{s}."
        case "kept" if card.kept:
            yield f"{which} now stand{s} beside {numbers([c.outdates or 0 for c in event.cards])}."
        case "kept":
            yield f"{which} {are} unsettled again."
        case "guarded" if card.secret:
            yield f"{which} {are} now secret, and hidden from your assistants."
        case "guarded":
            yield f"{which} {are} not secret, and open to your assistants."
    if "held" in event.states and event.how in ("pinned", "unpinned", "widened", "narrowed"):
        yield "That takes effect once it is saved."


def _opening(event: r.Several) -> str:
    claim, card = stated(*event.claims), event.cards[0]
    if event.count > 1:
        return f"{claim}."
    if card.grant:
        return f"{claim}: the grant to {terms(card.grant)}."
    if card.retracts:
        return f"{claim}: the proposal to retract {card.replaces}."
    return f"{claim}: {quoted(card.content)}"


def updated(event: r.Updated, result: r.Result) -> Words:
    card, claim = event.card, stated(*event.claims)
    lines = [f"{claim}: {quoted(card.content)}", f"Before: {quoted(event.before)}"]
    change = ChangePart(
        number=card.display_number,
        engagement=result.engagement,
        before=event.before,
        after=card.content,
    )
    yield Drawn(lines, [TextPart(text=f"{claim}."), change])
    yield from _traits(card.model_copy(update={"topic": None}))
    if card.secret:
        yield "It looks like a secret, so no assistant can read it."
    if card.grant:
        yield f"I think it now offers authority to {terms(card.grant)}. It is still held."
    elif event.state == "committed":
        yield "The original stays in the record."


def revoked(event: r.Revoked, result: r.Result) -> Words:
    kind = "grant" if event.state == "retracted" else "held grant"
    what = f": the {kind} to {terms(event.card.grant)}" if event.card.grant else ""
    yield f"{stated(*event.claims)}{what}."


def rendered(event: r.Rendered, result: r.Result) -> Words:
    extent = f"the {event.notes} notes saved last" if event.partial else count(event.notes, "note")
    why = ", as your grant allows" if event.unasked else ""
    yield f"I made brief {event.version} from {extent}{why}."


def seated(event: r.Seated, result: r.Result) -> Words:
    role = f"{'an' if event.role == 'editor' else 'a'} {event.role}"
    if event.role is None:
        yield f"The member {event.member} is out. What they wrote stays."
    else:
        yield f"The member {event.member} {'has joined as' if event.called else 'is now'} {role}."
