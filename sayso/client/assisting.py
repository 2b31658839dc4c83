"""What the MCP tools and the memory tool share: a model reads and proposes through both."""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import urlencode

from sayso.client.client import Client
from sayso.client.errors import Rejected
from sayso.client.models import Assertion, Card, Reply, Written
from sayso.errors import SaysoError

# The least that lets an agent propose: "whenever" would also let the Companion hold things unasked.
ASK_HERE = "You can take notes"
ASK_EVERYWHERE = "You can take notes everywhere"
WITHHELD = "(withheld: it states a credential)"


def for_a_model(note: Card) -> str:
    """Its words, and whatever says that they may not be true now."""
    cautions = [f"[lapsed after {note.until}]"] * note.lapsed
    cautions += [f"[may be outdated by {number}]" for number in note.outdated_by]
    return " ".join([words_of(note), *cautions])


def words_of(note: Card) -> str:
    """The server gives an agent no words of a secret."""
    return note.content or WITHHELD * note.secret


async def later_notes(client: Client, note: Card) -> list[Assertion]:
    """The saved notes that may end it. It is never given without them."""
    return [await client.assertion(number) for number in note.outdated_by]


def notes_in(
    client: Client, state: str, search: str | None = None, after: int = 0
) -> AsyncIterator[Assertion]:
    return items_in(client, state=state, kind="note", search=search, after=after)


async def items_in(client: Client, **filters: Any) -> AsyncIterator[Assertion]:
    try:
        async for item in client.assertions(**filters):
            yield item
    except Rejected as error:
        # An engagement does not exist until its first turn.
        if error.status != 404:
            raise


def newly_held(reply: Reply) -> Written | None:
    if reply.outcome == "failed":
        raise SaysoError("Sayso could not do that, and nothing was held. Try again.")
    return next((card for card in reply.written if card.state == "held"), None)


async def notes_are_allowed(client: Client) -> bool:
    standing = await client.grants()
    return any(card.grant and card.grant.capability == "take_notes" for card in standing)


async def lacks_authority(client: Client, reply: Reply) -> bool:
    """Whether that is why a proposal was refused."""
    return reply.outcome == "refused" and not await notes_are_allowed(client)


async def was_taken_up(client: Client, proposal: Assertion) -> bool:
    """An accepted change is discarded as a refused one is, but in a turn that moves its note."""
    if proposal.replaces is None or proposal.state != "discarded":
        return False
    try:
        note = await client.assertion(proposal.replaces)
    except Rejected as error:
        if error.status != 404:
            raise
        return proposal.retracts  # A narrow token cannot see a retracted note.
    return any(version.seq == proposal.versions[-1].seq for version in note.versions)


def card_link(page_url: str, engagement: str, number: int) -> str:
    """Holds no sign-in code: only a browser that is signed in can decide there."""
    return f"{page_url.rstrip('/')}/#{urlencode({'engagement': engagement, 'card': number})}"
