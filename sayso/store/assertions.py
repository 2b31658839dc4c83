"""Assertions with all their versions, a page at a time."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sayso.schemas import limits
from sayso.schemas.base import ItemState, Kind
from sayso.schemas.members import actor_name
from sayso.schemas.records import NO_WORDS, Assertion, AssertionPage, Ref, Version
from sayso.store import engagements
from sayso.store.database import Database
from sayso.store.items import card_from
from sayso.store.sql import sql
from sayso.store.tokens import Identity
from sayso.store.withholding import secrets_among, withheld


class Wanted(NamedTuple):
    """By number: upwards from `after`, or downwards when `before` is given."""

    after: int = 0
    before: int | None = None
    state: ItemState | None = None
    kind: Kind | None = None
    patterns: Sequence[str] | None = None
    """Regular expressions that the text must all match, unless the item is `or_number`."""
    or_number: int | None = None
    numbers: Sequence[int] | None = None
    pinned: bool | None = None
    topic: str | None = None
    """Empty for those that have none."""
    author: str | None = None
    """Empty for the owner."""


async def page(
    db: Database, reader: Identity, engagement_id: int, wanted: Wanted, limit: int
) -> AssertionPage:
    query = sql("assertions").format(order="ASC" if wanted.before is None else "DESC")
    name = actor_name(reader.operator, reader.agent, reader.member)
    who = reader.agent and name, reader.narrow, reader.seat.joined if reader.seat else 0
    rows = await db.fetch(query, engagement_id, *wanted, *who, limit, limits.PAGE_BYTES)
    versions: dict[int, list[Version]] = defaultdict(list)
    for row in await db.fetch(sql("trajectories"), engagement_id, [r["number"] for r in rows]):
        version = dict(row)
        if row["member"] != reader.member:
            version["turn_id"] = ""
        if reader.seat:
            version["engagement"] = reader.seat.called if row["is_own"] else ""
        versions[row["number"]].append(Version.model_validate(version))
    today = await engagements.today(db, reader.operator)
    assertions = [
        Assertion(
            **vars(card_from(row, today)) | {"outdated_by": row["outdated_by"]},
            state=row["state"],
            # A version written between the two queries belongs to the next read.
            versions=tuple(versions[row["number"]][: row["version"]]),
        )
        for row in rows
    ]
    if reader.agent:
        assertions = await _without_secrets(db, engagement_id, assertions)
        assertions = [each for each in assertions if not (each.secret and wanted.patterns)]
        if reader.narrow:
            assertions = [_as_shown_to(name, each) for each in assertions]
    following = rows[-1]["number"] if rows and rows[-1]["followed"] else None
    mark = await engagements.mark_now(db, engagement_id)
    return AssertionPage(assertions=tuple(assertions), next=following, mark=mark)


async def elsewhere(
    db: Database, operator: str, engagement_id: int, patterns: Sequence[str] | None, limit: int
) -> AssertionPage:
    """The operator's saved notes of other engagements that apply here too, the latest first."""
    rows = await db.fetch(sql("elsewhere"), operator, engagement_id, patterns, limit)
    today = await engagements.today(db, operator)
    found = (
        Assertion(**vars(card_from(r, today)), state=r["state"], engagement=r["name"], versions=())
        for r in rows
    )
    return AssertionPage(assertions=tuple(found), next=None)


async def _without_secrets(db: Database, own: int, found: list[Assertion]) -> list[Assertion]:
    refs = (Ref(own, each.display_number, v.version) for each in found for v in each.versions)
    secret = {ref[1:] for ref in await secrets_among(db, refs)}
    shown = []
    for each in found:
        versions = (withheld(v, (each.display_number, v.version) in secret) for v in each.versions)
        card = withheld(each, (each.display_number, each.version) in secret)
        shown.append(card.model_copy(update={"versions": tuple(versions)}))
    return shown


def _as_shown_to(agent: str, assertion: Assertion) -> Assertion:
    """A narrow agent reads a text that is held or saved now, or that it wrote, and no other."""
    first = assertion.versions[0]
    live = assertion.state in ("held", "committed")
    readable = {assertion.content} if live else set()
    # A proposal to retract or to file a note repeats that note's words.
    repeats = assertion.retracts or (assertion.replaces and first.topic)
    if (first.actor_kind, first.actor_name) == ("agent", agent) and not repeats:
        readable.add(first.content)

    def shown(version: Version) -> Version:
        hidden = {"reason": None} if version.content in readable else dict(NO_WORDS)
        # A grant can be revoked from another engagement.
        if version.engagement != first.engagement:
            hidden |= {"engagement": "", "turn_id": ""}
        return Version.model_validate(vars(version) | hidden)

    changes = dict(NO_WORDS) if assertion.content not in readable else {}
    changes |= {"versions": tuple(map(shown, assertion.versions))}
    return assertion.model_copy(update=changes if live else changes | {"reason": None})
