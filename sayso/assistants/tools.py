"""The tools. Their docstrings are what the model is told.

None of them sends a model's words as speech, so no wording can turn a tool into another command.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from sayso.assistants import results
from sayso.client import Client, Reply, SaysoError, assisting
from sayso.client.assisting import ASK_EVERYWHERE, ASK_HERE, for_a_model
from sayso.client.models import Sourced
from sayso.client.tray import first_held
from sayso.schemas import limits

Words = Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARS)]
Number = Annotated[int, Field(ge=1, le=limits.LARGEST_NUMBER)]
After = Annotated[int, Field(ge=0, le=limits.LARGEST_NUMBER)]
Source = Annotated[
    str,
    Field(
        max_length=limits.SOURCE_CHARS,
        description="How you know, for the user to check: a file and line, a URL, what they said.",
    ),
]

PAGE_CHARS = 40_000
NO_AUTHORITY = (
    "Nothing was held: the user has not allowed agents to take notes here. Call request_authority, "
    "ask the user to commit that request in Sayso, then propose it again."
)


class Tools:
    def __init__(
        self, client_for: Callable[[Any], Awaitable[Client]], page_url: str | None
    ) -> None:
        self._client_for = client_for
        self._page_url = page_url

    async def read_context(
        self, context: Context, chars: Annotated[int, Field(ge=500, le=50_000)] = 8_000
    ) -> results.Context:
        """Call this first in every session: what the user has saved for you to know.

        Gives pinned notes, then those that apply everywhere, then the latest, within `chars`.
        """
        async with self._client(context) as client:
            read = await client.context(chars)
        return results.Context(text=read.text, left_out=read.left_out)

    async def recall(self, query: Words, context: Context) -> results.Recollection:
        """Search the notes that the user has saved, with a question or a few words.

        Returns their exact words, best first. Held notes are not saved and are not among them.
        """
        if not query.strip():
            raise ToolError("query is empty")
        async with self._client(context) as client:
            found = await client.search(query)
        notes, related = [*map(_saved, found.recalled)], [*map(_saved, found.related)]
        lines = ["From what the user saved:" if notes else "Nothing saved answers that."]
        lines += [f"{note.number} in {note.engagement}: {note.text}" for note in notes]
        return results.Recollection(notes=notes, related=related, message="\n".join(lines))

    async def list_saved(
        self,
        context: Context,
        containing: Annotated[str, Field(max_length=1000)] = "",
        after: After = 0,
    ) -> results.SavedList:
        """List this conversation's saved notes by number, starting after number `after`.

        With `containing`, only those that have those words.
        """
        notes: list[results.SavedNote] = []
        size = 0
        async with self._client(context) as client:
            async for note in assisting.notes_in(client, "committed", containing or None, after):
                if len(notes) == limits.TRAY_SHOWN or size > PAGE_CHARS:
                    return results.SavedList(notes=notes, next_after=notes[-1].number)
                said = next(one for one in note.versions if one.content == note.content)
                notes.append(
                    results.SavedNote(
                        number=note.display_number,
                        text=for_a_model(note.content),
                        engagement=client.engagement,
                        said_at=said.created_at,
                    )
                )
                size += len(note.content)
        return results.SavedList(notes=notes, next_after=None)

    async def list_held(self, context: Context, after: After = 0) -> results.Tray:
        """List what is held for the user's decision, by number, starting after number `after`.

        A held note is NOT saved: do not treat it as a fact that the user has confirmed.
        """
        async with self._client(context) as client:
            cards, more = await first_held(client, after)
        held = [
            results.HeldItem(
                number=card.display_number,
                kind=card.kind,
                text=for_a_model(card.content),
                proposed_by=card.proposed_by,
                replaces=card.replaces,
                retracts=card.retracts,
            )
            for card in cards
        ]
        return results.Tray(held=held, next_after=held[-1].number if more else None)

    async def history(self, number: Number, context: Context) -> results.History:
        """Show the state and every version of one note or grant, with who wrote each and when.

        Use it to learn what the user did with a proposal: only the state "committed" means saved.
        """
        async with self._client(context) as client:
            assertion = await client.assertion(number)
            taken_up = await assisting.was_taken_up(client, assertion)
        versions = [
            results.PastVersion(
                version=version.version,
                state=version.state,
                text=for_a_model(version.content),
                actor_kind=version.actor_kind,
                actor_name=version.actor_name,
                at=version.created_at,
            )
            for version in assertion.versions
        ]
        return results.History(
            number=number,
            kind=assertion.kind,
            state=assertion.state,
            taken_up=taken_up,
            versions=versions,
        )

    async def propose_note(
        self, text: Words, context: Context, source: Source = ""
    ) -> results.Proposal:
        """Propose one self-contained fact for the user's memory. It is held word for word.

        A held note is NOT saved, and recall will not find it until the user commits it in Sayso.
        Tell the user that you proposed it and give its link; never say that it is saved or
        remembered. To correct a saved note, use propose_change instead.
        """
        async with self._client(context) as client:
            reply = await client.say(text, form="note", source=source.strip() or None)
            return await self._proposal(client, reply, context)

    async def propose_change(
        self, number: Number, text: Words, context: Context, source: Source = ""
    ) -> results.Proposal:
        """Propose the whole new text for a saved note of this conversation that is stale or wrong.

        The proposal is only held: the note stays as it is until the user accepts it in Sayso.
        Tell the user what you proposed and give its link; never say that the note is updated.
        """
        async with self._client(context) as client:
            note = await client.assertion(number)
            reply = await client.propose_change(note, text, source=source.strip() or None)
            return await self._proposal(client, reply, context)

    async def propose_retraction(
        self, number: Number, context: Context, source: Source = ""
    ) -> results.Proposal:
        """Propose retracting a saved note of this conversation that no longer holds.

        The proposal is only held: the note stays saved until the user accepts it in Sayso.
        Tell the user what you proposed and give its link; never say that the note is gone.
        """
        async with self._client(context) as client:
            note = await client.assertion(number)
            reply = await client.propose_retraction(note, source=source.strip() or None)
            return await self._proposal(client, reply, context)

    async def request_authority(
        self, context: Context, everywhere: bool = False
    ) -> results.Proposal:
        """Ask the user to let agents propose notes: in this conversation, or `everywhere`.

        The request is only held, and permits nothing until the user commits it by its number in
        Sayso. No authority ever lets you save, change or discard.
        """
        async with self._client(context) as client:
            reply = await client.say(ASK_EVERYWHERE if everywhere else ASK_HERE)
            return await self._proposal(client, reply, context, needs_authority=False)

    async def _proposal(
        self, client: Client, reply: Reply, context: Context, needs_authority: bool = True
    ) -> results.Proposal:
        held = assisting.newly_held(reply)
        if not held and needs_authority and await assisting.lacks_authority(client, reply):
            raise ToolError(NO_AUTHORITY)
        related, link = reply.related, None
        if held:
            # Over HTTP the client's own address is one that only the bridge can use.
            request = context.request_context.request
            page = self._page_url or (str(request.base_url) if request else client.url)
            link = assisting.card_link(page, client.engagement, held.display_number)
        if held and held.kind == "note" and not related:
            # A reply goes without them while the model is behind. The note is held either way.
            with suppress(SaysoError):
                related = await client.related(held.display_number)
        return results.Proposal(
            status="held" if held else "nothing_new",
            number=held.display_number if held else None,
            kind=held.kind if held else None,
            message="\n".join(map(for_a_model, reply.companion_message.split("\n"))),
            may_outdate=[_saved(note) for note in related if note.may_be_outdated],
            link=link,
        )

    @asynccontextmanager
    async def _client(self, context: Context) -> AsyncIterator[Client]:
        try:
            async with await self._client_for(context.request_context.request) as client:
                yield client
        except SaysoError as error:
            # The SDK hides the message of any other exception from the model.
            raise ToolError(str(error)) from None


def _saved(note: Sourced) -> results.SavedNote:
    return results.SavedNote(
        number=note.display_number,
        text=for_a_model(note.content),
        engagement=note.engagement,
        said_at=note.said_at,
        is_earlier_version=getattr(note, "earlier", False),
    )
