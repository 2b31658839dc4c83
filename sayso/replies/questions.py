"""Questions, each of which one word can answer."""

from collections.abc import Iterator, Sequence
from typing import Literal, assert_never

from sayso.replies import erasing
from sayso.replies.phrases import line, numbers, series
from sayso.replies.pieces import Piece, spoken
from sayso.replies.quoting import excerpt, last_day, quoted
from sayso.schemas.base import Verb
from sayso.schemas.claims import Act
from sayso.schemas.results import Asked, Closed, Planned, Result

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
    "filed": "put {} under {to}",
    "dated": "give {} the last day {to}",
    "kept": "change whether {} stands beside the older note",
    "guarded": "change whether assistants can read {}",
    "rendered": "make a brief",
    "asked": "then ask you about {}",
}
_UNSET = {"filed": "take {} out of its topic", "dated": "let {} hold with no last day"}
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
    "secret_assertion": "mark",
    "keep_both": "keep beside the note that it may outdate",
    "file_assertion": "file",
    "expire_assertion": "set the last day of",
    "erase": "erase",
}


def asked(event: Asked, result: Result) -> Iterator[Piece]:
    if event.unsure:
        yield "Was that a yes? Nothing is applied yet: say “yes” or “no”."
    elif event.again:
        yield "Nothing is applied yet, and my question is still open."
    yield from _question(event)


def _question(event: Asked) -> Sequence[Piece]:
    prompt = event.prompt
    which = numbers(prompt.numbers) if prompt.numbers else ""
    cards = [line(card) for card in event.cards if card.display_number in prompt.numbers]
    drafts = [c.display_number for c in event.cards if c.display_number not in prompt.numbers]
    them = "it" if len(prompt.numbers) == 1 else "them"
    change = [spoken(f"Now: {quoted(prompt.before or '')}", f"New: {quoted(prompt.after or '')}")]
    match prompt.kind:
        case "supersede":
            draft = f", and draft {drafts[0]} leaves the tray" if drafts else ""
            end = f"The original stays in the record{draft}. Apply it?"
            lost: list[Piece] = []
            if prompt.lost:
                edit = "To keep them, give just what changes: “change it to …”."
                lost = [f"That drops the words “{excerpt(prompt.lost)}”.", spoken(edit)]
            return [f"This corrects a saved fact, note {which}.", *change, *lost, end]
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
            return ["Shall I hold this as a note?", spoken(f"  {quoted(prompt.after or '')}")]
        case "occurrence":
            end = "Shall I hold it again, as a new occurrence?"
            known = [f"That is already saved as {which}, from an earlier day.", *cards]
            return [end] if event.unasked or event.again else [*known, end]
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
    to = (last_day if step.act == "dated" else excerpt)(step.to) if step.to else None
    deed = _DEEDS[step.act] if to else _UNSET.get(step.act, _DEEDS[step.act])
    return deed.format(which + " and the rest of that turn" * step.goes_on, to=to)


def closed(event: Closed, result: Result) -> Iterator[Piece]:
    about = f" about {numbers(event.numbers)}" if event.numbers else ""
    if event.how == "cancelled":
        yield "All right. Nothing was changed."
    else:
        yield f"I have dropped my question{about}, which went unanswered."
