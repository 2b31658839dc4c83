"""Between Item and its rows: in `items`, in `versions`, and in the view `item_versions`."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from asyncpg import Record
from pydantic import TypeAdapter

from sayso.handlers.likeness import fingerprint
from sayso.schemas.base import Card, Dated, Grant
from sayso.schemas.records import COLUMNS, SHOWN, Item, Ref
from sayso.store.database import Database
from sayso.store.sql import sql

_CONVERTED = ("kind", "dates", *Grant.model_fields)
ITEM_COLUMNS = (*COLUMNS, *_CONVERTED, "operator", "fingerprint")
_ON_CARDS = [name for name in SHOWN if name in COLUMNS]
_CARDS = sql("cards").format(columns=", ".join((*_ON_CARDS, *_CONVERTED)))

_columns_of = itemgetter(*COLUMNS)
_DATES = TypeAdapter(tuple[Dated, ...])
_NO_TERMS = dict.fromkeys(Grant.model_fields)


def dates_from(stored: str | None) -> tuple[Dated, ...]:
    return _DATES.validate_json(stored) if stored else ()


def dates_json(dates: tuple[Dated, ...]) -> str | None:
    return _DATES.dump_json(dates).decode() if dates else None


def _grant_from(row: Record) -> Grant | None:
    return None if row["capability"] is None else Grant(**{name: row[name] for name in _NO_TERMS})


def card_from(row: Record, today: str = "") -> Card:
    return Card(
        lapsed=(row["until"] or today) < today,
        display_number=row["number"],
        kind=row["kind"],
        grant=_grant_from(row),
        dates=dates_from(row["dates"]),
        **{name: row[name] for name in _ON_CARDS},
    )


def item_from(row: Record, engagement: str | None = None) -> Item:
    """With no `engagement` given, the row has its name."""
    converted = _grant_from(row), dates_from(row["dates"]), engagement or row["engagement"]
    return Item._make((*_columns_of(row), *converted, False, ()))


def columns(item: Item) -> dict[str, Any]:
    """What `items` and `versions` store of it, by name."""
    return dict(
        zip(COLUMNS, item, strict=False),
        kind=item.kind,
        dates=dates_json(item.dates),
        **(vars(item.grant) if item.grant else _NO_TERMS),
    )


def item_row(item: Item, operator: str) -> dict[str, Any]:
    return columns(item) | {"operator": operator, "fingerprint": fingerprint(item.content)}


async def cards(db: Database, refs: Iterable[Ref]) -> dict[Ref, Card]:
    """Versions as they were shown, whatever has become of them since."""
    wanted = set(refs)
    rows = await db.fetch(_CARDS, *zip(*wanted, strict=True)) if wanted else ()
    return {Ref(r["engagement_id"], r["number"], r["version"]): card_from(r) for r in rows}


async def current(db: Database, refs: Iterable[Ref]) -> dict[Ref, Item]:
    """The latest version of each of these assertions."""
    return await _fetch(db, "items_by_number", [ref[:2] for ref in refs])


async def later_notes(db: Database, engagement_id: int, notes: Iterable[Item]) -> dict[int, Item]:
    """By number, the saved notes that may outdate those of these that are this engagement's."""
    older = [note.number for note in notes if note.engagement_id == engagement_id]
    rows = await db.fetch(sql("later_notes"), engagement_id, older) if older else ()
    return {row["number"]: item_from(row) for row in rows}


async def as_they_were(db: Database, refs: Iterable[Ref]) -> dict[Ref, Item]:
    return await _fetch(db, "versions_by_number", list(refs))


async def _fetch(db: Database, query: str, keys: Sequence[tuple[int, ...]]) -> dict[Ref, Item]:
    rows = await db.fetch(sql(query), *zip(*keys, strict=True)) if keys else []
    return {item.ref: item for item in map(item_from, rows)}
