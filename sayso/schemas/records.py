"""What the record holds about an assertion, and how clients read it."""

from datetime import datetime
from typing import NamedTuple

from sayso.schemas.base import ActorKind, Card, Frozen, Grant, ItemState, Kind


class Ref(NamedTuple):
    """One version of one assertion, in any engagement."""

    engagement_id: int
    number: int
    version: int


class Item(NamedTuple):
    """The latest version of an assertion.

    A tuple, not a model: every turn loads a tray of them, and none leaves its process.
    """

    engagement_id: int
    number: int
    version: int
    state: ItemState
    content: str
    seq: int
    client: str
    said_at: datetime
    about_me: bool = False
    proposed_by: str | None = None
    imported_as: int | None = None
    grant: Grant | None = None
    engagement: str | None = None
    """Its engagement's name, loaded with grants and recalled notes, which may be from another."""

    @property
    def kind(self) -> Kind:
        return "grant" if self.grant else "note"

    @property
    def ref(self) -> Ref:
        return Ref(self.engagement_id, self.number, self.version)

    @property
    def card(self) -> Card:
        return Card(
            display_number=self.number,
            kind=self.kind,
            content=self.content,
            version=self.version,
            grant=self.grant,
            proposed_by=self.proposed_by,
        )


class Write(NamedTuple):
    """A version to append: the item as it now stands, and on whose authority."""

    item: Item
    actor_kind: ActorKind
    actor_name: str
    authority: Ref | None = None


class Brief(Frozen):
    version: int
    content: str
    notes: int
    actor_kind: ActorKind
    authority: Ref | None = None


class Version(Frozen):
    version: int
    state: ItemState
    content: str
    was_revision_of: int | None
    actor_kind: ActorKind
    actor_name: str
    created_at: datetime
    engagement: str
    seq: int
    turn_id: str
    """The turn that caused it. Only a revocation comes from another engagement."""


class Assertion(Card):
    state: ItemState
    about_me: bool = False
    versions: tuple[Version, ...]


class AssertionPage(Frozen):
    assertions: tuple[Assertion, ...]
    next: int | None
