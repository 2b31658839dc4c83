"""Reads the tray without taking a turn, so that looking leaves nothing in the record."""

from sayso.client.client import Client
from sayso.client.errors import Rejected
from sayso.client.models import Assertion
from sayso.schemas import limits


async def first_held(client: Client, after: int = 0) -> tuple[list[Assertion], bool]:
    """As many held items as a reply shows, and whether there are more."""
    held: list[Assertion] = []
    try:
        async for assertion in client.assertions(state="held", after=after):
            if len(held) == limits.TRAY_SHOWN:
                return held, True
            held.append(assertion)
    except Rejected as error:
        # An engagement does not exist until its first turn.
        if error.status != 404:
            raise
    return held, False
