"""Commands without wording. Each names its items by number and version, as they were shown."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import date
from typing import Any

from sayso.client.models import Card, Reply
from sayso.client.names import same_name
from sayso.errors import SaysoError


class Commands(ABC):
    """One that touches a saved note's text, or erases, is a question first: `affirm` answers it."""

    engagement: str

    @abstractmethod
    async def _order(self, text: str, seen_seq: int | None, source: str | None) -> Reply: ...

    async def command(
        self,
        verb: str,
        *items: Card,
        seen_seq: int | None = None,
        source: str | None = None,
        **fields: Any,
    ) -> Reply:
        """Any verb of the protocol. The methods below are the usual ones."""
        order = {"verb": verb, **{name: it for name, it in fields.items() if it is not None}}
        if items:
            order["items"] = [self._named(item) for item in items]
        return await self._order(json.dumps(order, ensure_ascii=False), seen_seq, source)

    def _named(self, item: Card) -> dict[str, int]:
        # A recalled note may be another engagement's, and its number here some other note's.
        home = getattr(item, "engagement", None)
        if home is not None and not same_name(home, self.engagement):
            raise SaysoError(f"{item.display_number} is in {home!r}: use a client of that name")
        return {"number": item.display_number, "version": item.version}

    async def commit(self, *items: Card) -> Reply:
        return await self.command("commit_assertion", *items)

    async def commit_all(self, *, seen_seq: int | None = None) -> Reply:
        """The notes in the tray, as far as the reply `seen_seq`."""
        return await self.command("commit_assertion", all=True, seen_seq=seen_seq)

    async def discard(self, *items: Card) -> Reply:
        return await self.command("discard_held", *items)

    async def retract(self, *items: Card, reason: str | None = None) -> Reply:
        return await self.command("retract_assertion", *items, reason=reason)

    async def restore(self, *items: Card) -> Reply:
        return await self.command("restore_assertion", *items)

    async def revoke(self, *grants: Card) -> Reply:
        return await self.command("revoke_delegation", *grants)

    async def change(self, item: Card, text: str) -> Reply:
        return await self.command("change_assertion", item, text=text)

    async def replace(self, saved: Card, draft: Card, text: str | None = None) -> Reply:
        """With `text`, the saved note gets that in place of the draft's own words."""
        return await self.command("replace_assertion", saved, draft, text=text)

    async def keep_both(self, either: Card) -> Reply:
        """Settles a pair in which the later note may have ended the older."""
        return await self.command("keep_both", either)

    async def file(self, *items: Card, topic: str | None) -> Reply:
        """Puts them under a topic in this order, or with None under no topic."""
        return await self.command("file_assertion", *items, topic=topic)

    async def rename_topic(self, old: str, new: str) -> Reply:
        return await self.command("rename_topic", topic=old, text=new)

    async def expire(self, *items: Card, until: date | None) -> Reply:
        """Sets the last day that they hold, or with None takes it away."""
        return await self.command("expire_assertion", *items, until=until and until.isoformat())

    async def mark_secret(self, *items: Card, on: bool = True) -> Reply:
        return await self.command("secret_assertion", *items, on=on)

    async def split(self, draft: Card) -> Reply:
        return await self.command("split_assertion", draft)

    async def pin(self, *items: Card, on: bool = True) -> Reply:
        return await self.command("pin_assertion", *items, on=on)

    async def apply_everywhere(self, *items: Card, on: bool = True) -> Reply:
        return await self.command("scope_assertion", *items, on=on)

    async def hold(
        self, text: str, *, topic: str | None = None, source: str | None = None
    ) -> Reply:
        """A draft, word for word."""
        return await self.command("add_knowledge", text=text, topic=topic, source=source)

    async def propose_topic(self, saved: Card, topic: str, *, source: str | None = None) -> Reply:
        return await self.command("propose_revision", saved, topic=topic, source=source)

    async def propose_change(self, saved: Card, text: str, *, source: str | None = None) -> Reply:
        return await self.command("propose_revision", saved, text=text, source=source)

    async def propose_retraction(
        self, saved: Card, *, reason: str | None = None, source: str | None = None
    ) -> Reply:
        return await self.command("propose_revision", saved, reason=reason, source=source)

    async def erase(self, *items: Card) -> Reply:
        return await self.command("erase", *items)

    async def erase_turn(self, seq: int) -> Reply:
        return await self.command("erase", turn=seq)

    async def undo(self) -> Reply:
        return await self.command("undo")

    async def affirm(self, option: int | None = None) -> Reply:
        """Yes to this client's open question, or one of its `options`, counted from 0."""
        return await self.command("affirm", option=option)

    async def decline(self) -> Reply:
        return await self.command("decline")

    async def list_notes(
        self, *, states: Sequence[str] | None = None, about: str | None = None
    ) -> Reply:
        """The first page of the saved notes, or of those in `states`, is the reply's `listed`."""
        return await self.command("list_notes", states=states, text=about)

    async def topics(self) -> Reply:
        return await self.command("show_topics")

    async def changes(self, since: str | None = None) -> Reply:
        """`since` is in words, such as "last week" or "3 March". The default is lately."""
        return await self.command("show_changes", text=since)

    async def handover(self) -> Reply:
        """Makes a brief: one page of what is true now. The reply's `brief` is its version."""
        return await self.command("render")

    async def more(self) -> Reply:
        return await self.command("show_more")
