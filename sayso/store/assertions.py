"""Assertions with all their versions, a page at a time."""

from collections import defaultdict
from collections.abc import Sequence

from sayso.schemas.base import ItemState, Kind
from sayso.schemas.records import Assertion, AssertionPage, Version
from sayso.store.database import Database
from sayso.store.items import card_from
from sayso.store.sql import sql


async def page(
    db: Database,
    engagement_id: int,
    *,
    limit: int,
    after: int = 0,
    before: int | None = None,
    state: ItemState | None = None,
    kind: Kind | None = None,
    containing: str | None = None,
    numbers: Sequence[int] | None = None,
) -> AssertionPage:
    """By number: upwards from `after`, or downwards when `before` is given."""
    query = sql("assertions") + f"ORDER BY number {'ASC' if before is None else 'DESC'} LIMIT $8"
    rows = await db.fetch(
        query, engagement_id, after, before, state, kind, containing, numbers, limit + 1
    )
    shown = rows[:limit]
    versions: dict[int, list[Version]] = defaultdict(list)
    for row in await db.fetch(sql("trajectories"), engagement_id, [r["number"] for r in shown]):
        versions[row["number"]].append(Version.model_validate(dict(row)))
    assertions = tuple(
        Assertion(
            **dict(card_from(row)),
            state=row["state"],
            about_me=row["about_me"],
            # A version written between the two queries belongs to the next read.
            versions=tuple(versions[row["number"]][: row["version"]]),
        )
        for row in shown
    )
    return AssertionPage(
        assertions=assertions, next=shown[-1]["number"] if len(rows) > limit else None
    )
