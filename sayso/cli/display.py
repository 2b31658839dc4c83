"""Shows replies in a terminal."""

import re
from collections.abc import Sequence

from sayso.cli.plain_text import inert, one_line
from sayso.client import Card, Reply
from sayso.schemas import limits

STATE_WORDS = {"committed": "saved"}
# The message lists the tray for clients that show nothing else. Here the table does.
_TRAY_LISTING = re.compile(r"^\S.* held, not yet saved:\n((?:  \d+\. .*\n?)+)", re.MULTILINE)


def show_reply(reply: Reply) -> None:
    message = reply.companion_message
    if listing := _TRAY_LISTING.search(message) if reply.shows_tray and reply.held else None:
        print(inert(message[: listing.start(1)]), end="", flush=True)
        # As many as the message lists, since "more" goes on from there.
        show_tray(reply.held[: len(listing[1].rstrip("\n").split("\n"))])
        message = message[listing.end() :]
    if message:
        print(inert(message), flush=True)


def show_tray(held: Sequence[Card]) -> None:
    # Imported here: most replies have no table, and `sayso say` starts quicker without rich.
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.ROUNDED, border_style="dim")
    table.add_column("#", justify="right", style="bold", no_wrap=True)
    table.add_column("Held", overflow="fold")
    remarks = [_remark(card) for card in held]
    if any(remarks):
        table.add_column(style="dim", overflow="fold")
    for card, remark in zip(held, remarks, strict=True):
        # Text, unlike str, is never read as markup.
        cells = [Text(str(card.display_number)), Text(inert(card.content)), Text(remark)]
        table.add_row(*cells[: len(table.columns)])
    Console().print(table)


def show_news(reply: Reply) -> None:
    """What another client's turn wrote. Its message was worded for that client, so is left out."""
    in_all = f"{reply.held_total:,} held in all"
    if seated := reply.seated:
        print(one_line(f"* {seated.name}: {seated.role or 'no longer a member'}"), flush=True)
    by = f" by {one_line(reply.member)}" if reply.member else " by the owner" * reply.overheard
    if reply.imported and reply.imported.held:
        print(f"* An import held {reply.imported.held:,} more; {in_all}.", flush=True)
        return
    for card in reply.written:
        state = STATE_WORDS.get(card.state, card.state)
        remark = f" ({_remark(card)})" if _remark(card) else ""
        words = f": {one_line(card.content)}" if card.content else ""
        print(f"* {card.display_number} {state}{by}{remark}{words}", flush=True)
    if len(reply.written) >= limits.NUMBERS_LISTED:
        print(f"* That list may not be whole; {in_all}.", flush=True)


def _remark(card: Card) -> str:
    parts = [] if card.kind == "note" else [card.kind]
    if card.proposed_by:
        parts.append(f"from {card.proposed_by}")
    remarks = [" ".join(parts)] if parts else []
    if card.replaces:
        remarks.append(f"to {'retract' if card.retracts else 'replace'} {card.replaces}")
    remarks += [f"{day.words} is {day.date}" for day in card.dates if day.relative]
    remarks += [f"under {card.topic}"] if card.topic else []
    remarks += [f"until {card.until}"] if card.until else []
    remarks += ["looks like a credential"] * card.secret
    remarks += [card.source] if card.source else []
    return one_line("; ".join(remarks))
