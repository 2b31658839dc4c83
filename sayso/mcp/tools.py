"""The tools. Their docstrings are what the model is told.

None of them sends a model's words as speech, so no wording can turn a tool into another command.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from sayso.client import Client, Reply, SaysoError
from sayso.client.tray import first_held
from sayso.mcp import results
from sayso.schemas import limits

Words = Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARS)]

# The least that lets an agent propose: "whenever" would also let the Companion hold things unasked.
ASK_HERE = "You can take notes"
ASK_EVERYWHERE = "You can take notes everywhere"

NO_AUTHORITY = (
    "Nothing was held: the user has not allowed agents to take notes here. Call request_authority, "
    "ask the user to commit that request in Sayso, then propose the note again."
)


class Tools:
    def __init__(self, client_for: Callable[[Any], Awaitable[Client]]) -> None:
        self._client_for = client_for

    async def recall(self, query: Words, context: Context) -> results.Recollection:
        """Search the notes that the user has saved, with a question or a few words.

        Returns their exact words, best first. Held notes are not saved and are not among them.
        """
        async with self._client(context) as client:
            reply = _unless_failed(await client.say(query, form="query"))
        notes = [
            results.SavedNote(
                number=note.display_number,
                text=note.content,
                engagement=note.engagement,
                said_at=note.said_at,
            )
            for note in reply.recalled
        ]
        return results.Recollection(notes=notes, message=reply.companion_message)

    async def list_held(
        self, context: Context, after: Annotated[int, Field(ge=0, le=limits.LARGEST_NUMBER)] = 0
    ) -> results.Tray:
        """List what is held for the user's decision, by number, starting after number `after`.

        A held note is NOT saved: do not treat it as a fact that the user has confirmed.
        """
        async with self._client(context) as client:
            cards, more = await first_held(client, after)
        held = [
            results.HeldItem(
                number=card.display_number,
                kind=card.kind,
                text=card.content,
                proposed_by=card.proposed_by,
            )
            for card in cards
        ]
        return results.Tray(held=held, next_after=held[-1].number if more else None)

    async def history(
        self, number: Annotated[int, Field(ge=1, le=limits.LARGEST_NUMBER)], context: Context
    ) -> results.History:
        """Show the state and every version of one note or grant, with who wrote each and when.

        Use it to learn what the user did with a proposal: only the state "committed" means saved.
        """
        async with self._client(context) as client:
            assertion = await client.assertion(number)
        versions = [
            results.PastVersion(
                version=version.version,
                state=version.state,
                text=version.content,
                actor_kind=version.actor_kind,
                actor_name=version.actor_name,
                at=version.created_at,
            )
            for version in assertion.versions
        ]
        return results.History(
            number=number, kind=assertion.kind, state=assertion.state, versions=versions
        )

    async def propose_note(self, text: Words, context: Context) -> results.Proposal:
        """Propose one self-contained fact for the user's memory. It is held word for word.

        A held note is NOT saved, and recall will not find it until the user commits it in Sayso.
        Tell the user that you proposed it and give its number; never say that it is saved or
        remembered. If this is refused, call request_authority.
        """
        async with self._client(context) as client:
            reply = await client.say(text, form="note")
        if reply.outcome == "refused" and not reply.written:
            raise ToolError(NO_AUTHORITY)
        return _proposal(reply)

    async def request_authority(
        self, context: Context, everywhere: bool = False
    ) -> results.Proposal:
        """Ask the user to let agents propose notes: in this conversation, or `everywhere`.

        The request is only held, and permits nothing until the user commits it by its number in
        Sayso. No authority ever lets you save, change or discard.
        """
        async with self._client(context) as client:
            return _proposal(await client.say(ASK_EVERYWHERE if everywhere else ASK_HERE))

    @asynccontextmanager
    async def _client(self, context: Context) -> AsyncIterator[Client]:
        try:
            async with await self._client_for(context.request_context.request) as client:
                yield client
        except SaysoError as error:
            # The SDK hides the message of any other exception from the model.
            raise ToolError(str(error)) from None


def _unless_failed(reply: Reply) -> Reply:
    if reply.outcome == "failed":
        raise ToolError("Sayso could not do that, and nothing was held. Try again.")
    return reply


def _proposal(reply: Reply) -> results.Proposal:
    held = next((card for card in _unless_failed(reply).written if card.state == "held"), None)
    return results.Proposal(
        status="held" if held else "nothing_new",
        number=held.display_number if held else None,
        kind=held.kind if held else None,
        message=reply.companion_message,
    )
