"""The tools. Their docstrings are what the model is told.

None of them sends a model's words as speech, so no wording can turn a tool into another command.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from sayso.assistants import results
from sayso.client import Client, Reply, SaysoError, assisting
from sayso.client.assisting import (
    ASK_EVERYWHERE,
    ASK_HERE,
    WITHHELD,
    for_a_model,
    notes_in,
    words_of,
)
from sayso.client.models import Assertion, Card, Sourced
from sayso.client.names import same_name
from sayso.schemas import limits

Words = Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARS)]
Number = Annotated[int, Field(ge=1, le=limits.LARGEST_NUMBER)]
Topic = Annotated[str, Field(max_length=limits.TOPIC_CHARS)]
After = Annotated[int, Field(ge=0, le=limits.LARGEST_NUMBER)]
Source = Annotated[
    str,
    Field(
        max_length=limits.SOURCE_CHARS,
        description="How you know, for the user to check: a file and line, a URL, what they said.",
    ),
]
Reason = Annotated[str, Field(max_length=limits.SOURCE_CHARS, description="Why it has ended.")]

PAGE_CHARS = 25_000
"""Of notes and their fields. Claude Code moves a result of over 25,000 tokens to a file."""
FIELDS_CHARS = 150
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

        Gives pinned notes, those that apply everywhere, and the rest by topic, within `chars`.
        """
        async with self._client(context) as client:
            read = await client.context(chars)
        return results.Context(text=read.text, left_out=read.left_out)

    async def recall(self, query: Words, context: Context) -> results.Recollection:
        """Search the notes that the user has saved, with a question or a few words.

        Returns their exact words, best first. Held notes are not saved and are not among them.
        """
        _require(query=query)
        async with self._client(context) as client:
            found = await client.search(query)
            shown = [*found.recalled, *found.related]
            here = {
                it.display_number: it.content
                for it in shown
                if same_name(it.engagement, client.engagement)
            }
            against = [
                draft
                async for draft in notes_in(client, "held")
                # One that only proposes a topic repeats the note's words.
                if (words := here.get(draft.replaces or draft.outdates or 0))
                and (draft.retracts or draft.content != words)
            ][: limits.NUMBERS_LISTED]
        lines = ["Nothing saved answers that."]
        if found.recalled:
            lines = ["From what the user saved:", *map(_line, found.recalled)]
        elif found.related:
            lines = ["Nothing saved surely answers that. The closest:", *map(_line, found.related)]
        lines += [
            f"Proposal {it.display_number} waits against {it.replaces or it.outdates}, NOT saved: "
            + ("retract it" if it.retracts else _held(it).text)
            for it in against
        ]
        return results.Recollection(
            notes=[*map(_found, found.recalled)],
            related=[*map(_found, found.related)],
            waiting=[*map(_held, against)],
            message="\n".join(lines),
        )

    async def list_saved(
        self,
        context: Context,
        containing: Annotated[str, Field(max_length=1000)] = "",
        after: After = 0,
        topic: Topic = "",
    ) -> results.SavedList:
        """List this conversation's saved notes by number, starting after number `after`.

        With `containing`, only those that have those words. With `topic`, only those under it.
        """
        async with self._client(context) as client:
            found = notes_in(client, "committed", containing or None, after)
            page, next_after = await _page(
                it async for it in found if topic.casefold() in ("", (it.topic or "").casefold())
            )
            notes = {note.display_number: note for note in page}
            for note in page:
                notes |= {it.display_number: it for it in await assisting.later_notes(client, note)}
        saved = [_saved(note, client.engagement, _said_at(note)) for note in notes.values()]
        return results.SavedList(notes=saved, next_after=next_after)

    async def list_held(self, context: Context, after: After = 0) -> results.Tray:
        """List what is held for the user's decision, by number, starting after number `after`.

        A held note is NOT saved: do not treat it as a fact that the user has confirmed.
        """
        async with self._client(context) as client:
            page, next_after = await _page(assisting.items_in(client, state="held", after=after))
        return results.Tray(held=[*map(_held, page)], next_after=next_after)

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
                text=version.content or WITHHELD * (assertion.state != "erased"),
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
        self, text: Words, context: Context, source: Source = "", topic: Topic = ""
    ) -> results.Proposal:
        """Propose one self-contained fact for the user's memory. It is held word for word.

        A held note is NOT saved, and recall will not find it until the user commits it in Sayso.
        Tell the user that you proposed it and give its link; never say that it is saved or
        remembered. To correct a saved note, use propose_change instead. `topic` is a heading
        for it: prefer one that the context has.
        """
        _require(text=text)
        async with self._client(context) as client:
            reply = await client.hold(
                text, topic=topic.strip() or None, source=source.strip() or None
            )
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

    async def propose_topic(
        self, number: Number, topic: Topic, context: Context
    ) -> results.Proposal:
        """Propose putting a saved note of this conversation under a topic, such as Release.

        The proposal is only held: the note stays where it is until the user accepts it in Sayso.
        """
        _require(topic=topic)
        async with self._client(context) as client:
            reply = await client.propose_topic(await client.assertion(number), topic)
            return await self._proposal(client, reply, context)

    async def propose_retraction(
        self, number: Number, context: Context, source: Source = "", reason: Reason = ""
    ) -> results.Proposal:
        """Propose retracting a saved note of this conversation that no longer holds.

        The proposal is only held: the note stays saved until the user accepts it in Sayso.
        Tell the user what you proposed and give its link; never say that the note is gone.
        """
        async with self._client(context) as client:
            note = await client.assertion(number)
            reply = await client.propose_retraction(
                note, reason=reason.strip() or None, source=source.strip() or None
            )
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
            message=reply.companion_message,
            may_outdate=[_found(note) for note in related if note.may_be_outdated],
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


def _require(**arguments: str) -> None:
    for name, words in arguments.items():
        if not words.strip():
            raise ToolError(f"{name} is empty")


async def _page(notes: AsyncIterator[Assertion]) -> tuple[list[Assertion], int | None]:
    """As many as fit, but at least one, and the number to go on from."""
    page: list[Assertion] = []
    size = 0
    async for note in notes:
        size += len(note.content) + FIELDS_CHARS
        if page and (len(page) == limits.TRAY_SHOWN or size > PAGE_CHARS):
            return page, page[-1].display_number
        page.append(note)
    return page, None


def _line(note: Sourced) -> str:
    where = f"in {note.engagement}" if note.engagement else "(applies everywhere)"
    by = f", proposed by {note.proposed_by}" if note.proposed_by else ""
    when = ", an earlier version" * getattr(note, "earlier", False)
    return f"{note.display_number} {where}{by}{when}: {for_a_model(note)}"


def _said_at(note: Assertion) -> datetime:
    return next(one for one in note.versions if one.content == note.content).created_at


def _found(note: Sourced) -> results.SavedNote:
    return _saved(note, note.engagement, note.said_at)


def _saved(note: Card, engagement: str, said_at: datetime) -> results.SavedNote:
    return results.SavedNote(
        number=note.display_number,
        text=words_of(note),
        engagement=engagement,
        said_at=said_at,
        is_earlier_version=getattr(note, "earlier", False),
        **note.model_dump(include={"proposed_by", "topic", "until", "lapsed", "outdated_by"}),
    )


def _held(draft: Card) -> results.HeldItem:
    fields = draft.model_dump(include={"kind", "proposed_by", "replaces", "retracts", "topic"})
    return results.HeldItem(number=draft.display_number, text=words_of(draft), **fields)
