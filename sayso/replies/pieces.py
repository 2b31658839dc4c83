"""A reply is worded once, in pieces. They give both its message and its parts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sayso.replies.phrases import remaining
from sayso.schemas.base import Card, ItemState
from sayso.schemas.replies import NotesPart, Part, Shown, Shows, TextPart


class Drawn(NamedTuple):
    """Lines of the message, and what a client that draws cards shows in their place."""

    lines: Sequence[str]
    parts: Sequence[Part] = ()


Piece = str | Drawn


def spoken(*lines: str) -> Drawn:
    """Only for a client with no cards and no buttons."""
    return Drawn(lines)


def notes(
    role: Shows,
    heading: str | None,
    cards: Sequence[Card],
    lines: Iterable[str],
    *,
    more: int = 0,
    state: ItemState = "committed",
) -> Drawn:
    if role in ("written", "tray"):
        numbers = tuple(card.display_number for card in cards)
        part = NotesPart(role=role, heading=heading, numbers=numbers, more=more)
    else:
        shown = tuple(Shown(**{"state": state} | vars(card)) for card in cards)
        part = NotesPart(role=role, heading=heading, cards=shown, more=more)
    said = [*([heading] if heading else ()), *lines, *([remaining(more)] if more else ())]
    return Drawn(said, [part]) if cards else Drawn(())


def message(pieces: Iterable[Piece]) -> str:
    return "\n".join(line for p in pieces for line in ([p] if isinstance(p, str) else p.lines))


def parts(pieces: Sequence[Piece]) -> tuple[Part, ...]:
    """Empty if the message says the same."""
    if all(isinstance(piece, str) for piece in pieces):
        return ()
    found: list[Part] = []
    for piece in pieces:
        for part in [TextPart(text=piece)] if isinstance(piece, str) else piece.parts:
            if found and isinstance(last := found[-1], TextPart) and isinstance(part, TextPart):
                found[-1] = TextPart(text=f"{last.text}\n{part.text}")
            else:
                found.append(part)
    return tuple(found)
