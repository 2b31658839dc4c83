"""What the MCP tools and the memory tool share: a model reads and proposes through both."""

from collections.abc import AsyncIterator
from urllib.parse import urlencode

from sayso.client.client import Client
from sayso.client.errors import Rejected
from sayso.client.models import Assertion, Reply, Written
from sayso.errors import SaysoError
from sayso.language.secrets import looks_secret

# The least that lets an agent propose: "whenever" would also let the Companion hold things unasked.
ASK_HERE = "You can take notes"
ASK_EVERYWHERE = "You can take notes everywhere"
WITHHELD = "(withheld: it looks like a credential)"


def for_a_model(text: str) -> str:
    return WITHHELD if looks_secret(text) else text


async def notes_in(
    client: Client, state: str, search: str | None = None, after: int = 0
) -> AsyncIterator[Assertion]:
    try:
        async for note in client.assertions(state=state, kind="note", search=search, after=after):
            yield note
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
