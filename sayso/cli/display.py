"""Shows replies in a terminal."""

import re
from collections.abc import Sequence

from sayso.cli.plain_text import inert, one_line
from sayso.client import Card, Reply
from sayso.schemas import limits

STATE_WORDS = {"committed": "saved"}
# The message lists the tray for clients that show nothing else. Here the table does.
_TRAY_LISTING = re.compile(r"^(\S.* held, not yet saved:)(?:\n  .*)+", re.MULTILINE)


def show_reply(reply: Reply) -> None:
    has_table = reply.shows_tray and reply.held
    message = reply.companion_message
    print(inert(_TRAY_LISTING.sub(r"\1", message) if has_table else message), flush=True)
    if has_table:
        show_tray(reply.held, more=reply.held_total > len(reply.held))


def show_tray(held: Sequence[Card], more: bool) -> None:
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
    if more:
        print(f"These are the first {len(held)}. `sayso export` lists them all.", flush=True)


def show_news(reply: Reply) -> None:
    """What another client's turn wrote. Its message was worded for that client, so is left out."""
    in_all = f"{reply.held_total:,} held in all"
    if reply.imported and reply.imported.held:
        print(f"* An import held {reply.imported.held:,} more; {in_all}.", flush=True)
        return
    for card in reply.written:
        state = STATE_WORDS.get(card.state, card.state)
        remark = f" ({_remark(card)})" if _remark(card) else ""
        print(f"* {card.display_number} {state}{remark}: {one_line(card.content)}", flush=True)
    if len(reply.written) >= limits.NUMBERS_LISTED:
        print(f"* That list may not be whole; {in_all}.", flush=True)


def _remark(card: Card) -> str:
    parts = [] if card.kind == "note" else [card.kind]
    if card.proposed_by:
        parts.append(f"from {card.proposed_by}")
    return one_line(" ".join(parts))
