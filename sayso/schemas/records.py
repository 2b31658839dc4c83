"""What the record holds about an assertion, and how clients read it."""

from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from sayso.schemas.base import ActorKind, Card, Dated, Frozen, Grant, ItemState, Kind, LeftAs, Said
from sayso.schemas.members import member_of


class Ref(NamedTuple):
    """One version of one assertion, in any engagement."""

    engagement_id: int
    number: int
    version: int


class Item(NamedTuple):
    """The latest version of an assertion. `Card` explains the fields that it shares.

    Cards and rows are made from it by name, so a new field goes here, in `VersionRow` and a
    migration, and in `Card` if clients see it. It is a tuple because every turn loads a tray of
    them, and none leaves its process.
    """

    engagement_id: int
    number: int
    version: int
    state: ItemState
    content: str
    seq: int
    client: str
    said_at: datetime
    proposed_by: str | None = None
    author: str | None = None
    worded_by: str | None = None
    imported_as: int | None = None
    source: str | None = None
    pinned: bool = False
    about_me: bool = False
    everywhere: bool = False
    secret: bool = False
    cleared: bool = False
    topic: str | None = None
    place: float | None = None
    until: str | None = None
    outdates: int | None = None
    kept: bool = False
    reason: str | None = None
    replaces: int | None = None
    retracts: bool = False
    left_as: LeftAs | None = None
    used_for: int | None = None
    split_into: int = 0
    origin: int | None = None
    """The item that this version's text was taken from, by a split, a replacement or a proposal.
    Erasing follows it."""
    # The fields above are columns as they stand. These two are converted.
    grant: Grant | None = None
    dates: tuple[Dated, ...] = ()
    # These are not stored.
    engagement: str | None = None
    lapsed: bool = False
    outdated_by: tuple[int, ...] = ()

    @property
    def kind(self) -> Kind:
        return "grant" if self.grant else "note"

    @property
    def changed_by(self) -> str | None:
        """The member whose turn wrote this version. None for the owner."""
        return member_of(self.client)

    def whose_words(self, owner: str) -> str:
        return self.worded_by or self.author or owner

    @property
    def ref(self) -> Ref:
        return Ref(self.engagement_id, self.number, self.version)

    @property
    def card(self) -> Card:
        shown = dict(zip(SHOWN, _shown(self), strict=True))
        return Card(display_number=self.number, kind=self.kind, **shown)


COLUMNS = Item._fields[: Item._fields.index("grant")]
SHOWN = tuple(name for name in Item._fields if name in Card.model_fields)
_shown = attrgetter(*SHOWN)

FILING = ("topic", "until", "reason")
"""Words that every version stores anew. Their order is a stored format."""
NO_WORDS: dict[str, Any] = {"content": "", "source": None, "dates": (), **dict.fromkeys(FILING)}
"""An item or a card without people's words, and without what was worked out from them."""


class Marks(NamedTuple):
    """What libraries read in a text when it was said. Stored, so that replay needs none."""

    dates: tuple[Dated, ...] = ()
    secret: bool = False
    until: str | None = None


class Write(NamedTuple):
    """A version to append: the item as it now stands, and on whose authority."""

    item: Item
    actor_kind: ActorKind
    actor_name: str
    authority: Ref | None = None


class Brief(Frozen):
    version: int
    notes: int
    actor_kind: ActorKind
    authority: Ref | None = None


class Version(Frozen):
    version: int
    state: ItemState
    content: Said
    source: Said | None = None
    topic: Said | None = None
    until: Said | None = None
    reason: Said | None = None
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
    engagement: str | None = None
    """Given only for another engagement's note."""
    versions: tuple[Version, ...]


class AssertionPage(Frozen):
    assertions: tuple[Assertion, ...]
    next: int | None
    mark: str | None = None
